// Two threads race with different calls on one context, for each pair of kinds. A driver's lock often guards
// a table against one kind of call, and not against another that only walks it.
#include "fixtures/objects/events.hpp"
#include "fixtures/objects/racing_threads.hpp"
#include "suites/suite.hpp"

namespace clgate::scale_cases {
namespace {

constexpr cl_uint kMixedRounds = 150;

// What a thread has to itself.
struct Racer {
  cl::Buffer buffer{context(), CL_MEM_READ_WRITE, 4096};
  cl::Buffer other{context(), CL_MEM_READ_WRITE, 4096};
  FinishingQueue own;

  cl_uint readBack(const cl::Buffer& from) const {
    cl_uint number = 0;
    own.enqueueReadBuffer(from, CL_TRUE, 0, sizeof number, &number);
    return number;
  }
};

// Each must get its number back from the driver.
struct KindOfCall {
  const char* name;
  cl_uint (*round)(const Racer&, cl_uint number);
};

constexpr std::array kKindsOfCall{
    KindOfCall{"transfers",
               [](const Racer& it, cl_uint number) {
                 it.own.enqueueWriteBuffer(it.buffer, CL_FALSE, 0, sizeof number, &number);
                 return it.readBack(it.buffer);
               }},
    KindOfCall{"fills_and_copies",
               [](const Racer& it, cl_uint number) {
                 it.own.enqueueFillBuffer(it.other, number, 0, sizeof number);
                 it.own.enqueueCopyBuffer(it.other, it.buffer, 0, 0, sizeof number);
                 return it.readBack(it.buffer);
               }},
    KindOfCall{"first_maps",
               [](const Racer& it, cl_uint number) {
                 const cl::Buffer made(context(), CL_MEM_COPY_HOST_PTR, sizeof number, &number);
                 void* mapped = it.own.enqueueMapBuffer(made, CL_TRUE, CL_MAP_READ, 0, sizeof number);
                 const cl_uint seen = *static_cast<cl_uint*>(mapped);
                 it.own.enqueueUnmapMemObject(made, mapped);
                 return seen;
               }},
    KindOfCall{"new_buffers",
               [](const Racer& it, cl_uint number) {
                 return it.readBack(cl::Buffer(context(), CL_MEM_COPY_HOST_PTR, sizeof number, &number));
               }},
    KindOfCall{"user_events", [](const Racer& it, cl_uint number) {
                 // Set at once, as the other thread releases objects.
                 cl::UserEvent user(context());
                 user.setStatus(CL_COMPLETE);
                 const std::vector<cl::Event> waits{user};
                 it.own.enqueueWriteBuffer(it.buffer, CL_TRUE, 0, sizeof number, &number, &waits);
                 return it.readBack(it.buffer);
               }}};

struct PairOfKinds {
  std::string name;
  std::array<KindOfCall, 2> kinds;
};

std::vector<PairOfKinds> pairsOfKinds() {
  std::vector<PairOfKinds> pairs;
  for (size_t one = 0; one < kKindsOfCall.size(); ++one) {
    for (const KindOfCall& other : std::span(kKindsOfCall).subspan(one + 1))
      pairs.push_back(
          {fmt::format("{}/{}", kKindsOfCall.at(one).name, other.name), {kKindsOfCall.at(one), other}});
  }
  return pairs;
}

CLGATE_SUITE(MixedRaces, TableCase<PairOfKinds>,
             Matrix("scale/threads/mixed/{row}").rows(pairsOfKinds()).exclusive());

TEST_P(MixedRaces, GetTheirNumbersBack) {
  requireVersion(120);
  const std::array<Racer, kRacingThreads> racers;
  auto found = poisoned<cl_uint>(kRacingThreads * kMixedRounds);
  onThreads([&, kinds = row().kinds](size_t thread) {
    for (cl_uint number = thread; number < found.size(); number += kRacingThreads)
      found[number] = kinds.at(thread % 2).round(racers.at(thread), number);
  });
  EXPECT_THAT(found, HasValues(std::identity(), "the numbers of racing calls"));
}

}  // namespace
}  // namespace clgate::scale_cases
