#include "suites/user/extension_names.hpp"

#include <iterator>
#include <sstream>

#include "core/system/edit_distance.hpp"
#include "core/system/text.hpp"
#include "core/system/toml_table.hpp"

namespace clgate::user {
namespace {

constexpr size_t kMostSlips = 2;

// The names of OpenCL 3.1's registry and language, and AMD's that are not registered.
constexpr const char* kRegisteredNames =
    "cl_APPLE_ContextLoggingFunctions cl_APPLE_SetMemObjectDestructor cl_amd_device_attribute_query "
    "cl_amd_fp64 cl_amd_media_ops cl_amd_media_ops2 cl_amd_printf cl_arm_controlled_kernel_termination "
    "cl_arm_core_id cl_arm_import_memory cl_arm_import_memory_android_hardware_buffer "
    "cl_arm_import_memory_dma_buf cl_arm_import_memory_host cl_arm_import_memory_protected "
    "cl_arm_integer_dot_product_accumulate_int16 cl_arm_integer_dot_product_accumulate_int8 "
    "cl_arm_integer_dot_product_accumulate_saturate_int8 cl_arm_integer_dot_product_int8 "
    "cl_arm_job_slot_selection cl_arm_non_uniform_work_group_size cl_arm_printf "
    "cl_arm_protected_memory_allocation cl_arm_scheduling_controls cl_arm_shared_virtual_memory "
    "cl_ext_buffer_device_address cl_ext_cxx_for_opencl cl_ext_device_fission cl_ext_float_atomics "
    "cl_ext_image_from_buffer cl_ext_image_raw10_raw12 cl_ext_image_requirements_info "
    "cl_ext_image_unorm_int_2_101010 cl_ext_image_unsigned_10x6_12x4_14x2 cl_ext_immutable_memory_objects "
    "cl_ext_migrate_memobject cl_img_cached_allocations cl_img_cancel_command cl_img_generate_mipmap "
    "cl_img_mem_properties cl_img_safety_mechanisms cl_img_scheduling_controls "
    "cl_img_unified_svm_external_memory_dma_buf cl_img_use_gralloc_ptr cl_img_yuv_image "
    "cl_intel_accelerator cl_intel_advanced_motion_estimation cl_intel_command_queue_families "
    "cl_intel_create_buffer_with_properties cl_intel_create_mem_object_properties "
    "cl_intel_device_attribute_query cl_intel_device_partition_by_names "
    "cl_intel_device_side_avc_motion_estimation cl_intel_driver_diagnostics cl_intel_dx9_media_sharing "
    "cl_intel_egl_image_yuv cl_intel_exec_by_local_thread cl_intel_kernel_allocations_info "
    "cl_intel_mem_alloc_buffer_location cl_intel_mem_channel_property cl_intel_mem_force_host_memory "
    "cl_intel_motion_estimation cl_intel_packed_yuv cl_intel_planar_yuv cl_intel_program_scope_host_pipe "
    "cl_intel_queue_no_sync_operations cl_intel_required_subgroup_size cl_intel_sharing_format_query "
    "cl_intel_sharing_format_query_d3d10 cl_intel_sharing_format_query_d3d11 "
    "cl_intel_sharing_format_query_dx9 cl_intel_sharing_format_query_gl "
    "cl_intel_sharing_format_query_va_api cl_intel_simultaneous_sharing cl_intel_unified_shared_memory "
    "cl_intel_va_api_media_sharing cl_khr_3d_image_writes cl_khr_async_work_group_copy_fence "
    "cl_khr_byte_addressable_store cl_khr_command_buffer cl_khr_command_buffer_multi_device "
    "cl_khr_command_buffer_mutable_dispatch cl_khr_create_command_queue cl_khr_d3d10_sharing "
    "cl_khr_d3d11_sharing cl_khr_depth_images cl_khr_device_enqueue_local_arg_types cl_khr_device_uuid "
    "cl_khr_dx9_media_sharing cl_khr_egl_event cl_khr_egl_image cl_khr_expect_assume "
    "cl_khr_extended_async_copies cl_khr_extended_bit_ops cl_khr_extended_versioning "
    "cl_khr_external_memory cl_khr_external_memory_android_hardware_buffer cl_khr_external_memory_dma_buf "
    "cl_khr_external_memory_opaque_fd cl_khr_external_memory_win32 cl_khr_external_semaphore "
    "cl_khr_external_semaphore_dx_fence cl_khr_external_semaphore_opaque_fd "
    "cl_khr_external_semaphore_sync_fd cl_khr_external_semaphore_win32 cl_khr_fp16 cl_khr_fp64 "
    "cl_khr_gl_depth_images cl_khr_gl_event cl_khr_gl_msaa_sharing cl_khr_gl_sharing "
    "cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics cl_khr_icd "
    "cl_khr_icd_unloadable cl_khr_il_program cl_khr_image2d_from_buffer cl_khr_initialize_memory "
    "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_integer_dot_product "
    "cl_khr_kernel_clock cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics "
    "cl_khr_mipmap_image cl_khr_mipmap_image_writes cl_khr_pci_bus_info cl_khr_priority_hints "
    "cl_khr_select_fprounding_mode cl_khr_semaphore cl_khr_spir cl_khr_spirv_extended_debug_info "
    "cl_khr_spirv_linkonce_odr cl_khr_spirv_no_integer_wrap_decoration cl_khr_spirv_queries "
    "cl_khr_srgb_image_writes cl_khr_subgroup_ballot cl_khr_subgroup_clustered_reduce "
    "cl_khr_subgroup_extended_types cl_khr_subgroup_named_barrier cl_khr_subgroup_non_uniform_arithmetic "
    "cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_rotate cl_khr_subgroup_shuffle "
    "cl_khr_subgroup_shuffle_relative cl_khr_subgroups cl_khr_suggested_local_work_size "
    "cl_khr_terminate_context cl_khr_throttle_hints cl_khr_unified_svm "
    "cl_khr_work_group_uniform_arithmetic cl_loader_info cl_loader_layers cl_nv_device_attribute_query "
    "cl_pocl_content_size cl_qcom_android_native_buffer_host_ptr cl_qcom_ext_host_ptr "
    "cl_qcom_ext_host_ptr_iocoherent cl_qcom_ion_host_ptr cl_qcom_perf_hint cles_khr_int64 "
    "__opencl_c_3d_image_writes __opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst "
    "__opencl_c_atomic_scope_all_devices __opencl_c_atomic_scope_device __opencl_c_device_enqueue "
    "__opencl_c_ext_fp16_global_atomic_add __opencl_c_ext_fp16_global_atomic_load_store "
    "__opencl_c_ext_fp16_global_atomic_min_max __opencl_c_ext_fp16_local_atomic_add "
    "__opencl_c_ext_fp16_local_atomic_load_store __opencl_c_ext_fp16_local_atomic_min_max "
    "__opencl_c_ext_fp32_global_atomic_add __opencl_c_ext_fp32_global_atomic_min_max "
    "__opencl_c_ext_fp32_local_atomic_add __opencl_c_ext_fp32_local_atomic_min_max "
    "__opencl_c_ext_fp64_global_atomic_add __opencl_c_ext_fp64_global_atomic_min_max "
    "__opencl_c_ext_fp64_local_atomic_add __opencl_c_ext_fp64_local_atomic_min_max "
    "__opencl_c_ext_image_raw10_raw12 __opencl_c_ext_image_unorm_int_2_101010 "
    "__opencl_c_ext_image_unsigned_10x6_12x4_14x2 __opencl_c_fp64 __opencl_c_generic_address_space "
    "__opencl_c_images __opencl_c_int64 __opencl_c_integer_dot_product_input_4x8bit "
    "__opencl_c_integer_dot_product_input_4x8bit_packed __opencl_c_kernel_clock_scope_device "
    "__opencl_c_kernel_clock_scope_sub_group __opencl_c_kernel_clock_scope_work_group __opencl_c_pipes "
    "__opencl_c_program_scope_global_variables __opencl_c_read_write_images __opencl_c_subgroups "
    "__opencl_c_work_group_collective_functions ";

}  // namespace

std::string likelyMeant(const std::string& capability, const Capabilities& offered) {
  if (!globMatches("@(cl_|cles_|__opencl_c_)*", capability)) return "";
  std::istringstream words(kRegisteredNames);
  std::set<std::string> known{std::istream_iterator<std::string>(words), {}};
  for (const auto& [kind, names] : offered.offers) known.insert(names.begin(), names.end());
  if (known.contains(capability)) return "";
  const std::string_view meant = nearest(capability, {known.begin(), known.end()});
  return editDistance(capability, meant) <= kMostSlips ? std::string(meant) : "";
}

}  // namespace clgate::user
