#include "suites/user/inspection.hpp"

#include "fixtures/api/checked.hpp"
#include "fixtures/device/contexts.hpp"
#include "fixtures/journal/observer.hpp"
#include "fixtures/kernel/source.hpp"
#include "suites/user/programs.hpp"

namespace clgate::user {
namespace {

// "2d_array" from "image2d_array_depth_t".
std::string imageTypeIn(const std::string& typeName) {
  std::string found;
  // "1d" fits "image1d_array_t" too, but comes before "1d_array".
  for (const ImageType& type : kDistinctImageTypes) {
    if (typeName.find(fmt::format("image{}_", type.name)) != std::string::npos) found = type.name;
  }
  return found;
}

// A typedef's name hides its type, and then only the address space tells something.
Parameter inspectedParameter(cl_kernel kernel, cl_uint index) {
  const auto space = query<cl_uint>(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  const auto access = query<cl_uint>(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
  const std::string typeName = queryText(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  if (typeName.ends_with('*')) {
    if (space == 0 || space == CL_KERNEL_ARG_ADDRESS_PRIVATE) return {};
    return {{space == CL_KERNEL_ARG_ADDRESS_LOCAL ? Kind::local : Kind::buffer},
            findType(typeName.substr(0, typeName.find_last_not_of("* ") + 1)),
            space == CL_KERNEL_ARG_ADDRESS_CONSTANT};
  }
  if (typeName == "sampler_t") return {{Kind::sampler}};
  if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE && access == CL_KERNEL_ARG_ACCESS_NONE) {
    const auto type = findType(typeName);
    return type ? Parameter{{Kind::scalar}, type} : Parameter{{Kind::scalar, Kind::sampler}};
  }
  if (const std::string imageType = imageTypeIn(typeName); !imageType.empty()) {
    return {.kinds = {Kind::image},
            .imageType = imageType,
            .readsImage = access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
            .writesImage = access != CL_KERNEL_ARG_ACCESS_READ_ONLY};
  }
  return {};
}

// Holds no object where a step fails.
cl::Program builtWithDescriptions(const CaseProgram& program) {
  const cl::Context& owner = sharedContext(WhichContext::primary);
  std::vector units{program};
  units.insert(units.end(), program.linked.begin(), program.linked.end());
  std::vector<cl::Program> held;
  std::vector<cl_program> objects;
  for (const CaseProgram& unit : units) {
    if (!unit.source) return {};
    const std::string text = salted({*unit.source}).flattened();
    const char* start = text.c_str();
    cl_program made = held.emplace_back(clCreateProgramWithSource(owner(), 1, &start, nullptr, nullptr))();
    const std::string options = "-cl-kernel-arg-info " + unit.options;
    if (made == nullptr) return {};
    if (units.size() == 1)
      return clBuildProgram(made, 1, &device().id, options.c_str(), nullptr, nullptr) == CL_SUCCESS
                 ? held[0]
                 : cl::Program();
    if (clCompileProgram(made, 1, &device().id, options.c_str(), 0, nullptr, nullptr, nullptr, nullptr) !=
        CL_SUCCESS)
      return {};
    objects.push_back(made);
  }
  return cl::Program(
      clLinkProgram(owner(), 1, &device().id, "", objects.size(), objects.data(), nullptr, nullptr, nullptr));
}

std::optional<Parameters> inspectAnew(const CaseProgram& program) {
  if (runtimeVersion() < 120) return std::nullopt;
  // A context that cannot be made is a failure.
  sharedContext(WhichContext::primary);
  const UncheckedCalls unchecked;
  const HelperCalls helperCalls;
  const cl::Program described = builtWithDescriptions(program);
  cl_uint count = 0;
  if (described() == nullptr || clCreateKernelsInProgram(described(), 0, nullptr, &count) != CL_SUCCESS)
    return std::nullopt;
  std::vector<cl_kernel> handles(count);
  if (count > 0 && clCreateKernelsInProgram(described(), count, handles.data(), nullptr) != CL_SUCCESS)
    return std::nullopt;
  Parameters kernels;
  for (cl_kernel handle : handles) {
    const cl::Kernel owned(handle);
    auto& parameters = kernels[queryText(clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME)];
    const auto taken = query<cl_uint>(clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS);
    for (cl_uint i = 0; i < taken; ++i) {
      parameters.push_back(inspectedParameter(handle, i));
      parameters.back().name = queryText(clGetKernelArgInfo, handle, i, CL_KERNEL_ARG_NAME);
    }
  }
  return kernels;
}

}  // namespace

const Parameters* parametersOf(const CaseProgram& program) {
  if (program.module && program.linked.empty()) return &program.module->kernels;
  static std::map<std::pair<cl_device_id, std::string>, std::optional<Parameters>> known;
  const std::pair key{device().id, identityOf(program)};
  if (!known.contains(key)) known.emplace(key, inspectAnew(program));
  const auto& found = known.at(key);
  return found ? &*found : nullptr;
}

}  // namespace clgate::user
