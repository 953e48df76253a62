#!/usr/bin/env bash
# Runs clgate's own tests, on CPU drivers that only these tests see. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
source ci/machine.sh

install_build_packages
install_packages python3-pytest python3-jsonschema python3-numpy python3-yaml dpkg-dev file oclgrind
install_loader
# Reproducers are linked to the loader.
[[ $(cc -print-file-name=libOpenCL.so) == /* ]] || install_packages ocl-icd-opencl-dev
# PoCL's library without its vendor file, so that the machine's applications get no new platform.
if grep -q '^ID=ubuntu' /etc/os-release; then
  install_packages libpocl2t64
else
  # Ubuntu has Chromium only as a snap.
  install_packages libpocl2 chromium
fi
as_user cmake -S . -B build "$@"
# What the quick start builds must install. The man page of an earlier build would hide that it was not built.
as_user rm -rf build/packaging/clgate.1 build/installed
build_product
as_user cmake --install build --prefix "$PWD/build/installed" >/dev/null
as_user build/installed/bin/clgate --version
as_user cmake --build build --parallel "$(nproc)"

drivers=(libpocl.so.2)
if [[ $(uname -m) == x86_64 ]] && command -v micromamba >/dev/null; then
  intel=$(conda_tool intel-2026.2.0 intel-opencl-rt=2026.2.0)
  drivers+=("$(head -n 1 "$intel"/etc/OpenCL/vendors/*.icd)")
  # Its wrong results differ with the instruction set, and are recorded for this one and for AVX-512.
  if grep -qw avx2 /proc/cpuinfo; then export CL_CONFIG_CPU_TARGET_ARCH=core-avx2; fi
  # CUDA's build of Khronos' loader, for the doctor's tests.
  khronos=$(conda_tool cuda-opencl-13.2.51 cuda-opencl=13.2.51)/targets/x86_64-linux/lib
  nvml=$(conda_tool cuda-nvml-13 --no-deps cuda-nvml-dev=13.2.51)/targets/x86_64-linux/include/nvml.h
else
  echo "Without micromamba on x86-64 there is no driver with SPIR-V, so the tests of the IL path are skipped."
fi

# Intel's runtime for GPUs, which is not installed, as the machine's applications would get it.
if [[ $(uname -m) == x86_64 ]] && grep -q '^VERSION_CODENAME=bookworm' /etc/os-release; then
  neo=$(unpacked neo intel-opencl-icd libigc1 libigdfcl1 libigdgmm12 libopencl-clang14 libllvmspirvlib14 \
    libclang-cpp14 libllvm14)/usr/lib/x86_64-linux-gnu
fi

promtool=$(unpacked_promtool)
as_user env PATH="$PATH:${promtool%/*}" CLGATE_TEST_DRIVER="${drivers[-1]}" CLGATE_TEST_KHRONOS_LOADER="${khronos:-}" \
  CLGATE_TEST_NVML_HEADER="${nvml:-}" CLGATE_TEST_NEO="${neo:-}" \
  ctest --test-dir build -L self --parallel "$(nproc)" --output-on-failure --no-tests=error

# The gate must approve real drivers, with their known issues, and the examples must pass on them.
as_user mkdir -p build/vendors
for driver in "${drivers[@]}"; do
  # PoCL compiles for several minutes, so it leaves the generated kernels to Intel's runtime where that is here.
  filter='*'
  if [[ $driver != "${drivers[-1]}" ]]; then
    filter='@(api|cache|context|event|extension|kernel|launch|lifetime|memory|program|query|user)/*'
  fi
  # Intel's runtime does not load beside Debian 12's libstdc++, and brings its own.
  preload=
  [[ $driver != /* ]] || preload=$intel/lib/libstdc++.so.6
  as_user tee build/vendors/only.icd <<<"$driver"
  # The empty system root keeps this machine's GPUs, whose drivers are hidden here, out of the verdict.
  as_user env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS="$PWD/build/vendors/" LD_PRELOAD="$preload" \
    CLGATE_SYSTEM_ROOT="$PWD/build/vendors" \
    build/bin/clgate run --filter "$filter" --cases examples --record --out "build/Testing/runs/$(basename "$driver")"
done
