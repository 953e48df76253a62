#!/usr/bin/env bash
# amd_compiler.sh [TIER [FILTER]]
# Compiles and links, with AMD's compiler and device libraries, each program that the suite builds on the stand-in for
# ROCm. Run ci/test.sh first; CLGATE_BUILD names another build folder, and CLGATE_AMD_CHIP another chip.
set -euo pipefail
cd "$(dirname "$0")/.."
source ci/machine.sh

build=${CLGATE_BUILD:-$PWD/build}
out=$build/Testing/amd_compiler
install_packages clang-15 lld-15 rocm-device-libs
intel=$(conda_tool intel-2026.2.0 intel-opencl-rt=2026.2.0)
rm -rf "$out"
mkdir -p "$out/vendors" "$out/sources"
echo "$build/tests/libfaulty_driver.so" >"$out/vendors/rocm.icd"
cc -shared -o "$out/libamd_comgr.so.2" -xc /dev/null

# The other build paths have the same kernels. The verdict means nothing, as the CPU lacks the stand-in's limits.
env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS="$out/vendors/" CLGATE_SYSTEM_ROOT="$out" LD_LIBRARY_PATH="$out" \
  LD_PRELOAD="$intel/lib/libstdc++.so.6" CLGATE_REAL_DRIVER="$(head -n 1 "$intel"/etc/OpenCL/vendors/*.icd)" \
  CLGATE_FAULT="rocm,keeps_sources=$out/sources" "$build/bin/clgate" run --out "$out/run" --reduce 0 \
  --tier "${1:-gate}" --filter "${2:-!(*/link|*/binary|*/il|soak/*)}" >"$out/run.txt" 2>&1 || true
compgen -G "$out/sources/*.cl" >/dev/null || { tail "$out/run.txt" >&2 && exit 2; }

compile() {
  local options
  read -ra options <"$1"
  # The folders of those cases are gone by now.
  [[ ${options[*]} != *-I* ]] || return 0
  timeout --verbose 120 clang-15 -target amdgcn-amd-amdhsa -mcpu="${CLGATE_AMD_CHIP:-gfx90a}" --rocm-device-lib-path="$device_libraries" -w \
    -O3 -cl-std=CL1.2 -Xclang -finclude-default-header -D__OPENCL_VERSION__=200 -D__IMAGE_SUPPORT__=1 "${options[@]:1}" \
    -Wl,--no-undefined -o /dev/null "$1" 2>"$1.log" && rm "$1.log"
}
export -f compile
device_libraries=$(dirname "$(dpkg -L rocm-device-libs | grep '/opencl.bc$')")
export device_libraries
# shellcheck disable=SC2016
find "$out/sources" -name '*.cl' -print0 | xargs -0 -n 1 -P "$(nproc)" bash -c 'compile "$0" || true'

# A crash or a hang is the compiler's fault, and comes after its front end has taken the program.
shopt -s nullglob
logs=("$out"/sources/*.log)
refused=0
for log in "${logs[@]}"; do
  if grep -qE 'Stack dump|error in backend|^timeout: ' "$log"; then
    echo "the compiler crashed or hung on ${log%.log}"
  else
    grep -H -m 1 error "$log" >&2
    refused=$((refused + 1))
  fi
done
echo "Of $(find "$out/sources" -name '*.cl' | wc -l) programs, AMD's compiler refused $refused, and crashed or hung on $((${#logs[@]} - refused))."
((refused == 0))
