// Forms of a case that another correct driver might make of it. How far their outputs move shows the
// tolerance that the case needs.
#pragma once

#include "gate/capture/source_hints.hpp"

namespace clgate::capture {

// Ends the name of the probe whose work-items trade places. The others round differently.
inline constexpr std::string_view kReorderedProbe = "-reordered";

// Without those that would change nothing. Their sources are written beside the case's.
std::vector<casefile::KernelCase> probesOf(const casefile::KernelCase& subject, const SourceHints& hints);

// Takes out of a probe's output the changes that were made to its input, where the kernel leaves that as it
// is.
void undoNudges(const casefile::Argument& argument, const casefile::Bytes& reference,
                std::vector<casefile::Bytes>& outputs, const SourceHints& hints);

// The largest typical magnitude among the real inputs that the launch leaves as they are.
double typicalInputOf(const casefile::KernelCase& subject, const std::set<size_t>& written,
                      const SourceHints& hints);

}  // namespace clgate::capture
