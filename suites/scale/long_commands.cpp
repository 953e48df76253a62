// Single commands of 16 MiB to over 4 GiB. The expected bytes repeat, so the host needs no copy of an object.
#include "fixtures/trace/trace.hpp"
#include "suites/scale/far_memory.hpp"
#include "suites/scale/linear_memory.hpp"
#include "suites/suite.hpp"

namespace clgate::scale_cases {
namespace {

using namespace memory;

// A multiple of every fill pattern, and no divisor of a power of two, so that misplaced bytes differ.
constexpr size_t kStripePeriod = size_t{128} * 8209;
// Bytes on each side of a command's range, which must not change.
constexpr size_t kLongMargin = 4096;

// Gives the bytes that start at an offset, for up to kStripePeriod of them.
using Stripes = std::function<const uint8_t*(size_t)>;

Stripes stripesOf(const uint8_t* pattern, size_t patternSize) {
  const Block twice = allocate(2 * kStripePeriod);
  repeat(twice.get(), 2 * kStripePeriod, pattern, patternSize);
  return [twice](size_t offset) { return twice.get() + offset % kStripePeriod; };
}

Range overlapOf(Range first, Range second) {
  const size_t start = std::max(first.offset, second.offset);
  const size_t end = std::min(first.offset + first.size, second.offset + second.size);
  return {start, end > start ? end - start : 0};
}

struct LongCommand {
  std::string name;
  size_t bytes;
  bool isSvm;
  // Otherwise only the bytes around each sixteenth of the range are written beforehand and checked.
  bool checksEveryByte;
  Tier tier;

  size_t objectBytes() const { return bytes + 2 * kLongMargin; }

  std::vector<Range> checkedPieces() const {
    const size_t step = checksEveryByte ? kStripePeriod : std::bit_floor(bytes) / 16;
    const size_t reach = checksEveryByte ? 0 : 4 * kLongMargin;
    std::vector<Range> pieces;
    for (size_t at = 0; at < objectBytes(); at += step) {
      const Range piece{at - std::min(at, reach), checksEveryByte ? step : 2 * reach};
      pieces.push_back(overlapOf(piece, {0, objectBytes()}));
    }
    return pieces;
  }
};

std::vector<LongCommand> longCommands() {
  constexpr size_t kOdd = 4099;
  std::vector<LongCommand> all;
  for (const bool isSvm : {false, true}) {
    const auto add = [&](const char* name, size_t bytes, Tier tier, bool checksEveryByte = false) {
      all.push_back({fmt::format("{}/{}", isSvm ? "svm" : "buffer", name), bytes, isSvm, checksEveryByte, tier});
    };
    add("16_mib", size_t{16} << 20, Tier::gate);
    add("64_mib", size_t{64} << 20, isSvm ? Tier::nightly : Tier::gate);
    add("past_256_mib", (size_t{256} << 20) + kOdd, isSvm ? Tier::gate : Tier::nightly);
    add("past_31_bits", k2GiB + kOdd, Tier::nightly, true);
    if (!isSvm) add("4_gib", k4GiB, Tier::nightly);
    add("past_32_bits", k4GiB + kOdd, isSvm ? Tier::nightly : Tier::gate);
  }
  return all;
}

// One object, which holds the background before each command.
class LongObject {
 public:
  explicit LongObject(const LongCommand& row)
      : row_(row), range_{kLongMargin, row.bytes}, memory_(row.isSvm, row.objectBytes()) {
    trace::cannotReplay("moves more data than a reproducer can hold");
  }

  void write(uint8_t* host) {
    run("a write", range_, foreground_, [&] {
      paint(host, {0, row_.objectBytes()}, foreground_);
      memory_.write(range_, host + range_.offset);
    });
  }

  void read(uint8_t* host) {
    run("a read", {}, {}, [&] {
      paint(host, {0, row_.objectBytes()}, foreground_);
      memory_.read(range_, host + range_.offset);
      compare("the host's memory", foreground_, range_, background_,
              [&](Range piece) { return host + piece.offset; });
    });
  }

  void fill(size_t patternSize) {
    const Range whole{range_.offset, range_.size / patternSize * patternSize};
    run(fmt::format("a fill with a pattern of {}", patternSize), whole, stripesOf(foreground_(0), patternSize),
        [&] { memory_.fill(whole, foreground_(0), patternSize); });
  }

