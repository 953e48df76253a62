#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/records/diagnosis.hpp"

namespace clgate::doctor {

// Something that was observed, what it suggests, and what to do about that. Any part may be empty.
struct Clue {
  std::string observed;
  std::string likely;
  std::string step;
};

using Clues = std::vector<Clue>;

inline void append(Clues& clues, const Clues& more) { clues.insert(clues.end(), more.begin(), more.end()); }

inline void note(Diagnosis& diagnosis, const Clues& clues) {
  const auto addOnce = [](std::vector<std::string>& lines, const std::string& line) {
    if (!line.empty() && std::ranges::count(lines, line) == 0) lines.push_back(line);
  };
  for (const Clue& clue : clues) {
    addOnce(diagnosis.observed, clue.observed);
    addOnce(diagnosis.likely, clue.likely);
    addOnce(diagnosis.next_steps, clue.step);
  }
}

// The first of the causes is the best, and what was observed of it joins the title.
inline void explain(Diagnosis& diagnosis, Clues causes) {
  if (!causes.empty() && !causes.front().observed.empty()) {
    diagnosis.title += "; " + causes.front().observed;
    causes.front().observed.clear();
  }
  note(diagnosis, causes);
}

inline Diagnosis diagnosed(Severity severity, Link link, const std::string& title, const Clues& clues,
                           const std::string& driver = "") {
  Diagnosis diagnosis{.severity = severity, .link = link, .title = title, .driver = driver};
  note(diagnosis, clues);
  return diagnosis;
}

}  // namespace clgate::doctor
