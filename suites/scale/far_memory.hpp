// Objects of more than 4 GiB, of which only a few pages are ever touched, so that they cost little.
#pragma once

#include "fixtures/objects/memory/svm.hpp"

namespace clgate::scale_cases {

inline constexpr size_t k2GiB = size_t{1} << 31;
inline constexpr size_t k4GiB = size_t{1} << 32;
inline constexpr size_t kFarObjectBytes = k4GiB + 32768;
// Across 2^31, across 2^32, and past it.
inline constexpr auto kFarPlaces =
    std::to_array<memory::Range>({{k2GiB - 256, 1024}, {k4GiB - 384, 1024}, {k4GiB + 4096, 2048}});

// Ends the case as unsupported unless `objects` objects of that size fit the device and the memory budget.
void requireRoomFor(size_t bytes, size_t objects = 1);

// What is watched of an object of `size` bytes where commands use `places`: those with some bytes on each
// side, and where an offset that lost its high bits would land.
std::vector<memory::Range> windowsAround(std::span<const memory::Range> places, size_t size);

// `flags` may name a host pointer mode other than CL_MEM_COPY_HOST_PTR.
memory::ModelBuffer farBuffer(memory::Model& model, std::span<const memory::Range> places = kFarPlaces,
                              size_t size = kFarObjectBytes, cl_mem_flags flags = CL_MEM_READ_WRITE);
// Its bytes are watched through its parent.
memory::ModelBuffer farSubBuffer(const memory::ModelBuffer& parent, memory::Range range);
memory::ModelSvm farSvm(memory::Model& model, const memory::Grain& grain);

}  // namespace clgate::scale_cases
