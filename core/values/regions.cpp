#include "core/values/regions.hpp"

#include <cstring>

namespace clgate {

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

}  // namespace clgate
