#include "suites/extension/recording.hpp"

#include "core/system/text.hpp"
#include "fixtures/objects/memory/mix.hpp"

namespace clgate::extension_cases {

using memory::Box;
using memory::ModelBuffer;
using memory::ModelImage;
using memory::ModelSvm;
using memory::Range;

namespace {

// An origin or a region that is gone once the call has returned. It is then 0, which is in bounds.
class FleetingTriple {
 public:
  explicit FleetingTriple(const Triple& value) : value_(value) {}
  ~FleetingTriple() { explicit_bzero(value_.data(), sizeof value_); }
  const size_t* operator*() const { return value_.data(); }

 private:
  Triple value_;
};

Triple pixelsAsBytes(const ModelImage& image, Triple pixels) {
  pixels[0] *= image.pixel.bytes;
  return pixels;
}

Layout placeIn(const ModelImage& image, const Triple& origin) {
  return {pixelsAsBytes(image, origin), image.layout.rowPitch, image.layout.slicePitch};
}

}  // namespace

SyncPoint Recording::copy(const ModelBuffer& from, Range range, const ModelBuffer& to, size_t toOffset,
                          const Placement& at) {
  effects_.emplace_back(
      [=] { std::memcpy(to.expected + toOffset, from.expected + range.offset, range.size); });
  return commands_.record("clCommandCopyBufferKHR", at, from.handle(), to.handle(), range.offset, toOffset,
                          range.size);
}

SyncPoint Recording::copyRect(const ModelBuffer& from, const Layout& inFrom, const ModelBuffer& to,
                              const Layout& inTo, const Triple& region, const Placement& at) {
  effects_.emplace_back([=] { copyRegion(to.expected, inTo, from.expected, inFrom, region); });
  return commands_.record("clCommandCopyBufferRectKHR", at, from.handle(), to.handle(),
                          *FleetingTriple(inFrom.origin), *FleetingTriple(inTo.origin),
                          *FleetingTriple(region), inFrom.rowPitch, inFrom.slicePitch, inTo.rowPitch,
                          inTo.slicePitch);
}

SyncPoint Recording::recordFill(uint8_t* target, size_t size, size_t patternSize,
                                const std::function<SyncPoint(const void*)>& record) {
  const memory::Block given = memory::allocate(patternSize);
  model_.scramble(given.get(), patternSize);
  const std::vector<uint8_t> pattern(given.get(), given.get() + patternSize);
  // The effect keeps `given`, so that a driver that reads it late shows wrong bytes and does not crash.
  effects_.emplace_back([=, kept = given] { memory::repeat(target, size, pattern.data(), patternSize); });
  const SyncPoint point = record(given.get());
  model_.scramble(given.get(), patternSize);
  return point;
}

SyncPoint Recording::fill(const ModelBuffer& buffer, Range range, size_t patternSize, const Placement& at) {
  return recordFill(buffer.expected + range.offset, range.size, patternSize, [&](const void* pattern) {
    return commands_.record("clCommandFillBufferKHR", at, buffer.handle(), pattern, patternSize, range.offset,
                            range.size);
  });
}

SyncPoint Recording::mix(const ModelBuffer& from, Range range, const ModelBuffer& to, size_t toOffset,
                         const Placement& at) {
  const auto words = [](size_t offset) { return cl_uint2{{static_cast<cl_uint>(offset), 0}}; };
  const cl::Kernel mixing = memory::mixKernel()
                                .with(to.handle, from.handle, words(toOffset), words(range.offset),
                                      static_cast<cl_uint>(range.size))
                                .prepared();
  effects_.emplace_back([=, kept = mixing] {
    memory::mixOnHost(to.expected + toOffset, from.expected + range.offset, range.size);
  });
  const size_t group = std::clamp<size_t>(largestGroupOf(mixing), 1, 16);
  return commands_.launch(mixing, at,
                          {.global = {(range.size + group - 1) / group * group}, .local = {group}});
}

void Recording::copy(const ModelImage& from, const Box& box, const ModelImage& to, const Triple& toOrigin) {
  effects_.emplace_back([=] {
    copyRegion(to.storage.get(), placeIn(to, toOrigin), from.storage.get(), placeIn(from, box.origin),
               pixelsAsBytes(from, box.region));
  });
  commands_.record("clCommandCopyImageKHR", {}, from.handle(), to.handle(), *FleetingTriple(box.origin),
                   *FleetingTriple(toOrigin), *FleetingTriple(box.region));
}

void Recording::copy(const ModelImage& from, const Box& box, const ModelBuffer& to, size_t offset) {
  effects_.emplace_back([=] {
    copyRegion(to.expected + offset, {}, from.storage.get(), placeIn(from, box.origin),
               pixelsAsBytes(from, box.region));
  });
  commands_.record("clCommandCopyImageToBufferKHR", {}, from.handle(), to.handle(),
                   *FleetingTriple(box.origin), *FleetingTriple(box.region), offset);
}

void Recording::copy(const ModelBuffer& from, size_t offset, const ModelImage& to, const Box& box) {
  effects_.emplace_back([=] {
    copyRegion(to.storage.get(), placeIn(to, box.origin), from.expected + offset, {},
               pixelsAsBytes(to, box.region));
  });
  commands_.record("clCommandCopyBufferToImageKHR", {}, from.handle(), to.handle(), offset,
                   *FleetingTriple(box.origin), *FleetingTriple(box.region));
}

void Recording::fill(const ModelImage& image, const Box& box) {
  static constexpr std::array<uint8_t, 4> kPixel{1, 77, 200, 255};
  const auto colour = std::make_shared<cl_uint4>(cl_uint4{{kPixel[0], kPixel[1], kPixel[2], kPixel[3]}});
  effects_.emplace_back([=, kept = colour] {
    const Triple region = pixelsAsBytes(image, box.region);
    std::vector<uint8_t> filled(Layout{}.end(region));
    memory::repeat(filled.data(), filled.size(), kPixel.data(), kPixel.size());
    copyRegion(image.storage.get(), placeIn(image, box.origin), filled.data(), {}, region);
  });
  commands_.record("clCommandFillImageKHR", {}, image.handle(), static_cast<const void*>(colour.get()),
                   *FleetingTriple(box.origin), *FleetingTriple(box.region));
  *colour = {};
}

void Recording::copy(const ModelSvm& from, Range range, const ModelSvm& to, size_t toOffset) {
  effects_.emplace_back(
      [=] { std::memcpy(to.expected + toOffset, from.expected + range.offset, range.size); });
  commands_.record("clCommandSVMMemcpyKHR", {}, to.at(toOffset), from.at(range.offset), range.size);
}

void Recording::fill(const ModelSvm& svm, Range range, size_t patternSize) {
  recordFill(svm.expected + range.offset, range.size, patternSize, [&](const void* pattern) {
    return commands_.record("clCommandSVMMemFillKHR", {}, svm.at(range.offset), pattern, patternSize,
                            range.size);
  });
}

void Recording::replayAround(const std::function<void()>& change) {
  model_.begin("recording " + subject_, counted(effects_.size(), "command"));
  commands_.finalize();
  queue_.finish();
  model_.end();
  for (int replay = 1; replay <= 3; ++replay) {
    if (replay > 1) change();
    model_.begin((replay == 1 ? "the first replay of " : "a later replay of ") + subject_,
                 fmt::format("replay {}", replay));
    for (const auto& effect : effects_) effect();
    commands_.replay(queue_);
    model_.end();
  }
}

}  // namespace clgate::extension_cases
