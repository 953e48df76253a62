// Runs a graph as a driver might that takes every liberty which the specification gives it. It knows only the
// graph's calls, and nothing of how the scheduler has ordered them.
#pragma once

#include <algorithm>
#include <deque>
#include <set>
#include <string>

#include "fixtures/random/commands/graph/model.hpp"
#include "fixtures/random/draws.hpp"

namespace clgate::random_commands {

class LiberalDriver {
 public:
  // Seed 0 runs the steps in the graph's order, and each command as soon as it can.
  LiberalDriver(const Graph& graph, uint64_t seed) : graph_(graph), draws_(seed), isEager_(seed == 0) {}

  // What each check saw. Throws where the graph does not end, or does something undefined.
  std::map<Id, std::string> run() {
    for (const Step& step : graph_.steps()) threads_[step.thread].push_back(step.id);
    for (auto moves = possibleMoves(); !moves.empty(); moves = possibleMoves()) {
      // A move that is put off for long is what shows a missing wait.
      const auto byPriority = [&](const Move& move) { return priorityOf(move); };
      const Move move = *std::ranges::min_element(moves, {}, byPriority);
      (this->*move.first)(graph_[move.second]);
    }
    if (returned_.size() < graph_.steps().size()) throw std::runtime_error("deadlock");
    return seen_;
  }

 private:
  using Action = void (LiberalDriver::*)(const Step&);
  using Move = std::pair<Action, Id>;

  uint64_t priorityOf(const Move& move) {
    if (isEager_) return graph_.positionOf(move.second);
    const auto key = std::pair(move.second, move.first == &LiberalDriver::execute);
    return priorities_.try_emplace(key, draws_.bits()).first->second;
  }

  static bool all(const std::vector<Id>& ids, const std::set<Id>& in) {
    return std::ranges::all_of(ids, [&](Id id) { return in.contains(id); });
  }

