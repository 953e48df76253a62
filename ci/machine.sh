# shellcheck shell=bash
# What the set-up scripts share. They run as root, through sudo, or as a user who may use sudo.

# Where this machine's /sys, /dev and /etc are; the tests point it at a prepared tree.
system=${CLGATE_SYSTEM_ROOT:-}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Under sudo, the build folder and the results still belong to the person who asked.
as_user() {
  if ((EUID == 0)) && [[ ${SUDO_USER:-root} != root && $(stat -c %U .) == "$SUDO_USER" ]]; then
    runuser -u "$SUDO_USER" -- "$@"
  else
    "$@"
  fi
}

# Only adds packages: one that is there, such as a vendor's loader, is never removed or upgraded by name.
install_packages() {
  local missing=() package
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends --no-remove "${missing[@]}"
}

install_build_packages() {
  install_packages g++ make cmake clang-15 llvm-spirv-15 spirv-tools spirv-headers opencl-clhpp-headers libgmock-dev \
    libfmt-dev libspdlog-dev libcli11-dev nlohmann-json3-dev libtomlplusplus-dev libpugixml-dev libmpfr-dev \
    rapidjson-dev zlib1g-dev
}

has_loader() {
  local folder folders
  IFS=: read -ra folders <<<"${LD_LIBRARY_PATH:-}"
  for folder in "${folders[@]}"; do
    [[ -e $folder/libOpenCL.so.1 ]] && return 0
  done
  [[ $(PATH=$PATH:/sbin ldconfig -p) == *libOpenCL.so.1* ]]
}

has_driver() {
  [[ -n ${OCL_ICD_FILENAMES:-}${OCL_ICD_VENDORS:-} ]] || compgen -G "$system/etc/OpenCL/vendors/*.icd" >/dev/null
}

# A display controller or accelerator from NVIDIA, AMD or Intel, or its device node in a container.
has_gpu() {
  local device
  for device in "$system"/sys/bus/pci/devices/*; do
    grep -qsE '^0x(03|12)' "$device/class" && grep -qsE '^0x(10de|1002|8086)' "$device/vendor" && return 0
  done
  [[ -e $system/dev/nvidiactl || -e $system/dev/kfd || -e $system/dev/dxg ]]
}

install_loader() {
  has_loader || install_packages ocl-icd-libopencl1
}

# Beside a GPU whose driver is missing, a CPU driver would turn that fault into an approval.
install_runtime() {
  install_loader
  has_driver && return 0
  if has_gpu; then
    echo "This machine has a GPU but no OpenCL driver. Install the vendor's driver; none is installed here."
  else
    echo "This machine has no OpenCL driver and no GPU, so PoCL, a CPU driver, is installed for the gate to test."
    install_packages pocl-opencl-icd
  fi
}

# unpacked NAME PACKAGE... unpacks Debian's packages in the build folder, without installing them, and prints the root.
unpacked() {
  local prefix=$PWD/build/tools/$1 file
  if [[ ! -e $prefix/complete ]]; then
    as_root apt-get update -qq >&2 || return
    as_user mkdir -p "$prefix"
    as_user env -C "$prefix" apt-get download -qq "${@:2}" >&2 || return
    for file in "$prefix"/*.deb; do as_user dpkg-deb --extract "$file" "$prefix" || return; done
    as_user touch "$prefix/complete"
  fi
  echo "$prefix"
}

# Prints promtool's path. Installing Debian 12's package would start a Prometheus server.
unpacked_promtool() {
  local package=prometheus prefix
  [[ -e build/tools/promtool/complete ]] || as_root apt-get update -qq >&2 || return
  if [[ $(apt-cache policy promtool) == *Candidate:\ [0-9]* ]]; then package=promtool; fi
  prefix=$(unpacked promtool "$package") && echo "$prefix/usr/bin/promtool"
}

# conda_tool NAME PACKAGE... installs packages from conda-forge in the build folder, and prints its prefix.
conda_tool() {
  local prefix=$PWD/build/tools/$1
  if [[ ! -e $prefix/complete ]]; then
    rm -rf "$prefix"
    as_user "$(command -v micromamba)" create -q -y -p "$prefix" -c conda-forge "${@:2}" >&2 || return
    as_user touch "$prefix/complete"
  fi
  echo "$prefix"
}

# What the quick start builds in build/: all that is installed, and none of clgate's own tests.
build_product() {
  as_user cmake --build build --parallel "$(nproc)" --target clgate_product
}
