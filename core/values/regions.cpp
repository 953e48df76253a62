#include "core/values/regions.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>

namespace clgate::memory {

Block allocate(size_t size) {
  constexpr size_t kPage = 4096;
  auto* start = static_cast<uint8_t*>(std::aligned_alloc(kPage, (size / kPage + 1) * kPage));
  if (start == nullptr) throw std::bad_alloc();
  return {start, std::free};
}

size_t Layout::rowStart(const Triple& region, size_t row, size_t slice) const {
  const size_t rowBytes = rowPitch != 0 ? rowPitch : region[0];
  const size_t sliceBytes = slicePitch != 0 ? slicePitch : region[1] * rowBytes;
  return (origin[2] + slice) * sliceBytes + (origin[1] + row) * rowBytes + origin[0];
}

size_t Layout::end(const Triple& region) const {
  return rowStart(region, region[1] - 1, region[2] - 1) + region[0];
}

void copyRegion(uint8_t* to, const Layout& toLayout, const uint8_t* from, const Layout& fromLayout,
                const Triple& region) {
  for (size_t slice = 0; slice < region[2]; ++slice) {
    for (size_t row = 0; row < region[1]; ++row) {
      std::memcpy(to + toLayout.rowStart(region, row, slice), from + fromLayout.rowStart(region, row, slice),
                  region[0]);
    }
  }
}

void repeat(uint8_t* to, size_t size, const uint8_t* pattern, size_t patternSize) {
  for (size_t at = 0; at < size; at += patternSize) std::memcpy(to + at, pattern, patternSize);
}

std::string text(const Range& range) { return fmt::format("offset {}, size {}", range.offset, range.size); }

std::string text(const Triple& triple) {
  return fmt::format("({}, {}, {})", triple[0], triple[1], triple[2]);
}

std::string text(const Layout& layout) {
  return fmt::format("at {} with pitches {} and {}", text(layout.origin), layout.rowPitch, layout.slicePitch);
}

}  // namespace clgate::memory
