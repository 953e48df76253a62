// More live objects of one kind than a driver's first pool or table holds. Each must keep its own identity,
// also once its neighbours have been released and their places used again.
#include "fixtures/device/image_formats.hpp"
#include "fixtures/objects/answer_program.hpp"
#include "fixtures/objects/events.hpp"
#include "fixtures/objects/memory/images.hpp"
#include "fixtures/objects/memory/svm.hpp"
#include "fixtures/objects/refusal.hpp"
#include "suites/scale/ledger.hpp"
#include "suites/suite.hpp"

namespace clgate::scale_cases {
namespace {

// `make` gives an object that holds a number, and `numberIn` finds that number again.
void expectEachKeepsItsNumber(const std::string& kind, size_t count, auto make, auto numberIn) {
  auto numbers = iota<cl_uint>(count, 1);
  std::vector<decltype(make(0))> objects(count);
  const auto makeEvery = [&](size_t step) {
    unlessOutOfResources(fmt::format("{} live {}", count, kind), [&] {
      for (size_t i = 0; i < count; i += step) objects[i] = make(numbers[i]);
    });
  };
  makeEvery(1);
  for (size_t i = 0; i < count; i += 3) {
    objects[i] = {};
    numbers[i] += count;
  }
  makeEvery(3);
  std::vector<cl_uint> found;
  for (auto& object : objects) found.push_back(numberIn(object));
  EXPECT_THAT(found, HasValues(numbers, "what live " + kind + " hold"));
}

struct Crowd {
  const char* name;
  // Of the cheapest kinds. The others have a share of it.
  size_t objects;
  Tier tier;
  bool exclusive;
};

constexpr std::array kCrowds{Crowd{"4200", 4200, Tier::gate, false},
                             Crowd{"66000", 66000, Tier::nightly, true}};

CLGATE_SUITE(LiveObjects, TableCase<Crowd>, Matrix("scale/live/{row}/{case}").rows(kCrowds));

// A launch uses each, as a driver may place a buffer only then.
TEST_P(LiveObjects, Buffers) {
  cl::Kernel fold(ledgerProgram(), "fold");
  const auto make = [&](cl_uint number) {
    std::vector<cl_uint> zeros(1 + number % 97);
    cl::Buffer buffer(context(), CL_MEM_COPY_HOST_PTR, zeros.size() * sizeof(cl_uint), zeros.data());
    enqueueFold(fold, buffer, 0, number, {queue()()});
    if (number % 256 == 0) queue().finish();
    return buffer;
  };
  expectEachKeepsItsNumber("buffers", row().objects, make,
                           [](const cl::Buffer& it) { return firstWordOf(it); });
}

TEST_P(LiveObjects, SubBuffers) {
  requireVersion(110);
  const size_t count = std::min<size_t>(row().objects / 4, 2100);
  const size_t step = memory::subBufferStep();
  std::vector<cl_uint> words((2 * count + 1) * step / sizeof(cl_uint));
  for (size_t i = 0; i < words.size(); ++i) words[i] = i * sizeof(cl_uint) / step;
  cl::Buffer parent(context(), CL_MEM_COPY_HOST_PTR, words.size() * sizeof(cl_uint), words.data());
  const auto make = [&](cl_uint number) {
    const cl_buffer_region region{number * step, step};
    return parent.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  };
  expectEachKeepsItsNumber("sub-buffers", count, make, [](const cl::Buffer& it) { return firstWordOf(it); });
}

TEST_P(LiveObjects, Images) {
  requireFormat(memory::kRgbaBytes, CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY);
  const auto make = [](cl_uint number) {
    return cl::Image2D(context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, {CL_RGBA, CL_UNSIGNED_INT8}, 1, 1,
                       0, &number);
  };
  expectEachKeepsItsNumber(
      "images", std::min<size_t>(row().objects / 4, 4200), make, [](const cl::Image2D& image) {
        cl_uint pixel = 0;
        queue().enqueueReadImage(image, CL_TRUE, Triple{}, Triple{1, 1, 1}, 0, 0, &pixel);
        return pixel;
      });
}

// Each may take megabytes of a GPU's memory, and as much of the host's.
CLGATE_SUITE(LargeLiveObjects, TableCase<Crowd>,
             Matrix("scale/live/{row}/{case}").rows(kCrowds).demands(Demand::muchMemory));

TEST_P(LargeLiveObjects, SvmAllocations) {
  require("svm");
  cl::Kernel fold(ledgerProgram(), "fold");
  const size_t count = std::min<size_t>(row().objects / 4, 2100);
  const auto make = [&](cl_uint number) {
    void* start = clSVMAlloc(context()(), CL_MEM_READ_WRITE, sizeof number * (1 + number % 97), 0);
    if (start == nullptr) unsupported(fmt::format("{} live SVM allocations", count));
    memory::Block owned = memory::ownSvm(start);
    const cl_uint zero = 0;
    must(clEnqueueSVMMemcpy(queue()(), CL_TRUE, start, &zero, sizeof zero, 0, nullptr, nullptr));
    must(clSetKernelArgSVMPointer(fold(), 0, start));
    fold.setArg(1, zero);
    fold.setArg(2, number);
    enqueueItem(fold, {queue()()});
    return owned;
  };
  expectEachKeepsItsNumber("SVM allocations", count, make, [](const memory::Block& allocation) {
    cl_uint word = 0;
    must(clEnqueueSVMMemcpy(queue()(), CL_TRUE, &word, allocation.get(), sizeof word, 0, nullptr, nullptr));
    return word;
  });
}

TEST_P(LiveObjects, Mappings) {
  constexpr size_t kStepWords = 32;
  const size_t count = std::min<size_t>(row().objects / 4, 4200);
  std::vector<cl_uint> words((2 * count + 1) * kStepWords);
  for (size_t i = 0; i < words.size(); ++i) words[i] = i / kStepWords;
  const size_t bytes = words.size() * sizeof(cl_uint);
  const cl::Buffer buffer(context(), CL_MEM_COPY_HOST_PTR, bytes, words.data());
  // Each mapping's second word is changed, which must reach the buffer.
  const auto make = [&](cl_uint number) {
    const size_t at = number * kStepWords;
    auto* mapped = static_cast<cl_uint*>(queue().enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                                                  at * sizeof number, 2 * sizeof number));
    mapped[1] = words[at + 1] = ~number;
    return std::shared_ptr<cl_uint>(mapped, [&](void* start) {
      clEnqueueUnmapMemObject(queue()(), buffer(), start, 0, nullptr, nullptr);
    });
  };
  expectEachKeepsItsNumber("mappings", count, make, [](const auto& mapped) { return *mapped; });
  auto actual = poisoned<cl_uint>(words.size());
  queue().enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, actual.data());
  EXPECT_THAT(actual, HasValues(words, "what many mappings wrote"));
}

