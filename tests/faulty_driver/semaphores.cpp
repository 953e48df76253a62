// Semaphores for a driver that has none, so that their cases run where no GPU is. A signal is a marker, and a
// wait is a barrier behind that marker.
#include <fcntl.h>

#include <memory>
#include <vector>

#include "tests/faulty_driver/extension.hpp"

namespace faulty {
namespace {

struct MarkerSemaphore {
  cl_context context;
  std::vector<cl_properties> properties;
  cl_uint references = 1;
  // Of the signal that nothing has waited for yet. An imported semaphore shares it.
  std::shared_ptr<cl_event> signal = std::make_shared<cl_event>();
};

bool waitsAreSkipped = false;
std::map<cl_properties, std::shared_ptr<cl_event>> exportedSignals;
// Their events are never released, so no other event gets one of these handles.
std::map<cl_event, cl_command_type> semaphoreCommands;

MarkerSemaphore* createSemaphore(cl_context context, const cl_properties* list, cl_int* errcode) {
  auto* made = new MarkerSemaphore{context};
  for (; *list != 0; list += 2) {
    made->properties.insert(made->properties.end(), list, list + 2);
    if (*list == CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR) made->signal = exportedSignals.at(list[1]);
  }
  made->properties.push_back(0);
  *errcode = CL_SUCCESS;
  return made;
}

cl_int retainSemaphore(MarkerSemaphore* semaphore) {
  ++semaphore->references;
  return CL_SUCCESS;
}

cl_int releaseSemaphore(MarkerSemaphore* semaphore) {
  if (--semaphore->references == 0) delete semaphore;
  return CL_SUCCESS;
}

cl_int exportSemaphore(MarkerSemaphore* semaphore, cl_device_id, cl_uint, size_t size, void* handle,
                       size_t* returned) {
  const int descriptor = open("/dev/null", O_RDONLY | O_CLOEXEC);
  exportedSignals[descriptor] = semaphore->signal;
  return answerValue(descriptor, size, handle, returned);
}

template <cl_command_type type>
cl_int enqueueSemaphores(cl_command_queue queue, cl_uint count, MarkerSemaphore** semaphores, const cl_ulong*,
                         cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  constexpr bool kSignals = type == CL_COMMAND_SEMAPHORE_SIGNAL_KHR;
  std::vector<cl_event> waits(waitList, waitList + waitCount);
  for (cl_uint i = 0; i < count && !kSignals && !waitsAreSkipped; ++i)
    waits.push_back(*semaphores[i]->signal);
  const cl_int code =
      real().clEnqueueBarrierWithWaitList(queue, waits.size(), waits.empty() ? nullptr : waits.data(), event);
  real().clRetainEvent(*event);
  semaphoreCommands[*event] = type;
  for (cl_uint i = 0; i < count; ++i) *semaphores[i]->signal = kSignals ? *event : nullptr;
  return code;
}

cl_int describeSemaphore(MarkerSemaphore* semaphore, cl_uint name, size_t size, void* value,
                         size_t* returned) {
  const auto give = [&](auto given) { return answerValue(given, size, value, returned); };
  const std::vector<cl_properties>& list = semaphore->properties;
  if (name == CL_SEMAPHORE_CONTEXT_KHR) return give(reinterpret_cast<uintptr_t>(semaphore->context));
  if (name == CL_SEMAPHORE_REFERENCE_COUNT_KHR) return give(semaphore->references);
  if (name == CL_SEMAPHORE_TYPE_KHR) return give(cl_uint{CL_SEMAPHORE_TYPE_BINARY_KHR});
  if (name == CL_SEMAPHORE_PAYLOAD_KHR) return give(cl_ulong{*semaphore->signal != nullptr});
  if (name == CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR) return give(cl_uint{CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR});
  if (name != CL_SEMAPHORE_PROPERTIES_KHR) return CL_INVALID_VALUE;
  return answer({reinterpret_cast<const char*>(list.data()), list.size() * sizeof list[0]}, size, value,
                returned);
}

// With the argument "waits_are_skipped" it has that fault, and otherwise none.
FAULT(offers_semaphores) {
  waitsAreSkipped = argument == "waits_are_skipped";
  for (const char* name :
       {"cl_khr_semaphore", "cl_khr_external_semaphore", "cl_khr_external_semaphore_opaque_fd"})
    advertiseExtension(name);
  provideFunctions({
      {"clCreateSemaphoreWithPropertiesKHR", reinterpret_cast<void*>(createSemaphore)},
      {"clRetainSemaphoreKHR", reinterpret_cast<void*>(retainSemaphore)},
      {"clReleaseSemaphoreKHR", reinterpret_cast<void*>(releaseSemaphore)},
      {"clGetSemaphoreInfoKHR", reinterpret_cast<void*>(describeSemaphore)},
      {"clGetSemaphoreHandleForTypeKHR", reinterpret_cast<void*>(exportSemaphore)},
      {"clEnqueueSignalSemaphoresKHR",
       reinterpret_cast<void*>(enqueueSemaphores<CL_COMMAND_SEMAPHORE_SIGNAL_KHR>)},
      {"clEnqueueWaitSemaphoresKHR",
       reinterpret_cast<void*>(enqueueSemaphores<CL_COMMAND_SEMAPHORE_WAIT_KHR>)},
  });
  const auto listTypes = [](auto next, auto subject, cl_uint name, auto... result) {
    static const std::map<cl_uint, cl_uint> kTypes{
        {CL_DEVICE_SEMAPHORE_TYPES_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR},
        {CL_PLATFORM_SEMAPHORE_TYPES_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR},
        {CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR, CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR},
        {CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR},
        {CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR, CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR},
        {CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR}};
    return kTypes.contains(name) ? answerValue(kTypes.at(name), result...) : next(subject, name, result...);
  };
  HOOK(clGetDeviceInfo, listTypes);
  HOOK(clGetPlatformInfo, listTypes);
  HOOK(clGetEventInfo, [](auto next, cl_event event, cl_uint name, auto... result) {
    const bool isOurs = name == CL_EVENT_COMMAND_TYPE && semaphoreCommands.contains(event);
    return isOurs ? answerValue(semaphoreCommands.at(event), result...) : next(event, name, result...);
  });
}

}  // namespace
}  // namespace faulty