  void map() {
    run("a mapping", range_, foreground_, [&] {
      memory_.whileMapped(range_, [&](uint8_t* mapped) {
        compare(
            "the mapping", background_, {}, {},
            [&](Range piece) { return mapped + (piece.offset - range_.offset); }, range_);
        paint(mapped, range_, foreground_);
      });
    });
  }

  void migrate() {
    if (!memory_.canMigrate()) return;
    run("a migration", {}, {}, [&] {
      memory_.migrate(CL_MIGRATE_MEM_OBJECT_HOST);
      memory_.migrate(0);
    });
  }

  // A work-item for each 16 bytes.
  void launch() {
    constexpr size_t kItemsMultiple = 256;
    const char* source =
        "kernel void stamp(global uint4* out, uint first, uint4 value) { out[first + get_global_id(0)] = value; }";
    const size_t items = range_.size / sizeof(cl_uint4) / kItemsMultiple * kItemsMultiple;
    cl_uint4 value;
    std::memcpy(&value, foreground_(0), sizeof value);
    run("a kernel", {range_.offset, items * sizeof value}, stripesOf(foreground_(0), sizeof value), [&] {
      Launch stamp = kernel(program(Source{source}, {{"stamp", 3}}));
      memory_.passTo(stamp);
      stamp.global(items).with(static_cast<cl_uint>(range_.offset / sizeof value), value).enqueue({queue()()});
    });
  }

  void copyFrom(const LinearMemory& source) { copy("a copy", source, 128, range_); }

  void copyLowerHalfToUpper() {
    const size_t half = range_.size / 2;
    copy("a copy within the object", memory_, 128, {range_.offset + half, half});
  }

  const std::vector<Range>& pieces() const { return pieces_; }

 private:
  void copy(const char* kind, const LinearMemory& source, size_t sourceOffset, Range target) {
    const size_t distance = target.offset - sourceOffset;
    const Stripes moved = [&](size_t offset) { return background_(offset - distance); };
    run(kind, target, moved, [&] {
      for (const Range& piece : pieces_) {
        if (const Range part = overlapOf(piece, target); part.size > 0)
          source.write({part.offset - distance, part.size}, moved(part.offset));
      }
      memory_.copyFrom(source, sourceOffset, target);
    });
  }

  // After `command`, the object must hold `inside` in the range `changed`, and the background elsewhere.
  void run(const std::string& kind, Range changed, const Stripes& inside, const std::function<void()>& command) {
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

  // Reports only the first piece that is wrong.
  void compare(const char* what, const Stripes& outside, Range changed, const Stripes& inside,
               const std::function<const uint8_t*(Range)>& fetch, Range within = {0, SIZE_MAX}) {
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

  // `host` is the first byte of `range`.
  void paint(uint8_t* host, Range range, const Stripes& stripes) const {
    for (const Range& piece : pieces_) {
      if (const Range part = overlapOf(piece, range); part.size > 0)
        std::memcpy(host + (part.offset - range.offset), stripes(part.offset), part.size);
    }
  }

  const LongCommand& row_;
  Range range_;
  std::vector<Range> pieces_ = row_.checkedPieces();
  Model model_;
  Stripes background_ = stripesOf(model_.randomBytes(kStripePeriod), kStripePeriod);
  Stripes foreground_ = stripesOf(model_.randomBytes(kStripePeriod), kStripePeriod);
  LinearMemory memory_;
};

CLGATE_SUITE(LongCommands, TableCase<LongCommand>,
             Matrix("scale/size/{row}/{case}").rows(longCommands()).exclusive());

// One case has them all, as the first touch of so many pages takes longer than the commands.
TEST_P(LongCommands, OneObject) {
  if (row().isSvm) require("svm");
  requireRoomFor(row().objectBytes(), row().checksEveryByte ? 2 : 1);
  LongObject object(row());
  const Block host = mostlySharedPages(row().objectBytes(), object.pieces());
  if (runtimeVersion() >= 120) object.fill(128);
  if (runtimeVersion() >= 120 && row().checksEveryByte) object.fill(1);
  object.write(host.get());
  object.read(host.get());
  object.copyLowerHalfToUpper();
  object.launch();
  object.map();
  object.migrate();
}

TEST_P(LongCommands, CopyBetweenObjects) {
  if (row().isSvm) require("svm");
  requireRoomFor(row().objectBytes(), 2);
  LongObject(row()).copyFrom(LinearMemory(row().isSvm, row().objectBytes()));
}

}  // namespace
}  // namespace clgate::scale_cases
