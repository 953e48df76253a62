// Which cases run together, and in which phase of a run.
#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <vector>

#include "core/records/case_record.hpp"

namespace clgate {

// Cases that go to one worker, in this order.
using Batch = std::span<const PlannedCase>;

// What the baseline and the known issues say of a case on this driver.
struct Outlook {
  bool crashes = false;
  // It may damage the process's memory even when it passes.
  bool damages = false;
  bool hangs = false;
};

// Of a call that is known never to return, only this much is waited for.
inline constexpr std::chrono::duration<double> kExpectedStall{5};

using Forecast = std::function<Outlook(const std::string& id)>;

// What a batch may leave behind in its process.
enum class Harm { none, invalidCalls, failedGraphs, damage };

Harm harmOf(Batch batch, const Forecast& forecast);

class Schedule {
 public:
  Schedule(Batch plan, const Forecast& forecast);
  // The batches point into it.
  Schedule(const Schedule&) = delete;
  Schedule& operator=(const Schedule&) = delete;

  // For a machine with too little memory for them beside other workers.
  void makeLargeCasesExclusive();

  std::vector<Batch> health;
  // Side by side.
  std::vector<Batch> shared;
  // With the machine to themselves.
  std::vector<Batch> exclusive;

 private:
  std::vector<std::vector<PlannedCase>> batches_;
};

}  // namespace clgate
