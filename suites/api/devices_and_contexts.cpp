#include "fixtures/device/listing.hpp"
#include "fixtures/device/neighbours.hpp"
#include "suites/api/error_table.hpp"

namespace clgate::api_cases {
namespace {

cl_device_type typeThatPlatformLacks() {
  cl_device_type present = 0;
  for (cl_device_id listed : devicesOf(device().platform))
    present |= query<cl_device_type>(clGetDeviceInfo, listed, CL_DEVICE_TYPE);
  for (const cl_device_type type : {CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU}) {
    if ((present & type) == 0) return type;
  }
  unsupported("the lack of some device type");
}

// No device is found of a type that does not exist.
constexpr ExpectedCodes kBadDeviceType{CL_INVALID_DEVICE_TYPE, CL_DEVICE_NOT_FOUND};

void countDevices(cl_device_type type) {
  cl_uint count = 0;
  clGetDeviceIDs(device().platform, type, 0, nullptr, &count);
}

void deviceListing(ErrorRows& rows) {
  rows.calls(
      "clGetPlatformIDs",
      {
          {"capacity_zero/loader", CL_INVALID_VALUE,
           [](ValidObjects& a) { clGetPlatformIDs(0, static_cast<cl_platform_id*>(a.host()), nullptr); }},
          {"no_output/loader", CL_INVALID_VALUE,
           [](ValidObjects&) { clGetPlatformIDs(1, nullptr, nullptr); }},
      });
  rows.calls(
      "clGetDeviceIDs",
      {
          {"type_zero", kBadDeviceType, [](ValidObjects&) { countDevices(0); }},
          {"type_unknown", kBadDeviceType, [](ValidObjects&) { countDevices(kUnknownBit); }},
          {"type_absent", CL_DEVICE_NOT_FOUND, [](ValidObjects&) { countDevices(typeThatPlatformLacks()); }},
          {"capacity_zero", CL_INVALID_VALUE,
           [](ValidObjects& a) {
             clGetDeviceIDs(device().platform, CL_DEVICE_TYPE_ALL, 0, static_cast<cl_device_id*>(a.host()),
                            nullptr);
           }},
          {"no_output", CL_INVALID_VALUE,
           [](ValidObjects&) { clGetDeviceIDs(device().platform, CL_DEVICE_TYPE_ALL, 1, nullptr, nullptr); }},
      });
}

struct TimerArguments : ValidObjects {
  using ValidObjects::ValidObjects;
  std::array<cl_ulong, 2> times{};
  cl_ulong* hostTime = &times.front();
  cl_ulong* deviceTime = &times.back();
};

bool synchronizesTimers() {
  return query<cl_ulong>(clGetPlatformInfo, device().platform, CL_PLATFORM_HOST_TIMER_RESOLUTION) != 0;
}

void withTimers(TimerArguments&) {
  if (!synchronizesTimers()) unsupported("a host timer");
}

void withoutTimers() {
  if (synchronizesTimers()) unsupported("the lack of a host timer");
}

void timers(ErrorRows& rows) {
  const ErrorConditions<TimerArguments> shared{
      {"device_null/loader", CL_INVALID_DEVICE, [](auto& a) { a.device = nullptr; }},
      {"host_time_null", CL_INVALID_VALUE, [](auto& a) { a.hostTime = nullptr; }},
  };
  rows.of<TimerArguments>("clGetHostTimer", withTimers, [](auto& a) { clGetHostTimer(a.device, a.hostTime); })
      .with(shared);
  rows.of<TimerArguments>("clGetDeviceAndHostTimer", withTimers,
                          [](auto& a) { clGetDeviceAndHostTimer(a.device, a.deviceTime, a.hostTime); })
      .with(shared)
      .with({{"device_time_null", CL_INVALID_VALUE, [](auto& a) { a.deviceTime = nullptr; }}});
  rows.calls("clGetHostTimer", {{"no_host_timer", CL_INVALID_OPERATION, [](ValidObjects& a) {
                                   withoutTimers();
                                   cl_ulong time = 0;
                                   clGetHostTimer(a.device, &time);
                                 }}});
  rows.calls("clGetDeviceAndHostTimer", {{"no_host_timer", CL_INVALID_OPERATION, [](ValidObjects& a) {
                                            withoutTimers();
                                            cl_ulong time = 0;
                                            clGetDeviceAndHostTimer(a.device, &time, &time);
                                          }}});
}

struct PartitionArguments : ValidObjects {
  using ValidObjects::ValidObjects;
  // Without the zeros that end it.
  std::vector<cl_device_partition_property> scheme{CL_DEVICE_PARTITION_EQUALLY, 1};
  cl_uint units = clgate::device().info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS);
  std::vector<cl_device_id> made = std::vector<cl_device_id>(units + 1);
  cl_uint capacity = made.size();

