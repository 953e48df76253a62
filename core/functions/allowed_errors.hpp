// The error codes that the specification lists for each function, by their values.
#pragma once

#include <string_view>
#include <vector>

#include <CL/cl.h>
#include "core/functions/error_pairs.hpp"

namespace clgate {

struct FunctionRules : ListedFunction {
  // Of `codes`, in their order.
  std::vector<cl_int> values;

  // A driver of any version may return a listed code; a case demands it only in its range of versions.
  const ListedCode* find(cl_int code) const;
};

const FunctionRules& rulesOf(std::string_view function);

}  // namespace clgate
