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

unsigned long hexadecimalIn(const fs::path& file) {
  return std::strtoul(startOf(file).value_or("").c_str(), nullptr, 16);
}

std::vector<fs::path> nodesMatching(const std::string& glob) {
  const fs::path pattern = systemPath("/dev/" + glob);
  return entriesOf(pattern.parent_path(), pattern.filename());
}

Clues moduleClues(const Vendor& vendor) {
  const auto gpus = gpusOnBus(vendor);
  const auto isDriven = [&](const BusGpu& gpu) {
    return std::ranges::count(vendor.gpus->kernelModules, gpu.module) > 0;
  };
  if (gpus.empty() || hasOwnNodes(vendor) || std::ranges::any_of(gpus, isDriven)) return {};
  const BusGpu& gpu = gpus.front();
  return {{gpu.module.empty() ? "no kernel module drives " + gpu.address
                              : fmt::format("{} drives {}", gpu.module, gpu.address),
           fmt::format("the {} module is not built for this kernel, or was refused",
                       vendor.gpus->kernelModules.front()),
           fmt::format("run modprobe {} on the host, and read dmesg", vendor.gpus->kernelModules.front())}};
}

Clues nodeClues(const Vendor& vendor) {
  Clues clues;
  for (const std::string& glob : vendor.gpus->nodes) {
    const auto nodes = nodesMatching(glob);
    const auto isPermitted = [](const fs::path& node) {
      return faccessat(AT_FDCWD, node.c_str(), R_OK | W_OK, AT_EACCESS) == 0;
    };
    if (nodes.empty() && inContainer()) {
      clues.push_back({fmt::format("/dev/{} is missing", glob), "the container was not given the GPU",
                       fmt::format("start the container with {}", vendor.gpus->containerOptions)});
    } else if (nodes.empty()) {
      clues.push_back({fmt::format("/dev/{} is missing", glob),
                       "the kernel module has not made its device nodes", vendor.gpus->missingNodesAdvice});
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

Clues computeModeClues(const Vendor::ComputeModes& modes, const Prober& prober) {
  Clues clues;
  const std::string answer = prober.outputOf(modes.tool, modes.arguments);
  for (const std::string& line : splitAt(answer, '\n')) {
    const auto fields = splitAt(line, ',');
    const bool isExclusive = contains(line, "Exclusive");
    if (fields.size() != 2 || !(isExclusive || contains(line, "Prohibited"))) continue;
    clues.push_back({fmt::format("GPU {} is in the compute mode {}", trimmed(fields[0]), trimmed(fields[1])),
                     isExclusive ? "in exclusive mode, a process is refused while another holds the GPU"
                                 : "in this mode, every process is refused",
                     modes.advice});
  }
  return clues;
}

}  // namespace

std::vector<BusGpu> gpusOnBus(const Vendor& vendor) {
  constexpr unsigned long kDisplayClass = 0x03;
  constexpr unsigned long kAcceleratorClass = 0x12;
  std::vector<BusGpu> gpus;
  for (const fs::path& device : entriesOf(systemPath("/sys/bus/pci/devices"))) {
    const auto kind = hexadecimalIn(device / "class") >> 16;
    const bool isGpu =
        kind == kDisplayClass || (kind == kAcceleratorClass && vendor.gpus->acceleratorsAreGpus);
    if (!isGpu || hexadecimalIn(device / "vendor") != vendor.gpus->pciId || isThere(device / "physfn"))
      continue;
    std::error_code unbound;
    const std::string module = fs::read_symlink(device / "driver", unbound).filename();
    if (module != "vfio-pci") gpus.push_back({device.filename(), module, hexadecimalIn(device / "device")});
  }
  return gpus;
}

bool hasOwnNodes(const Vendor& vendor) {
  if (vendor.gpus->nodes.front() != kRenderNodes) return !nodesMatching(vendor.gpus->nodes.front()).empty();
  return std::ranges::any_of(nodesMatching(kRenderNodes), [&](const fs::path& node) {
    return hexadecimalIn(systemPath("/sys/class/drm") / node.filename() / "device/vendor") ==
           vendor.gpus->pciId;
  });
}

Clues signsOfGpus(const Vendor& vendor) {
  std::vector<std::string> addresses;
  for (const BusGpu& gpu : gpusOnBus(vendor)) addresses.push_back(gpu.address);
  if (!addresses.empty()) {
    return {{fmt::format("the PCI bus has {} from {}: {}", counted(addresses.size(), "GPU"), vendor.name,
                         fmt::join(addresses, ", "))}};
  }
  if (hasOwnNodes(vendor)) return {{fmt::format("/dev has the nodes of a GPU from {}", vendor.name)}};
  return {};
}

Clues whyUnreachable(const Vendor& vendor, const std::string& libraryPath) {
  Clues clues = moduleClues(vendor);
  append(clues, nodeClues(vendor));
  if (vendor.containerToolkit && !hasOwnNodes(vendor) && variable(vendor.containerToolkit->variable))
    clues.push_back({assignment(vendor.containerToolkit->variable)});
  append(clues, versionMismatch(libraryPath));
  append(clues, visibilityLimits(vendor));
  return clues;
}

Clues visibilityLimits(const Vendor& vendor) {
  Clues clues;
  for (const auto& [limit, hidesWhereEmpty] : vendor.visibilityVariables) {
    if (const auto value = variable(limit); value && (hidesWhereEmpty || !value->empty()))
      clues.push_back({assignment(limit), limit + " hides it", "unset " + limit + ", or name the GPU in it"});
  }
  return clues;
}

Clues versionMismatch(const std::string& libraryPath) {
  const Vendor* vendor = gpuVendorOf(libraryPath);
  if (vendor == nullptr || !vendor->matchedVersions) return {};
  const std::string_view stem = vendor->matchedVersions->libraryStem;
  const std::string file = fs::path(libraryPath).filename();
  const std::string library = file.starts_with(stem) ? versionIn(file.substr(stem.size())) : "";
  const std::string& moduleName = vendor->gpus->kernelModules.front();
  // The second line has the compiler's version.
  std::string module =
      versionIn(firstLine(startOf(systemPath(vendor->matchedVersions->moduleVersionFile)).value_or("")));
  if (module.empty())
    module = versionIn(startOf(systemPath("/sys/module/" + moduleName + "/version")).value_or(""));
  if (library.empty() || module.empty() || library == module) return {};
  return {{fmt::format("the kernel module is version {}, and the library {}", module, library),
           inContainer()
               ? "the image brings a driver library of its own, or the host was upgraded and not restarted"
               : "the driver was upgraded, and the old module is still loaded",
           inContainer()
               ? "remove the driver from the image, so that the host's is passed in; or restart the host"
               : fmt::format("reboot, or reload the {} modules", moduleName)}};
}

Clues restrictiveComputeModes(const Prober& prober) {
  Clues clues;
  for (const Vendor& vendor : gpuVendors()) {
    if (vendor.computeModes && hasOwnNodes(vendor))
      append(clues, computeModeClues(*vendor.computeModes, prober));
  }
  return clues;
}

}  // namespace clgate::doctor
