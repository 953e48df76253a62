// Memory that leaks on the card alone. OpenCL has no query for it, so the figures are the machine's.
#include <unistd.h>

#include "core/records/card_survey.hpp"
#include "core/records/lack.hpp"
#include "core/records/measurements.hpp"
#include "fixtures/device/image_formats.hpp"
#include "fixtures/objects/growth.hpp"
#include "fixtures/objects/launch_counter.hpp"
#include "suites/suite.hpp"

namespace clgate::card_cases {
namespace {

using BytesByProcess = std::map<std::string, uint64_t>;

constexpr Seconds kSurveyLimit{20};
constexpr size_t kTellTaleBytes = 64 << 20;
constexpr size_t kBufferBytes = 256 << 10;

BytesByProcess processesOnTheCard() {
  notify(&Observer::progressMade);
  const CardSurvey survey = surveyCards(kSurveyLimit, device().record.pci_address);
  const SurveyedCard* found = cardOf(device().record, survey);
  if (found == nullptr || !found->reading.processes) unsupported(kProcessMemoryFigure);
  return *found->reading.processes;
}

// A launch makes the driver put the buffer on the card.
cl::Buffer usedBuffer(size_t bytes, const cl::CommandQueue& on = queue()) {
  std::vector<cl_uint> count(1);
  cl::Buffer buffer(context(), CL_MEM_READ_WRITE, bytes);
  on.enqueueWriteBuffer(buffer, CL_FALSE, 0, sizeof count[0], count.data());
  kernel("measure/count.cl").with(buffer).enqueue({on()});
  on.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof count[0], count.data());
  EXPECT_THAT(count, HasValues([](size_t) { return 1U; }, "the count of launches"));
  return buffer;
}

// In a container, the machine knows this process by another id. It is then the one that grows with a buffer.
std::string ownProcess() {
  if (isCpu()) unsupported(kProcessMemoryFigure);
  usedBuffer(kBufferBytes);
  BytesByProcess before = processesOnTheCard();
  if (std::string id = std::to_string(getpid()); before[id] > 0) return id;
  const cl::Buffer held = usedBuffer(kTellTaleBytes);
  std::vector<std::string> grown;
  for (const auto& [id, bytes] : processesOnTheCard()) {
    if (bytes >= before[id] + kTellTaleBytes / 2) grown.push_back(id);
  }
  if (grown.size() != 1) unsupported(kProcessMemoryFigure);
  return grown.front();
}

void watchCard(size_t cycles, const std::function<void()>& cycle) {
  watchGrowth(cycles, cycle, [id = ownProcess()] {
    const BytesByProcess all = processesOnTheCard();
    if (!all.contains(id)) unsupported(kProcessMemoryFigure);
    return Holdings{{measured::kCardMemoryGrowth, static_cast<double>(all.at(id))}};
  });
}

CLGATE_SUITE(CardLeak, Case, Matrix("card/leak/{case}").exclusive());

TEST_P(CardLeak, Buffers) {
  watchCard(64, [] { usedBuffer(kBufferBytes); });
}

CLGATE_SUITE(SlowCardLeak, Case, Matrix("card/leak/{case}").tier(Tier::nightly).exclusive());

TEST_P(SlowCardLeak, Images) {
  requireVersion(120);
  const cl::ImageFormat format(CL_RGBA, CL_UNSIGNED_INT8);
  requireFormat(format, CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_WRITE);
  watchCard(64, [&] {
    const cl::Image2D image(context(), CL_MEM_READ_WRITE, format, 256, 256);
    queue().enqueueFillImage(image, cl_uint4{}, {0, 0, 0}, {256, 256, 1});
    queue().finish();
  });
}

TEST_P(SlowCardLeak, Queues) {
  watchCard(64, [] { usedBuffer(sizeof(cl_uint), cl::CommandQueue(context(), cl::Device(device().id))); });
}

TEST_P(SlowCardLeak, Contexts) {
  watchCard(2, [] {
    const cl::Context own = newContext();
    LaunchCounter counter(buildFromSource(own, embeddedSource("measure/count.cl")),
                          cl::CommandQueue(own, cl::Device(device().id)));
    counter.enqueue();
    counter.check();
  });
}

}  // namespace
}  // namespace clgate::card_cases
