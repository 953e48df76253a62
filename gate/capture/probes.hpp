// Forms of a case that round differently, as another correct compiler might. How far their outputs move shows
// the tolerance that the case needs.
#pragma once

#include "gate/capture/source_hints.hpp"

namespace clgate::capture {

// One has the last bits of its real inputs changed, and one has no multiplication fused with an addition.
// Each is left out where it would change nothing. Their sources are written beside the case's.
std::vector<casefile::KernelCase> probesOf(const casefile::KernelCase& subject, const SourceHints& hints);

// The largest typical magnitude among the real inputs that the launch leaves as they are.
double typicalInputOf(const casefile::KernelCase& subject, const std::set<size_t>& written,
                      const SourceHints& hints);

}  // namespace clgate::capture
