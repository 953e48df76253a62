#include "gate/repro/fault.hpp"

#include <algorithm>
#include <set>
#include <span>

namespace clgate::repro {
namespace {

using trace::Entry;
using trace::Kind;

// An expected refusal is a failure too, until the case withdraws it.
size_t firstFailure(const Entries& entries) {
  std::vector<size_t> standing;
  for (size_t at = 0; at < entries.size(); ++at) {
    if (entries[at].kind == Kind::failure) standing.push_back(at);
    if (entries[at].kind != Kind::withdrawn) continue;
    std::erase_if(standing, [&](size_t failure) { return entries[failure].call == entries[at].call; });
  }
  return standing.empty() ? entries.size() : standing.front();
}

uint64_t callUnderWay(std::span<const Entry> entries) {
  uint64_t call = 0;
  for (const Entry& entry : entries) {
    if (entry.kind == Kind::call) call = entry.call;
    if (entry.kind == Kind::returned) call = 0;
  }
  return call;
}

Check checkFor(std::span<const Entry> before, const Fault& fault) {
  const auto find = [&](Kind kind) {
    return std::ranges::find_if(before, [&](const Entry& it) { return it.kind == kind && fault.covers(it); });
  };
  if (find(Kind::comparison) != before.end()) return Check::comparison;
  if (find(Kind::rejected) != before.end()) return Check::rejected;
  if (const auto unseen = find(Kind::unseen); unseen != before.end()) {
    throw Unreplayable(unseen->text + ", which a replay of its calls cannot check");
  }
  if (find(Kind::answer) == before.end() && find(Kind::tolerated) == before.end()) {
    throw Unreplayable("judged nothing that its calls returned");
  }
  return Check::sameAnswers;
}

void refuseObstacles(std::span<const Entry> replayed, const Fault& fault) {
  std::set<uint64_t> harmless{fault.call};
  for (const Entry& entry : replayed) {
    if (entry.kind == Kind::returned && entry.codes.at(0) != "CL_SUCCESS") harmless.insert(entry.call);
  }
  for (const Entry& entry : replayed) {
    if (entry.kind != Kind::obstacle || !fault.covers(entry)) continue;
    if (entry.call == 0 || !harmless.contains(entry.call)) throw Unreplayable(entry.text);
  }
}

}  // namespace

Fault faultIn(const Entries& entries, const CaseRecord& record) {
  Fault fault{.end = firstFailure(entries), .message = record.message};
  const std::span before(entries.data(), fault.end);
  const bool failed = fault.end < entries.size();
  // Where an assertion of GoogleTest failed, the trace does not show when.
  if (failed) fault.helperWork = entries[fault.end].helperWork;
  if (!failed && record.outcome != Outcome::fail && !entries.empty())
    fault.helperWork = entries.back().helperWork;
  fault.call = callUnderWay(before);
  if (failed) fault.message = entries[fault.end].text;

  if (failed && entries[fault.end].call != 0) {
    fault.call = entries[fault.end].call;
  } else if (!failed && record.outcome != Outcome::fail) {
    fault.check = record.outcome == Outcome::timeout ? Check::hang : Check::crash;
    fault.atExit = record.id == kProcessExitCase;
  } else if (fault.call != 0) {
    fault.check = Check::hang;
  } else {
    // Where there are several obstacles, the use of threads is the clearest one to report.
    refuseObstacles(before, fault);
    fault.check = checkFor(before, fault);
  }

  for (size_t at = 0; at < fault.end; ++at) {
    const Entry& entry = entries[at];
    if (entry.kind == Kind::comparison && fault.check == Check::comparison) fault.call = entry.call;
    if (entry.kind != Kind::call || !fault.covers(entry)) continue;
    if (!entry.function.starts_with("clRe") || entry.call == fault.call) fault.function = entry.function;
    if (fault.check == Check::code && entry.call == fault.call) fault.end = at + 1;
  }
  if (fault.function.empty()) throw Unreplayable("failed before it made an OpenCL call");
  refuseObstacles(before.first(fault.end), fault);
  return fault;
}

const char* describe(Check check) {
  switch (check) {
    case Check::code:
      return "the call returns a code that the specification does not allow there";
    case Check::comparison:
      return "the result differs from the right one";
    case Check::rejected:
      return "it gets the very values that clgate rejected. Other values may be right, so it accepts them";
    case Check::sameAnswers:
      return "every call answers just as when clgate failed the case. It accepts any other answers, so run "
             "the case itself to confirm a fix";
    case Check::crash:
      return "the driver ends the process";
    case Check::hang:
      break;
  }
  return "the driver does not return in time";
}

}  // namespace clgate::repro