  void byCounts(size_t parts, cl_device_partition_property unitsEach) {
    if (!offersPartition(CL_DEVICE_PARTITION_BY_COUNTS)) unsupported("partitions by counts");
    scheme.assign(parts + 1, unitsEach);
    scheme[0] = CL_DEVICE_PARTITION_BY_COUNTS;
  }
};

void divisibleDevice(PartitionArguments& a) {
  require("sub_devices");
  if (!offersPartition(CL_DEVICE_PARTITION_EQUALLY)) a.byCounts(2, 1);
}

void partitionDevice(PartitionArguments& a) {
  a.scheme.resize(a.scheme.size() + 2);
  if (clCreateSubDevices(a.device, a.scheme.data(), a.capacity, a.made.data(), nullptr) != CL_SUCCESS) return;
  for (cl_device_id part : a.made) {
    if (part != nullptr) a.undo.emplace_back([part] { clReleaseDevice(part); });
  }
}

void partitionByAbsentDomain(PartitionArguments& a) {
  if (offersPartition(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN))
    unsupported("the lack of partitions by affinity");
  a.scheme = {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NUMA};
}

void partitions(ErrorRows& rows) {
  rows.of("clCreateSubDevices", divisibleDevice, partitionDevice)
      .with({
          {"device_null/loader", CL_INVALID_DEVICE, [](auto& a) { a.device = nullptr; }},
          {"scheme_unknown", CL_INVALID_VALUE, [](auto& a) { a.scheme[0] = kUnknownName; }},
          {"scheme_not_offered", CL_INVALID_VALUE, partitionByAbsentDomain},
          {"capacity_too_small", CL_INVALID_VALUE, [](auto& a) { a.capacity = 1; }},
          {"too_many_parts", CL_INVALID_DEVICE_PARTITION_COUNT,
           [](auto& a) { a.byCounts(device().info<cl_uint>(CL_DEVICE_PARTITION_MAX_SUB_DEVICES) + 1, 1); }},
          {"too_many_units", CL_INVALID_DEVICE_PARTITION_COUNT, [](auto& a) { a.byCounts(2, a.units); }},
          {"units_negative", CL_INVALID_DEVICE_PARTITION_COUNT, [](auto& a) { a.byCounts(1, -1); }},
          {"equal_parts_too_large",
           {CL_DEVICE_PARTITION_FAILED, CL_INVALID_DEVICE_PARTITION_COUNT, CL_INVALID_VALUE},
           [](auto& a) {
             a.scheme = {CL_DEVICE_PARTITION_EQUALLY, a.units + 1};
           }},
      });
}

struct ContextArguments : ValidObjects {
  using ValidObjects::ValidObjects;
  std::array<cl_context_properties, 5> properties{CL_CONTEXT_PLATFORM, platformProperties()[1]};
  std::array<cl_device_id, 2> members{device};
  const cl_device_id* memberList = members.data();
  cl_uint count = 1;
  cl_device_type type = 0;
  void* userData = nullptr;

  void addProperty(cl_context_properties name, cl_context_properties value) {
    properties[2] = name;
    properties[3] = value;
  }
};

const ErrorConditions<ContextArguments> kContextConditions{
    {"platform_null/loader",
     {CL_INVALID_PLATFORM, CL_INVALID_PROPERTY},
     [](auto& a) { a.properties[1] = 0; }},
    {"property_unknown", CL_INVALID_PROPERTY, [](auto& a) { a.addProperty(kUnknownName, 1); }},
    {"property_twice", CL_INVALID_PROPERTY, [](auto& a) { a.addProperty(a.properties[0], a.properties[1]); }},
    {"user_data_without_callback", CL_INVALID_VALUE, [](auto& a) { a.userData = &a; }},
};

// The health cases make the unbroken calls, which are slow.
void contextCreation(ErrorRows& rows) {
  rows.ofInvalid<ContextArguments>("clCreateContext", nullptr,
                                   [](auto& a) {
                                     clCreateContext(a.properties.data(), a.count, a.memberList, nullptr,
                                                     a.userData, nullptr);
                                   })
      .with(kContextConditions)
      .with({
          {"devices_null/loader", CL_INVALID_VALUE, [](auto& a) { a.memberList = nullptr; }},
          {"count_zero/loader", CL_INVALID_VALUE, [](auto& a) { a.count = 0; }},
          {"second_device_null", CL_INVALID_DEVICE, [](auto& a) { a.count = 2; }},
      });
  rows.ofInvalid<ContextArguments>(
          "clCreateContextFromType", [](auto& a) { a.type = typeForAllItsDevices(); },
          [](auto& a) { clCreateContextFromType(a.properties.data(), a.type, nullptr, a.userData, nullptr); })
      .with(kContextConditions)
      .with({
          {"type_unknown", kBadDeviceType, [](auto& a) { a.type = kUnknownBit; }},
          {"type_absent",
           {CL_DEVICE_NOT_FOUND, CL_DEVICE_NOT_AVAILABLE},
           [](auto& a) { a.type = typeThatPlatformLacks(); }},
      });
}

CLGATE_SUITE(DeviceAndContextErrors, TableCase<ErrorRow>,
             errorTable({deviceListing, timers, partitions, contextCreation}));
TEST_P(DeviceAndContextErrors, Call) { provoke(row()); }

}  // namespace
}  // namespace clgate::api_cases
