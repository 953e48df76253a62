#!/usr/bin/env bash
# Cross-builds clgate for aarch64 on Debian, in build/aarch64, and runs its unit tests under emulation.
set -euo pipefail
cd "$(dirname "$0")/.."
source ci/machine.sh

install_build_packages
install_packages g++-aarch64-linux-gnu qemu-user
# The libraries are only unpacked, from package lists of their own, so the machine gets no second architecture.
sysroot=$PWD/build/tools/aarch64
if [[ ! -e $sysroot/complete ]]; then
  as_user mkdir -p "$sysroot/lists/partial"
  apt=(as_user env -C "$sysroot" apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o "Dir::State::Lists=$sysroot/lists" -o Dir::State::status=/dev/null -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
  "${apt[@]}" update
  "${apt[@]}" download libgtest-dev libgmock-dev libfmt-dev libfmt9 libpugixml-dev zlib1g-dev spirv-tools libmpfr-dev \
    libgmp-dev
  for file in "$sysroot"/*.deb; do as_user dpkg-deb --extract "$file" "$sysroot"; done
  as_user touch "$sysroot/complete"
fi

as_user cmake -S . -B build/aarch64 -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DCMAKE_FIND_ROOT_PATH="$sysroot" -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER \
  -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY -DCMAKE_CXX_FLAGS="-isystem $sysroot/usr/include/aarch64-linux-gnu" \
  -DCMAKE_CROSSCOMPILING_EMULATOR="qemu-aarch64;-L;/usr/aarch64-linux-gnu" -DCLGATE_WERROR=ON
as_user cmake --build build/aarch64 --parallel "$(nproc)" --target clgate_product unit_tests reference_tests case_file_tests
# QEMU has no vfork, so posix_spawn cannot report a missing program.
as_user env GTEST_FILTER=-ChildProcess.ReportsAMissingProgram \
  ctest --test-dir build/aarch64 -R '^(unit|reference|case_file_readers)$' --parallel "$(nproc)" --output-on-failure \
  --no-tests=error
