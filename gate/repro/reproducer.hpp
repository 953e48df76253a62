// A C program from a trace.
#pragma once

#include <set>

#include "gate/repro/fault.hpp"

namespace clgate::repro {

struct Reproducer {
  std::string source;
  // Its data: files and folders beside the trace's entries.
  std::set<std::string> files;
};

struct Style {
  // Lines for the comment at the top; any bytes.
  std::vector<std::string> heading;
  // Leaves out what the fault is unlikely to need: queries, reference counts, and objects that nothing uses.
  bool lean = false;
  unsigned hangSeconds = 0;
};

Reproducer compose(const Entries& entries, const Fault& fault, const Style& style);

}  // namespace clgate::repro
