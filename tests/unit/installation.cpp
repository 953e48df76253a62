#include "gate/fleet/installation.hpp"

#include <gmock/gmock.h>

#include "core/system/scratch_folder.hpp"

namespace clgate::fleet {
namespace {

// A machine with NVIDIA's driver, in a folder that only the linker's cache knows.
class InstalledDriver : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* variable :
         {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH", "LD_LIBRARY_PATH"})
      unsetenv(variable);
    put("etc/OpenCL/vendors/nvidia.icd", "libnvidia-opencl.so.1\n");
    put("opt/libnvidia-opencl.so.580", "driver");
    fs::create_symlink("libnvidia-opencl.so.580", root_ / "opt/libnvidia-opencl.so.1");
    put("etc/ld.so.cache",
        std::string("cache") + '\0' + (root_ / "opt/libnvidia-opencl.so.1").string() + '\0');
    put("usr/lib64/libnvidia-nvvm.so.4", "compiler");
    put("sys/module/nvidia/version", "580\n");
    before_ = currentInstallation(root_);
  }

  void put(const std::string& path, const std::string& bytes) {
    fs::create_directories((root_ / path).parent_path());
    writeAtomically(root_ / path, bytes);
  }
  void expectChange(const std::string& start) {
    EXPECT_THAT(differences(before_, currentInstallation(root_)),
                testing::Contains(testing::StartsWith(start)));
  }

  const ScratchFolder scratch_{"clgate-installed-"};
  const fs::path root_ = scratch_.path();
  Installation before_;
};

TEST_F(InstalledDriver, IsTheSameBesideOtherSoftware) {
  put("usr/lib64/libLLVM-20.so", "unrelated");
  put("etc/OpenCL/vendors/notes.txt", "libother.so");
  EXPECT_TRUE(holdsADriver(before_));
  EXPECT_EQ(currentInstallation(root_), before_);
}

TEST_F(InstalledDriver, ChangesWithItsLibraryEvenAtTheSameSizeAndTime) {
  const auto modified = fs::last_write_time(root_ / "opt/libnvidia-opencl.so.580");
  put("opt/libnvidia-opencl.so.580", "DRIVER");
  fs::last_write_time(root_ / "opt/libnvidia-opencl.so.580", modified);
  expectChange("driver libnvidia-opencl.so.1 was");
}

TEST_F(InstalledDriver, IsTheSameDriverAfterAReinstallAndNotAfterAPatch) {
  put("opt/libnvidia-opencl.so.580", "driver");
  EXPECT_TRUE(holdsTheSameDrivers(before_, currentInstallation(root_)));
  put("usr/lib64/libnvidia-nvvm.so.4", "COMPILER");
  EXPECT_FALSE(holdsTheSameDrivers(before_, currentInstallation(root_)));
}

TEST_F(InstalledDriver, ChangesWithItsPlugIns) {
  put("etc/OpenCL/vendors/pocl.icd", "libpocl.so.2\n");
  put("usr/lib64/libpocl.so.2", "driver");
  put("usr/lib64/pocl/libpocl-devices-pthread.so", "back end");
  before_ = currentInstallation(root_);
  fs::remove(root_ / "usr/lib64/pocl/libpocl-devices-pthread.so");
  expectChange("folder pocl of libpocl.so.2 was");
}

TEST_F(InstalledDriver, ChangesWithItsCompiler) {
  fs::remove(root_ / "usr/lib64/libnvidia-nvvm.so.4");
  expectChange("library libnvidia-nvvm*");
}

TEST_F(InstalledDriver, ChangesWithItsKernelModule) {
  put("sys/module/nvidia/version", "590\n");
  expectChange("kernel module nvidia was 580, and is 590");
}

TEST_F(InstalledDriver, ChangesWithTheVendorFiles) {
  put("etc/OpenCL/vendors/nvidia.icd", "libabsent.so\n");
  expectChange("driver libnvidia-opencl.so.1 is gone");
  expectChange("driver libabsent.so is new");
  EXPECT_FALSE(holdsADriver(currentInstallation(root_)));
}

TEST_F(InstalledDriver, ChangesWithTheVariables) {
  put("mine/libnvidia-opencl.so.1", "another");
  setenv("LD_LIBRARY_PATH", (root_ / "mine").c_str(), 1);
  setenv("OCL_ICD_FILENAMES", "libone.so:libtwo.so", 1);
  expectChange("driver libnvidia-opencl.so.1 was");
  expectChange("driver libtwo.so is new");
}

}  // namespace
}  // namespace clgate::fleet