  bool canStart(const Step& command) const {
    const bool isFence = command.call == Call::marker || command.call == Call::barrier;
    const bool followsAll = runsInOrder_ || (isFence && command.events.empty()) ||
                            (graph_[command.queue].flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    for (const Id earlier : queues_.at(command.queue)) {
      if (earlier == command.id) break;
      if (!complete_.contains(earlier) && (followsAll || graph_.is(earlier, Call::barrier))) return false;
    }
    return flushed_.contains(command.id) && all(command.events, complete_);
  }

  bool canReturn(const Step& step) {
    if (step.call == Call::finish) return all(awaited_[step.id], complete_);
    if (step.call == Call::wait || step.call == Call::inspect) return all(step.events, complete_);
    return !step.blocking || complete_.contains(step.id);
  }

  std::vector<Move> possibleMoves() {
    std::vector<Move> moves;
    for (const auto& [thread, steps] : threads_) {
      if (steps.empty()) continue;
      const Step& step = graph_[steps.front()];
      if (called_.contains(step.id) ? canReturn(step) : all(step.after, returned_))
        moves.emplace_back(called_.contains(step.id) ? &LiberalDriver::leave : &LiberalDriver::enter,
                           step.id);
    }
    for (const Id step : callbacks_) {
      if (complete_.contains(graph_[step].trigger)) moves.emplace_back(&LiberalDriver::callBack, step);
    }
    for (const Id command : pending_) {
      if (canStart(graph_[command])) moves.emplace_back(&LiberalDriver::execute, command);
    }
    return moves;
  }

  static void demand(bool holds, const char* fault) {
    if (!holds) throw std::runtime_error(fault);
  }

  void flush(Id queue) { flushed_.insert(queues_[queue].begin(), queues_[queue].end()); }

  void call(const Step& step) {
    for (const Id object : objectsOf(step)) demand(holds_[object] > 0, "an object is used outside its life");
    demand(all(eventsOf(step), returned_), "an event is used before it exists");
    if (step.call == Call::unmap)
      demand(holds_[graph_[step.subject].from.object] > 0, "an unmap after the release");
    called_.insert(step.id);
    holds_[step.id] = 1;
    const bool releases = step.call == Call::release || step.call == Call::freeSvm;
    holds_[step.subject] += step.call == Call::retain ? 1 : releases || step.call == Call::unmap ? -1 : 0;
    demand(!releases || unset_.empty(), "a release while a user event is not set");
    if (step.call == Call::createUserEvent) unset_.insert(step.id);
    if (step.call == Call::setUserEvent || step.call == Call::failUserEvent) {
      unset_.erase(step.subject);
      if (step.call == Call::setUserEvent) complete_.insert(step.subject);
    }
    if (isCommand(step.call)) {
      queues_[step.queue].push_back(step.id);
      pending_.insert(step.id);
    }
    if (step.call == Call::finish) awaited_[step.id] = queues_[step.queue];
    if (step.call == Call::flush || step.call == Call::finish || step.blocking) flush(step.queue);
    if (step.call == Call::release) flush(step.subject);
    for (const Id event : step.call == Call::wait ? step.events : std::vector<Id>{})
      flush(graph_[event].queue);
  }

  void enter(const Step& step) {
    if (step.trigger == kNone) return call(step);
    demand(returned_.contains(step.trigger), "an event is used before it exists");
    callbacks_.insert(step.id);
    threads_[step.thread].pop_front();
  }

  void callBack(const Step& step) {
    callbacks_.erase(step.id);
    call(step);
    demand(canReturn(step), "a callback blocks");
    if (isCommand(step.call)) flush(step.queue);
    finishCall(step);
  }

  void leave(const Step& step) {
    threads_[step.thread].pop_front();
    finishCall(step);
  }

  void finishCall(const Step& step) {
    returned_.insert(step.id);
    if (step.call == Call::release && graph_.is(step.subject, Call::createSvm)) freed_.insert(step.subject);
    if (step.call == Call::scramble || step.call == Call::inspect || step.call == Call::verify) access(step);
  }

  void execute(const Step& command) {
    pending_.erase(command.id);
    complete_.insert(command.id);
    if (command.call == Call::unmap) mapped_.erase(command.subject);
    if (command.call == Call::freeSvm) freed_.insert(command.subject);
    if (command.call == Call::map) mapped_.insert(command.id);
    command.call == Call::map ? model_.apply(command) : access(command);
  }

  void access(const Step& step) {
    for (const Id object : {step.from.object, step.to.object}) {
      if (object == kNone) continue;
      demand(!freed_.contains(object), "shared memory is used after it was freed");
      demand(graph_.is(object, Call::map) == mapped_.contains(object), "a mapping is used outside its life");
      for (const Id mapping : graph_.is(object, Call::map) ? std::set<Id>{} : mapped_) {
        demand(graph_.ownerOf(mapping) != graph_.ownerOf(object) ||
                   (graph_[mapping].flags == CL_MAP_READ && object != step.to.object),
               "a command uses an object that is mapped");
      }
    }
    model_.apply(step);
    if (step.call != Call::inspect && step.call != Call::verify) return;
    const auto [owner, layout] = graph_.storageOf(step.from, step.region);
    const Model::Contents& contents = model_.contentsOf(owner);
    for (size_t row = 0; row < rowsOf(step.region); ++row) {
      for (const auto* bytes : {&contents.bytes, &contents.isDefined})
        seen_[step.id].append(reinterpret_cast<const char*>(&bytes->at(startOfRow(layout, step.region, row))),
                              step.region[0]);
    }
  }

  const Graph& graph_;
  Draws draws_;
  const bool isEager_;
  const bool runsInOrder_ = draws_.chance(30);
  Model model_{graph_};
  std::map<std::pair<Id, bool>, uint64_t> priorities_;
  std::map<int, std::deque<Id>> threads_;
  std::map<Id, std::vector<Id>> queues_;
  std::map<Id, std::vector<Id>> awaited_;
  std::map<Id, int> holds_;
  std::set<Id> called_, returned_, flushed_, pending_, complete_, callbacks_, unset_, mapped_, freed_;
  std::map<Id, std::string> seen_;
};

}  // namespace clgate::random_commands
