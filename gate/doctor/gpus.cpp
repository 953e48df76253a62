#include "gate/doctor/gpus.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <sstream>

#include "core/system/text.hpp"
#include "gate/doctor/system.hpp"

namespace clgate::doctor {
namespace {

constexpr const char* kRenderNodes = "dri/renderD*";

unsigned long hexadecimalIn(const fs::path& file) {
  return std::strtoul(startOf(file).value_or("").c_str(), nullptr, 16);
}

std::vector<fs::path> nodesMatching(const std::string& glob) {
  const fs::path pattern = systemPath("/dev/" + glob);
  return entriesOf(pattern.parent_path(), pattern.filename());
}

Clues moduleClues(const GpuVendor& vendor) {
  const auto gpus = gpusOnBus(vendor);
  const auto isDriven = [&](const BusGpu& gpu) {
    return std::ranges::count(vendor.kernelModules, gpu.module) > 0;
  };
  if (gpus.empty() || hasOwnNodes(vendor) || std::ranges::any_of(gpus, isDriven)) return {};
  const BusGpu& gpu = gpus.front();
  return {{gpu.module.empty() ? "no kernel module drives " + gpu.address
                              : fmt::format("{} drives {}", gpu.module, gpu.address),
           fmt::format("the {} module is not built for this kernel, or was refused",
                       vendor.kernelModules.front()),
           fmt::format("run modprobe {} on the host, and read dmesg", vendor.kernelModules.front())}};
}

Clues nodeClues(const GpuVendor& vendor) {
  Clues clues;
  for (const std::string& glob : vendor.nodes) {
    const auto nodes = nodesMatching(glob);
    const auto isPermitted = [](const fs::path& node) {
      return faccessat(AT_FDCWD, node.c_str(), R_OK | W_OK, AT_EACCESS) == 0;
    };
    if (nodes.empty() && inContainer()) {
      clues.push_back({fmt::format("/dev/{} is missing", glob), "the container was not given the GPU",
                       fmt::format("start the container with {}", vendor.containerOptions)});
    } else if (nodes.empty()) {
      clues.push_back({fmt::format("/dev/{} is missing", glob),
                       "the kernel module has not made its device nodes",
                       &vendor == &nvidia() ? "run nvidia-modprobe -u -c 0 as root"
                                            : "load the kernel module, and read dmesg"});
    } else if (std::ranges::none_of(nodes, isPermitted)) {
      const char* why = std::strerror(errno);
      struct stat node {};
      stat(nodes.back().c_str(), &node);
      clues.push_back({fmt::format("user {} may not open {} ({}; mode {:o}, group {})", geteuid(),
                                   nodes.back().string(), why, node.st_mode & 0777, node.st_gid),
                       "the user is not in the node's group, or a device cgroup forbids it",
                       "add the user to that group (often render or video) and log in again, or ask the "
                       "scheduler for a GPU"});
    }
  }
  return clues;
}

// The first word such as 580.178.04.
std::string versionIn(const std::string& text) {
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (contains(word, ".") && word.find_first_not_of("0123456789.") == std::string::npos) return word;
  }
  return "";
}

}  // namespace

std::span<const GpuVendor> gpuVendors() {
  static const std::array kVendors{GpuVendor{"NVIDIA",
                                             0x10de,
                                             "libnvidia-opencl.so.1",
                                             "libnvidia-opencl*",
                                             {"nvidia"},
                                             {"nvidiactl", "nvidia[0-9]*", "nvidia-uvm"},
                                             {"CUDA_VISIBLE_DEVICES"},
                                             "--gpus all"},
                                   GpuVendor{"AMD",
                                             0x1002,
                                             "libamdocl64.so",
                                             "libamdocl*",
                                             {"amdgpu"},
                                             {"kfd", kRenderNodes},
                                             {"ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"},
                                             "--device /dev/kfd --device /dev/dri"},
                                   GpuVendor{"Intel",
                                             0x8086,
                                             "libigdrcl.so",
                                             "libigdrcl*",
                                             {"i915", "xe"},
                                             {kRenderNodes},
                                             {"ZE_AFFINITY_MASK"},
                                             "--device /dev/dri"}};
  return kVendors;
}

const GpuVendor& nvidia() { return gpuVendors().front(); }

const GpuVendor* vendorOfLibrary(const std::string& library) {
  for (const GpuVendor& vendor : gpuVendors()) {
    if (globMatches(vendor.libraryGlob, fs::path(library).filename())) return &vendor;
  }
  return nullptr;
}

