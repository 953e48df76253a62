// Gives a draft's arguments their names and types.
#pragma once

#include "gate/capture/source_hints.hpp"

namespace clgate::capture {

// From the kernel's parameters. Throws std::runtime_error, with the reason, where an argument cannot be
// replayed.
void applyParameters(casefile::KernelCase& draft, const std::vector<casefile::Parameter>& parameters);

// False, and changes nothing, where the argument's bytes do not make whole elements.
bool retype(casefile::Argument& argument, const casefile::Type& type);

// Kernels often take floats through a typedef, in a struct, or as a pointer to bytes. This gives float or
// double where the values of such a buffer look like them. Those that are equal in `earlier` are passed over.
std::optional<casefile::Type> guessRealType(const casefile::Argument& buffer, const casefile::Bytes& data,
                                            const casefile::Bytes& earlier, const SourceHints& hints);

// Whether these bits are a number of an everyday magnitude.
bool looksReal(Bits value, const Scalar& scalar);

}  // namespace clgate::capture
