// What the cases of both generators do alike.
#pragma once

#include <optional>

#include "core/records/random_cases.hpp"
#include "fixtures/case/matrix.hpp"
#include "fixtures/case/worker.hpp"

namespace clgate::random_cases {

inline random::RandomId orderedSeed(const CaseParameter& parameter) {
  return random::parseRandomId(isStandIn(parameter.id) ? orderedCase.id : parameter.id).value();
}

// The reducer is kept from step to step, and a new worker catches up with the answers.
template <class Reducer>
const Reducer& reducerAfter(uint64_t seed, const std::string& answers, auto generate) {
  static std::optional<Reducer> reducer;
  static uint64_t reducedSeed = 0;
  static std::string given;
  if (!reducer || std::exchange(reducedSeed, seed) != seed || !answers.starts_with(given)) {
    reducer.emplace(generate(reducedSeed = seed));
    given.clear();
  }
  for (const char answer : answers.substr(given.size()))
    reducer->answer(answer == ReductionStep::kStillFails);
  given = answers;
  return *reducer;
}

}  // namespace clgate::random_cases
