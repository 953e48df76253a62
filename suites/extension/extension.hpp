// What the cases of several extensions use.
#pragma once

#include "fixtures/device/dispatch.hpp"
#include "fixtures/objects/events.hpp"
#include "fixtures/objects/info.hpp"
#include "suites/suite.hpp"

namespace clgate::extension_cases {

constexpr cl_version revision(cl_uint major, cl_uint minor, cl_uint patch) {
  return CL_MAKE_VERSION(major, minor, patch);
}
std::string revisionText(cl_version version);

// Empty where the device does not say.
std::optional<cl_version> advertisedRevision(const std::string& extension);
// For an extension whose interface has changed. Ends the case as unsupported unless the advertised revision
// lies in this range, as a call of another revision's function would be undefined.
cl_version requireRevision(const std::string& extension, cl_version first, cl_version last);

// The -cl-std option for the device's newest language. Ends the case as unsupported where that is older.
std::string newestLanguageOption(int atLeast = 110);

// Those of `names` that the compiler defines as macros, in source that starts with `prologue`.
std::set<std::string> definedMacros(const std::vector<std::string>& names, const std::string& options,
                                    const std::string& prologue = "");
// For features of OpenCL C 3.0, each with whether the device's capability bits offer it.
void expectFeatureMacros(const std::map<std::string, bool>& features);

// For an invalid call, which `code` is the result of.
void expectRefusal(cl_int code, cl_int expected, const std::string& condition,
                   Where where = Where::current());

inline Info ownPlatformInfo() { return Info(clGetPlatformInfo, device().platform); }

template <class List, class T>
bool listHas(const List& list, const T& wanted) {
  return std::find(list.begin(), list.end(), wanted) != list.end();
}

// A buffer that a kernel advances step by step, and the host's copy of it. The result shows a step that was
// lost, repeated, out of order or given another operand.
class Tally {
 public:
  static constexpr size_t kItems = 64;
  // So many rounds keep a kernel busy while a command that does not wait for it overtakes it.
  static constexpr cl_uint kSlowRounds = 20000;

  Tally();

  // A new kernel object, with the arguments (buffer, operand, rounds) set.
  cl::Kernel kernelFor(cl_uint operand, cl_uint rounds = 1) const;
  // Does on the host what that kernel does to the items from `first` on.
  void expectStep(cl_uint operand, cl_uint rounds = 1, size_t first = 0, size_t count = kItems);
  // Enqueues the kernel, and expects its step.
  cl::Event step(const cl::CommandQueue& on, cl_uint operand, cl_uint rounds = 1,
                 const std::vector<cl::Event>& waits = {});
  // Reads on queue(), and so does not wait for the commands of other queues.
  void check(const std::string& what, Where where = Where::current()) const;

  std::vector<cl_uint> expected;
  cl::Buffer buffer;
  // Nothing may be released while a user event is not set.
  std::vector<cl::Kernel> launched;
};

}  // namespace clgate::extension_cases