std::vector<BusGpu> gpusOnBus(const GpuVendor& vendor) {
  constexpr unsigned long kDisplayClass = 0x03;
  constexpr unsigned long kAcceleratorClass = 0x12;
  std::vector<BusGpu> gpus;
  for (const fs::path& device : entriesOf(systemPath("/sys/bus/pci/devices"), "*")) {
    const auto kind = hexadecimalIn(device / "class") >> 16;
    // Only AMD's GPUs come as accelerators; Intel's of that class are neural processors.
    const bool isGpu = kind == kDisplayClass || (kind == kAcceleratorClass && vendor.pciId != 0x8086);
    if (!isGpu || hexadecimalIn(device / "vendor") != vendor.pciId || isThere(device / "physfn")) continue;
    std::error_code unbound;
    const std::string module = fs::read_symlink(device / "driver", unbound).filename();
    if (module != "vfio-pci") gpus.push_back({device.filename(), module, hexadecimalIn(device / "device")});
  }
  return gpus;
}

bool hasOwnNodes(const GpuVendor& vendor) {
  if (vendor.nodes.front() != kRenderNodes) return !nodesMatching(vendor.nodes.front()).empty();
  return std::ranges::any_of(nodesMatching(kRenderNodes), [&](const fs::path& node) {
    return hexadecimalIn(systemPath("/sys/class/drm") / node.filename() / "device/vendor") == vendor.pciId;
  });
}

Clues signsOfGpus(const GpuVendor& vendor) {
  std::vector<std::string> addresses;
  for (const BusGpu& gpu : gpusOnBus(vendor)) addresses.push_back(gpu.address);
  if (!addresses.empty()) {
    return {{fmt::format("the PCI bus has {} from {}: {}", counted(addresses.size(), "GPU"), vendor.name,
                         fmt::join(addresses, ", "))}};
  }
  if (hasOwnNodes(vendor)) return {{fmt::format("/dev has the nodes of a GPU from {}", vendor.name)}};
  return {};
}

Clues whyUnreachable(const GpuVendor& vendor, const std::string& libraryPath) {
  Clues clues = moduleClues(vendor);
  append(clues, nodeClues(vendor));
  if (&vendor == &nvidia() && !hasOwnNodes(vendor) && variable("NVIDIA_VISIBLE_DEVICES"))
    clues.push_back({assignment("NVIDIA_VISIBLE_DEVICES")});
  append(clues, versionMismatch(libraryPath));
  append(clues, visibilityLimits(vendor));
  return clues;
}

Clues visibilityLimits(const GpuVendor& vendor) {
  Clues clues;
  for (const std::string& limit : vendor.visibilityVariables) {
    if (variable(limit))
      clues.push_back({assignment(limit), limit + " hides it", "unset " + limit + ", or name the GPU in it"});
  }
  return clues;
}

Clues versionMismatch(const std::string& libraryPath) {
  constexpr std::string_view kStem = "libnvidia-opencl.so.";
  const std::string file = fs::path(libraryPath).filename();
  const std::string library = file.starts_with(kStem) ? versionIn(file.substr(kStem.size())) : "";
  // The second line has the compiler's version.
  std::string module = versionIn(firstLine(startOf(systemPath("/proc/driver/nvidia/version")).value_or("")));
  if (module.empty()) module = versionIn(startOf(systemPath("/sys/module/nvidia/version")).value_or(""));
  if (library.empty() || module.empty() || library == module) return {};
  return {{fmt::format("the kernel module is version {}, and the library {}", module, library),
           inContainer()
               ? "the image brings a driver library of its own, or the host was upgraded and not restarted"
               : "the driver was upgraded, and the old module is still loaded",
           inContainer()
               ? "remove the driver from the image, so that the host's is passed in; or restart the host"
               : "reboot, or reload the nvidia modules"}};
}

Clues restrictiveComputeModes(const Prober& prober) {
  if (!hasOwnNodes(nvidia())) return {};
  Clues clues;
  const std::string answer =
      prober.outputOf("nvidia-smi", {"--query-gpu=pci.bus_id,compute_mode", "--format=csv,noheader"});
  for (const std::string& line : piecesOf(answer, '\n')) {
    const auto fields = piecesOf(line, ',');
    const bool isExclusive = contains(line, "Exclusive");
    if (fields.size() != 2 || !(isExclusive || contains(line, "Prohibited"))) continue;
    clues.push_back(
        {fmt::format("GPU {} is in the compute mode {}", trimmed(fields[0]), trimmed(fields[1])),
         isExclusive ? "in exclusive mode, a process is refused while another holds the GPU"
                     : "in this mode, every process is refused",
         "nvidia-smi shows who holds it; as root, nvidia-smi -c DEFAULT lets processes share it"});
  }
  return clues;
}

}  // namespace clgate::doctor
