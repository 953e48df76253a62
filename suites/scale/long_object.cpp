#include "suites/scale/long_object.hpp"

#include "fixtures/objects/memory/buffers.hpp"
#include "fixtures/trace/trace.hpp"
#include "suites/suite.hpp"

namespace clgate::scale_cases {

using namespace memory;

namespace {

// A multiple of every fill pattern, and no divisor of a power of two, so that misplaced bytes differ.
constexpr size_t kStripePeriod = size_t{128} * 8209;
constexpr size_t kLongMargin = 4096;
constexpr size_t kCopiedFrom = 128;

Range overlapOf(Range first, Range second) {
  const size_t start = std::max(first.offset, second.offset);
  const size_t end = std::min(first.offset + first.size, second.offset + second.size);
  return {start, end > start ? end - start : 0};
}

std::vector<Range> checkedPieces(const LongSpec& spec) {
  const size_t step = spec.checksEveryByte ? kStripePeriod : std::bit_floor(spec.bytes) / 16;
  const size_t reach = spec.checksEveryByte ? 0 : 4 * kLongMargin;
  std::vector<Range> pieces;
  for (size_t at = 0; at < spec.objectBytes(); at += step) {
    const Range piece{at - std::min(at, reach), spec.checksEveryByte ? step : 2 * reach};
    pieces.push_back(overlapOf(piece, {0, spec.objectBytes()}));
  }
  return pieces;
}

}  // namespace

size_t LongSpec::objectBytes() const { return bytes + 2 * kLongMargin; }

LongObject::LongObject(const LongSpec& spec)
    : spec_(spec),
      range_{kLongMargin, spec.bytes},
      pieces_(checkedPieces(spec)),
      background_(stripesOf(model_.randomBytes(kStripePeriod), kStripePeriod)),
      foreground_(stripesOf(model_.randomBytes(kStripePeriod), kStripePeriod)),
      memory_(newMemory()) {
  trace::cannotReplay("moves more data than a reproducer can hold");
}

void LongObject::write() {
  send("a write", range_, [&](uint8_t* host) { memory_.write(range_, host); });
}

void LongObject::read() {
  receive("a read", range_, [&](uint8_t* host) { memory_.read(range_, host); });
}

void LongObject::writeRect() {
  send("a write of a rectangle", regionRange(), [&](uint8_t* host) {
    // For a blocking call, a driver may first copy all of the host's data.
    queue().enqueueWriteBufferRect(memory_.buffer(), CL_FALSE, Triple{range_.offset}, Triple{}, region(), 0,
                                   0, 0, 0, host);
    queue().finish();
  });
}

void LongObject::readRect() {
  receive("a read of a rectangle", regionRange(), [&](uint8_t* host) {
    queue().enqueueReadBufferRect(memory_.buffer(), CL_TRUE, Triple{range_.offset}, Triple{}, region(), 0, 0,
                                  0, 0, host);
  });
}

void LongObject::fill(size_t patternSize) {
  if (runtimeVersion() < 120) return;
  const Range whole{range_.offset, range_.size / patternSize * patternSize};
  run(fmt::format("a fill with a pattern of {}", patternSize), whole, stripesOf(foreground_(0), patternSize),
      [&] { memory_.fill(whole, foreground_(0), patternSize); });
}

void LongObject::map() {
  run("a mapping", range_, foreground_, [&] {
    memory_.whileMapped(range_, [&](uint8_t* mapped) {
      const auto inMapping = [&](Range piece) { return mapped + (piece.offset - range_.offset); };
      compare("the mapping", background_, {}, {}, inMapping, range_);
      paint(mapped, range_, foreground_);
    });
  });
}

void LongObject::migrate() {
  if (!memory_.canMigrate()) return;
  run("a migration", {}, {}, [&] {
    memory_.migrate(CL_MIGRATE_MEM_OBJECT_HOST);
    memory_.migrate(0);
  });
}

void LongObject::launch() {
  constexpr size_t kItemsMultiple = 256;
  const char* source =
      "kernel void stamp(global uint4* out, uint first, uint4 value) { out[first + get_global_id(0)] = "
      "value; }";
  const size_t items = range_.size / sizeof(cl_uint4) / kItemsMultiple * kItemsMultiple;
  cl_uint4 value;
  std::memcpy(&value, foreground_(0), sizeof value);
  run("a kernel", {range_.offset, items * sizeof value}, stripesOf(foreground_(0), sizeof value), [&] {
    Launch stamp = kernel(program(Source{source}, {{"stamp", 3}}));
    memory_.passTo(stamp);
    stamp.global(items).with(static_cast<cl_uint>(range_.offset / sizeof value), value).enqueue({queue()()});
  });
}

void LongObject::copyLowerHalfToUpper() {
  const Range upper{range_.offset + range_.size / 2, range_.size / 2};
  copy("a copy within the object", memory_, upper, [&] { memory_.copyFrom(memory_, kCopiedFrom, upper); });
}

void LongObject::copyFromAnother() {
  const LinearMemory source = newMemory();
  copy("a copy", source, range_, [&] { memory_.copyFrom(source, kCopiedFrom, range_); });
}

void LongObject::copyRectFromAnother() {
  const LinearMemory source = newMemory();
  copy("a copy of a rectangle", source, regionRange(), [&] {
    queue().enqueueCopyBufferRect(source.buffer(), memory_.buffer(), Triple{kCopiedFrom},
                                  Triple{range_.offset}, region(), 0, 0, 0, 0);
    queue().finish();
  });
}

void LongObject::createFromHost() {
  const Range whole{0, spec_.objectBytes()};
  send("clCreateBuffer", whole, [&](uint8_t* host) {
    // The budget has room for only one of the two.
    memory_ = LinearMemory(cl::Buffer());
    memory_ = LinearMemory(cl::Buffer(context(), CL_MEM_COPY_HOST_PTR, whole.size, host));
  });
}

LongObject::Stripes LongObject::stripesOf(const uint8_t* pattern, size_t patternSize) {
  const Block twice = allocate(2 * kStripePeriod);
  std::memcpy(twice.get(), pattern, patternSize);
  for (size_t done = patternSize; done < 2 * kStripePeriod; done *= 2)
    std::memcpy(twice.get() + done, twice.get(), std::min(done, 2 * kStripePeriod - done));
  return [twice](size_t offset) { return twice.get() + offset % kStripePeriod; };
}

LinearMemory LongObject::newMemory() const {
  if (!spec_.isOverSharedPages) return {spec_.isSvm, spec_.objectBytes()};
  const Block pages = mostlySharedPages(spec_.objectBytes(), pieces_);
  const cl::Buffer buffer(context(), CL_MEM_USE_HOST_PTR, spec_.objectBytes(), pages.get());
  keepUntilDeleted(buffer(), pages);
  return LinearMemory(buffer);
}

// It has the object's size and offsets.
uint8_t* LongObject::hostMemory() {
  if (!host_) host_ = mostlySharedPages(spec_.objectBytes(), pieces_);
  return host_.get();
}

// No side needs more than 17 bits.
Triple LongObject::region() const { return {1 << 16, 1 << 8, range_.size >> 24}; }
Range LongObject::regionRange() const { return {range_.offset, Layout{}.end(region())}; }

void LongObject::send(const char* kind, Range range, const std::function<void(uint8_t*)>& command) {
  run(kind, range, foreground_, [&] {
    paint(hostMemory(), {0, spec_.objectBytes()}, foreground_);
    command(hostMemory() + range.offset);
    // The memory is the application's again.
    paint(hostMemory(), {0, spec_.objectBytes()}, background_);
  });
}

void LongObject::receive(const char* kind, Range range, const std::function<void(uint8_t*)>& command) {
  run(kind, {}, {}, [&] {
    paint(hostMemory(), {0, spec_.objectBytes()}, foreground_);
    command(hostMemory() + range.offset);
    compare("the host's memory", foreground_, range, background_,
            [&](Range piece) { return hostMemory() + piece.offset; });
  });
}

void LongObject::copy(const char* kind, const LinearMemory& source, Range target,
                      const std::function<void()>& command) {
  const size_t distance = target.offset - kCopiedFrom;
  const Stripes moved = [&](size_t offset) { return background_(offset - distance); };
  run(kind, target, moved, [&] {
    for (const Range& piece : pieces_) {
      if (const Range part = overlapOf(piece, target); part.size > 0)
        source.write({part.offset - distance, part.size}, moved(part.offset));
    }
    command();
  });
}

void LongObject::run(const std::string& kind, Range changed, const Stripes& inside,
                     const std::function<void()>& command) {
  model_.attempt([&] {
    model_.begin(kind, fmt::format("{} bytes", changed.size > 0 ? changed.size : range_.size));
    for (const Range& piece : pieces_) memory_.write(piece, background_(piece.offset));
    command();
    const Block read = allocate(kStripePeriod);
    compare("the object", background_, changed, inside, [&](Range piece) {
      std::memset(read.get(), kPoison, piece.size);
      memory_.read(piece, read.get());
      return read.get();
    });
  });
}

void LongObject::compare(const char* what, const Stripes& outside, Range changed, const Stripes& inside,
                         const std::function<const uint8_t*(Range)>& fetch, Range within) {
  const Block expected = allocate(kStripePeriod);
  for (const Range& whole : pieces_) {
    const Range piece = overlapOf(whole, within);
    if (piece.size == 0) continue;
    std::memcpy(expected.get(), outside(piece.offset), piece.size);
    if (const Range part = overlapOf(piece, changed); part.size > 0)
      std::memcpy(expected.get() + (part.offset - piece.offset), inside(part.offset), part.size);
    const uint8_t* actual = fetch(piece);
    if (std::memcmp(actual, expected.get(), piece.size) != 0)
      return model_.expectBytes(what, actual, expected.get(), piece.size, piece.offset);
  }
}

void LongObject::paint(uint8_t* host, Range range, const Stripes& stripes) const {
  for (const Range& piece : pieces_) {
    if (const Range part = overlapOf(piece, range); part.size > 0)
      std::memcpy(host + (part.offset - range.offset), stripes(part.offset), part.size);
  }
}

}  // namespace clgate::scale_cases
