// How the doctor and clgate-probe talk. The descriptors are a worker's (core/records/protocol.hpp). The
// arguments are steps, taken in order:
//
//   loader                         -> {"opened": path}
//   open NAME, open-now NAME       -> {"opened": path}         with lazy or immediate binding
//   list                           -> {"platforms": [...], "cxx_runtime": bool}   of the last one opened
//   walk PLATFORM DEVICE           context, queue, compiler and launch, on a device by its place in the list
//
// {"link": Link} announces each link. The last message is {"done": true}, or {"failure": text, "code": N,
// "log": text}.
//
// `cards ADDRESS`, whose address may be empty, is no step: the probe then writes a CardSurvey, and loads no
// OpenCL driver.
#pragma once

namespace clgate::probe_protocol {

inline constexpr const char* kProgram = "clgate-probe";

inline constexpr const char* kLoader = "loader";
inline constexpr const char* kOpen = "open";
inline constexpr const char* kOpenNow = "open-now";
inline constexpr const char* kList = "list";
inline constexpr const char* kWalk = "walk";
inline constexpr const char* kCards = "cards";

inline constexpr const char* kCxxRuntime = "libstdc++.so.6";

// Starts a line of standard error that names the link, so that the dynamic linker's trace can be cut there.
inline constexpr const char* kLinkMark = "clgate-probe reaches ";

}  // namespace clgate::probe_protocol
