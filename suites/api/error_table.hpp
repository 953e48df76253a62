// Tables of calls that each break one condition, and so must be refused.
#pragma once

#include <array>

#include "suites/api/valid_objects.hpp"
#include "suites/suite.hpp"

namespace clgate::api_cases {

// The code that a case is about, then the codes of other conditions that it cannot avoid breaking too.
struct ExpectedCodes {
  // NOLINTNEXTLINE(google-explicit-constructor): table syntax
  constexpr ExpectedCodes(cl_int code, cl_int second = 0, cl_int third = 0) : all{code, second, third} {}
  std::array<cl_int, 3> all;
};

// One row of a table: how to make valid arguments invalid, and the code for that. Its name ends in "/loader"
// where the ICD loader answers in the driver's place.
template <class Arguments>
struct ErrorCondition {
  const char* name;
  ExpectedCodes codes;
  void (*apply)(Arguments&);
  ContextKind contextKind = ContextKind::shared;
};

template <class Arguments>
using ErrorConditions = std::vector<ErrorCondition<Arguments>>;

using ErrorStep = std::function<void(ValidObjects&)>;

struct ErrorRow {
  std::string name;
  std::string rule;
  const char* function;
  ExpectedCodes codes;
  ContextKind contextKind;
  std::shared_ptr<ValidObjects> (*makeObjects)(ContextKind);
  // The call under test is the last OpenCL call of the last step.
  std::vector<ErrorStep> steps;
  Tier tier = Tier::gate;
};

// Makes the call, and checks its code, that it gave no object, and that it changed nothing.
void provoke(const ErrorRow& row);

template <class Arguments>
class FunctionCases;

struct ErrorRows : std::vector<ErrorRow> {
  // `setUp` makes the arguments valid, each condition then makes one invalid, and `call` passes them. The
  // case "unbroken" shows that the call succeeds without a condition.
  template <class Arguments>
  FunctionCases<Arguments> of(const char* function, void (*setUp)(Arguments&), void (*call)(Arguments&)) {
    return ofInvalid(function, setUp, call).with({{"unbroken", CL_SUCCESS, nullptr}});
  }

  // The same, without the case "unbroken".
  template <class Arguments>
  FunctionCases<Arguments> ofInvalid(const char* function, void (*setUp)(Arguments&),
                                     void (*call)(Arguments&)) {
    return {*this, function, setUp, call};
  }

  // For conditions that make the call themselves.
  void calls(const char* function, const ErrorConditions<ValidObjects>& conditions);

  void add(const std::string& condition, ErrorRow row);
};

template <class Arguments>
class FunctionCases {
 public:
  using Step = void (*)(Arguments&);

  FunctionCases(ErrorRows& rows, const char* function, Step setUp, Step call)
      : rows_(&rows), function_(function), setUp_(setUp), call_(call) {}

  // `choose` runs before each condition, and chooses the argument that `prefix` names. The conditions may be
  // those of a base class.
  template <class Base = Arguments>
  FunctionCases& with(const ErrorConditions<Base>& conditions, const char* prefix = "",
                      Step choose = nullptr) {
    for (const auto& condition : conditions) {
      add(prefix + std::string(condition.name), condition.codes, condition.contextKind,
          {asStep(setUp_), asStep(choose), asStep(condition.apply), asStep(call_)});
    }
    return *this;
  }

  // A case for devices that lack `capability`, where the arguments cannot be set up.
  FunctionCases& without(const char* capability, ExpectedCodes codes, Step setUp = nullptr) {
    add(std::string("no_").append(capability), codes, ContextKind::shared,
        {[=](ValidObjects&) { requireAbsent(capability); }, asStep(setUp), asStep(call_)});
    return *this;
  }

 private:
  template <class Base>
  static ErrorStep asStep(void (*step)(Base&)) {
    if (step == nullptr) return nullptr;
    return [=](ValidObjects& objects) { step(static_cast<Base&>(objects)); };
  }

  void add(const std::string& condition, ExpectedCodes codes, ContextKind contextKind,
           std::vector<ErrorStep> steps) {
    const auto make = [](ContextKind on) { return std::shared_ptr<ValidObjects>(new Arguments(on)); };
    rows_->add(condition, {"", "", function_, codes, contextKind, make, std::move(steps)});
  }

  ErrorRows* rows_;
  const char* function_;
  Step setUp_;
  Step call_;
};

// A case for each row that these functions add.
Matrix errorTable(std::initializer_list<void (*)(ErrorRows&)> tables);

}  // namespace clgate::api_cases