// The sampler's addressing mode shows in a read beside the image: the edge's pixel, or the border's 0.
TEST_P(LiveObjects, Samplers) {
  requireFormat(memory::kRgbaBytes, CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY);
  const char* source =
      "kernel void sample(global uint* out, uint at, read_only image2d_t in, sampler_t how) {\n"
      "  out[at] = read_imageui(in, how, (int2)(-1, 0)).x;\n}";
  cl::Kernel sample(program(Source{source}, {{"sample", 4}}).handle, "sample");
  cl_uint ones = 0x01010101;
  const cl::Image2D image(context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, {CL_RGBA, CL_UNSIGNED_INT8}, 1,
                          1, 0, &ones);
  const auto clampsToEdge = seeded<cl_uint>(std::min<size_t>(row().objects / 2, 8400), 0, 1);
  auto read = poisoned<cl_uint>(clampsToEdge.size());
  const cl::Buffer out(context(), CL_MEM_COPY_HOST_PTR, read.size() * sizeof(cl_uint), read.data());
  std::vector<cl::Sampler> samplers;
  unlessOutOfResources(fmt::format("{} live samplers", read.size()), [&] {
    for (const cl_uint toEdge : clampsToEdge)
      samplers.push_back(sampler(toEdge == 1 ? CL_ADDRESS_CLAMP_TO_EDGE : CL_ADDRESS_CLAMP));
  });
  sample.setArg(0, out);
  sample.setArg(2, image);
  for (cl_uint i = 0; i < samplers.size(); ++i) {
    sample.setArg(1, i);
    sample.setArg(3, samplers[i]);
    enqueueItem(sample, {queue()()});
  }
  queue().enqueueReadBuffer(out, CL_TRUE, 0, read.size() * sizeof(cl_uint), read.data());
  EXPECT_THAT(read, HasValues(clampsToEdge, "reads with many live samplers"));
}

