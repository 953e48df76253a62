#include "core/functions/allowed_errors.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/functions/codes.hpp"

namespace clgate {

const FunctionRules& rulesOf(std::string_view function) {
  static const auto table = [] {
    std::vector<FunctionRules> all;
    for (const ListedFunction& listed : listedFunctions()) {
      all.push_back({listed});
      for (const ListedCode& code : listed.codes) all.back().values.push_back(codeNamed(code.name));
    }
    return all;
  }();
  const auto found = std::ranges::find(table, function, &FunctionRules::name);
  if (found == table.end()) throw std::logic_error("no rules for " + std::string(function));
  return *found;
}

const ListedCode* FunctionRules::find(cl_int code) const {
  const auto found = std::ranges::find(values, code);
  return found == values.end() ? nullptr : &codes[found - values.begin()];
}

}  // namespace clgate
