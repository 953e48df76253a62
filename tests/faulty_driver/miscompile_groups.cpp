// Miscompilations of atomics, work-item and collective functions, copies, printf and images. Each is limited
// to one function, and to one type, width or edge.
#include <cstdlib>

#include "tests/faulty_driver/fault.hpp"

namespace faulty {
namespace {

// Replaces text in one generated kernel, or in its part of a shared one. It ends where the next is named.
void rewriteGroupKernel(const std::string& kernel, const std::string& from, const std::string& to) {
  rewriteSource([=](std::string text) {
    const size_t start = text.find(" test_" + kernel + "(");
    if (start == std::string::npos) return text;
    const size_t length = text.find(" test_", start + 1) - start;
    return text.replace(start, length, replaced(text.substr(start, length), from, to));
  });
}

FAULT(atomic_min_of_uint_loses_the_top_bit) {
  rewriteGroupKernel("atomic_min_uint", "atomic_min(p, x)", "atomic_min(p, x & INT_MAX)");
}

// The final values stay right.
FAULT(atom_inc_of_long_returns_the_new_value) {
  rewriteGroupKernel("atom_inc_long", "atom_inc(p)", "(long)((ulong)atom_inc(p) + 1)");
}

FAULT(strong_comparison_always_succeeds) {
  rewriteGroupKernel("atomic_compare_exchange_strong_int", "ok = atomic", "ok = 1 | atomic");
}

// In whichever kernel has the call.
FAULT(atomic_xor_aborts) {
  static std::string source;
  rewriteSource([](const std::string& text) { return source = text; });
  HOOK(clEnqueueNDRangeKernel, [](auto next, cl_command_queue queue, cl_kernel kernel, auto... rest) {
    const size_t start = source.find("kernel void " + kernelName(kernel) + "(");
    if (source.find("atomic_xor(", start) < source.find("kernel void ", start + 1)) std::abort();
    return next(queue, kernel, rest...);
  });
}

FAULT(fence_loses_the_message) { rewriteGroupKernel("mem_fence", "got = atomic_or(message, 0u)", "got = 0"); }

FAULT(num_groups_of_a_further_axis_is_zero) {
  rewriteGroupKernel("get_num_groups_further_axes", "get_num_groups(4u)", "0");
}

FAULT(exclusive_max_scan_starts_at_zero) {
  rewriteGroupKernel("scan_exclusive_int", "work_group_scan_exclusive_max(x)",
                     "work_group_scan_exclusive_max(x) * (lane != 0)");
}

FAULT(sub_group_broadcast_drops_the_high_half) {
  rewriteGroupKernel("broadcast_ulong", "sub_group_broadcast(x,", "sub_group_broadcast((uint)x,");
}

FAULT(strided_copy_of_short3_drops_the_last) {
  rewriteGroupKernel("strided_copy_short", "(global const short3*)(from + 2016) + 1, count",
                     "(global const short3*)(from + 2016) + 1, count - 1");
}

FAULT(printf_of_uchar8_is_hexadecimal) { rewriteGroupKernel("type_uchar", "%v8hhu", "%v8hhx"); }

FAULT(image_border_is_the_edge) {
  rewriteGroupKernel("source_sampler_2d_int_unnormalized", "CLK_ADDRESS_CLAMP |",
                     "CLK_ADDRESS_CLAMP_TO_EDGE |");
}

FAULT(image_write_wraps) {
  rewriteGroupKernel("write_2d_array_uint", "as_uint4(in[items + i])", "(in[items + i] & 0xFFFF)");
}

FAULT(image_depth_is_the_height) {
  rewriteGroupKernel("query_3d_read_only", "get_image_depth(", "get_image_height(");
}

}  // namespace
}  // namespace faulty