// Each kernel keeps its own arguments.
TEST_P(LiveObjects, Kernels) {
  const cl::Buffer out = bufferWithWord(0);
  const cl::Program& built = ledgerProgram();
  const auto make = [&](cl_uint number) {
    cl::Kernel fold(built, "fold");
    fold.setArg(0, out);
    fold.setArg(1, cl_uint{0});
    fold.setArg(2, number);
    return fold;
  };
  cl_uint word = 0;
  expectEachKeepsItsNumber("kernels", row().objects / 4, make, [&](const cl::Kernel& fold) {
    enqueueItem(fold, {queue()()});
    const cl_uint before = std::exchange(word, firstWordOf(out));
    return word - folded(before, 0);
  });
}

TEST_P(LiveObjects, UnbuiltPrograms) {
  require("compiler");
  expectEachKeepsItsNumber(
      "programs", row().objects / 4,
      [](cl_uint number) { return createFromText(context(), fmt::format("//{}", number)); },
      [](const cl::Program& it) {
        return std::strtoul((it.getInfo<CL_PROGRAM_SOURCE>() + "  ").c_str() + 2, nullptr, 10);
      });
}

TEST_P(LiveObjects, Queues) {
  cl::Kernel fold(ledgerProgram(), "fold");
  const auto make = [&](cl_uint number) {
    std::pair made{cl::CommandQueue(context(), cl::Device(device().id)), bufferWithWord(0)};
    enqueueFold(fold, made.second, 0, number, {made.first()});
    return made;
  };
  // A driver may give each a thread or a file descriptor.
  expectEachKeepsItsNumber("queues", row().tier == Tier::gate ? 130 : 300, make,
                           [](const auto& it) { return firstWordOf(it.second, it.first); });
}

CLGATE_SUITE(CostlyLiveObjects, Case, Matrix("scale/live/{case}").tier(Tier::nightly).exclusive());

// Their kernels have one name.
TEST_P(CostlyLiveObjects, BuiltPrograms) {
  const cl::Buffer out = bufferWithWord(0);
  expectEachKeepsItsNumber(
      "built programs", 36, [](cl_uint number) { return built(answerProgram(std::to_string(number))); },
      [&](const cl::Program& it) {
        Launch(it, "answer").with(out).enqueue({queue()()});
        return firstWordOf(out);
      });
}

// On a GPU, each holds hundreds of megabytes.
TEST_P(CostlyLiveObjects, Contexts) {
  const auto make = [](cl_uint number) {
    const cl::Context own = newContext();
    return std::pair{cl::CommandQueue(own, cl::Device(device().id)),
                     cl::Buffer(own, CL_MEM_COPY_HOST_PTR, sizeof number, &number)};
  };
  expectEachKeepsItsNumber("contexts", 6, make,
                           [](const auto& it) { return firstWordOf(it.second, it.first); });
}

// Some drivers take minutes over many thousands of user events, so `nightly` has no longer form.
CLGATE_SUITE(LiveUserEvents, Case, Matrix("scale/live/{case}"));

// No command waits for them, so their failures cost nothing.
TEST_P(LiveUserEvents, UserEvents) {
  requireVersion(110);
  const auto make = [](cl_uint number) {
    cl::UserEvent event(context());
    event.setStatus(-static_cast<cl_int>(number));
    return event;
  };
  expectEachKeepsItsNumber("user events", kCrowds.front().objects, make,
                           [](const cl::Event& it) { return -executionStatus(it); });
}

}  // namespace
}  // namespace clgate::scale_cases
