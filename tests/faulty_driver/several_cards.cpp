#include "tests/faulty_driver/several_cards.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <sstream>

namespace faulty {
namespace {

const std::vector<cl_device_id>& realDevices() {
  static const auto& devices = *[] {
    cl_uint count = 0;
    real().clGetDeviceIDs(realPlatform(), CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
    auto* found = new std::vector<cl_device_id>(count);
    real().clGetDeviceIDs(realPlatform(), CL_DEVICE_TYPE_ALL, count, found->data(), nullptr);
    return found;
  }();
  return devices;
}

struct Card {
  cl_uint bus = 0;
  unsigned serial = 0;
  cl_uint units = 0;
  std::string state;
  std::string name;
};

void describeCards(const std::vector<Card>& cards) {
  HOOK(clGetDeviceInfo, [=](auto next, cl_device_id device, cl_device_info name, auto... result) {
    const Card& card = cards.at(cardNumberOf(device));
    std::array<cl_uchar, CL_UUID_SIZE_KHR> uuid{static_cast<cl_uchar>(card.serial)};
    if (name == CL_DEVICE_NAME) return answerText(card.name, result...);
    if (name == CL_DEVICE_VENDOR_ID) return answerValue(cl_uint{0x10de}, result...);
    if (name == CL_DEVICE_MAX_COMPUTE_UNITS) return answerValue(card.units, result...);
    if (name == CL_DEVICE_UUID_KHR) return answerValue(uuid, result...);
    if (name == CL_DEVICE_PCI_BUS_INFO_KHR)
      return answerValue(cl_device_pci_bus_info_khr{.pci_bus = card.bus}, result...);
    if (name == CL_DEVICE_EXTENSIONS) return answerText("cl_khr_device_uuid cl_khr_pci_bus_info", result...);
    return next(device, name, result...);
  });
}

// The argument names a file with a line for each card: its bus, serial number, compute units, state and name.
//   sound     has no fault
//   idle      launches no kernel
//   flawed    launches only the health case's kernel
//   taken     refuses each context that includes it
//   gone      is not listed
//   vanishes  is gone from its first launch of index3d on
FAULT(cards) {
  std::vector<Card> cards;
  std::ifstream lines(argument);
  for (Card card;
       std::getline(lines >> card.bus >> card.serial >> card.units >> card.state >> std::ws, card.name);)
    cards.push_back(card);
  const auto isGone = [=](size_t number) {
    return cards.at(number).state == "gone" ||
           (cards.at(number).state == "vanishes" && std::filesystem::exists(argument + ".vanished"));
  };
  std::vector<size_t> present = allCardNumbers();
  std::erase_if(present, isGone);
  HOOK(clCreateContext, [=](auto next, auto properties, cl_uint count, const cl_device_id* devices,
                            auto notify, auto data, cl_int* errcode) {
    const auto refuses = [&](cl_device_id device) {
      return cards.at(cardNumberOf(device)).state == "taken" || isGone(cardNumberOf(device));
    };
    if (std::any_of(devices, devices + count, refuses))
      return cl_context{refuse(CL_DEVICE_NOT_AVAILABLE, errcode)};
    return next(properties, count, devices, notify, data, errcode);
  });
  HOOK(clEnqueueNDRangeKernel, [=](auto next, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                   auto offset, auto global, auto local, auto... events) {
    cl_device_id device = nullptr;
    real().clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(void*), &device, nullptr);
    const std::string& state = cards.at(cardNumberOf(device)).state;
    if (state == "vanishes" && kernelName(kernel) == "index3d")
      std::ofstream(argument + ".vanished").put('\n');
    if (isGone(cardNumberOf(device))) return CL_OUT_OF_RESOURCES;
    if (state == "idle" || (state == "flawed" && kernelName(kernel) != "one_line"))
      return real().clEnqueueMarkerWithWaitList(queue, events...);
    return next(queue, kernel, dimensions, offset, global, local, events...);
  });
  describeCards(cards);
  listOnly(chosenBy("CUDA_VISIBLE_DEVICES", present));
}

}  // namespace

size_t cardNumberOf(cl_device_id device) {
  return std::ranges::count(realDevices(), device) == 0
             ? 0
             : std::ranges::find(realDevices(), device) - realDevices().begin();
}

std::vector<size_t> allCardNumbers() {
  std::vector<size_t> numbers(realDevices().size());
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

std::vector<size_t> chosenBy(const char* variable, const std::vector<size_t>& cards) {
  if (std::getenv(variable) == nullptr) return cards;
  std::vector<size_t> chosen;
  std::istringstream list(std::getenv(variable));
  for (size_t place = 0; list >> place && place < cards.size(); list.ignore()) chosen.push_back(cards[place]);
  return chosen;
}

void listOnly(const std::vector<size_t>& cards) {
  std::vector<cl_device_id> listed(cards.size());
  std::ranges::transform(cards, listed.begin(), [](size_t number) { return realDevices().at(number); });
  const auto countOf = [=](cl_device_type type) -> cl_uint {
    if (type == CL_DEVICE_TYPE_DEFAULT) return listed.empty() ? 0 : 1;
    return (type & CL_DEVICE_TYPE_GPU) != 0 ? listed.size() : 0;
  };
  HOOK(clGetDeviceInfo, [](auto next, cl_device_id device, cl_device_info name, auto... result) {
    return name == CL_DEVICE_TYPE ? answerValue(cl_device_type{CL_DEVICE_TYPE_GPU}, result...)
                                  : next(device, name, result...);
  });
  HOOK(clGetDeviceIDs,
       [=](auto, auto, cl_device_type type, cl_uint capacity, cl_device_id* devices, cl_uint* count) {
         if (devices == nullptr ? count == nullptr : capacity == 0) return CL_INVALID_VALUE;
         if (devices != nullptr) std::copy_n(listed.begin(), std::min(capacity, countOf(type)), devices);
         if (count != nullptr) *count = countOf(type);
         return countOf(type) == 0 ? CL_DEVICE_NOT_FOUND : CL_SUCCESS;
       });
  HOOK(clCreateContextFromType,
       [=](auto, auto properties, cl_device_type type, auto notify, auto data, cl_int* errcode) {
         if (countOf(type) == 0) return cl_context{refuse(CL_DEVICE_NOT_FOUND, errcode)};
         return planted().clCreateContext(properties, countOf(type), listed.data(), notify, data, errcode);
       });
}

}  // namespace faulty
