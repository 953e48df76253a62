// The functions of extensions, which cases call through pointers, and their error codes.
#pragma once

#include "core/functions/functions.hpp"

namespace clgate {

// Headers differ in which of these they define.
inline constexpr cl_int kInvalidCommandBuffer = -1138;
inline constexpr cl_int kInvalidSyncPoints = -1139;
inline constexpr cl_int kIncompatibleQueue = -1140;
inline constexpr cl_int kInvalidMutableCommand = -1141;
inline constexpr cl_int kInvalidSemaphore = -1142;

// The section of each is its extension's name. One whose parameters changed between revisions is there in
// each form.
const std::vector<ApiFunction>& extensionApiFunctions();
// Throws std::logic_error where there is no such form.
const ApiFunction& extensionApiFunction(std::string_view name, size_t parameterCount);

}  // namespace clgate
