#include "tests/faulty_driver/fault.hpp"

#include <array>
#include <cstring>

namespace faulty {

std::string kernelName(cl_kernel kernel) {
  std::array<char, 4096> name{};
  if (kernel != nullptr)
    real().clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  return name.data();
}

cl_int answer(std::string_view bytes, size_t size, void* value, size_t* sizeReturned) {
  if (value != nullptr && size < bytes.size()) return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, bytes.data(), bytes.size());
  if (sizeReturned != nullptr) *sizeReturned = bytes.size();
  return CL_SUCCESS;
}

cl_int answerText(const std::string& text, size_t size, void* value, size_t* sizeReturned) {
  return answer({text.c_str(), text.size() + 1}, size, value, sizeReturned);
}

std::nullptr_t refuse(cl_int code, cl_int* errcode) {
  if (errcode != nullptr) *errcode = code;
  return nullptr;
}

void rewriteSource(const std::function<std::string(std::string)>& edit) {
  HOOK(clCreateProgramWithSource, [=](auto next, cl_context context, cl_uint count, const char** strings,
                                      const size_t* lengths, cl_int* errcode) {
    if (count != 1 || strings == nullptr || strings[0] == nullptr || lengths != nullptr) {
      return next(context, count, strings, lengths, errcode);
    }
    const std::string edited = edit(strings[0]);
    const char* start = edited.c_str();
    return next(context, 1, &start, nullptr, errcode);
  });
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace faulty
