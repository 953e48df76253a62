#!/usr/bin/env bash
# Builds the release tarball and .deb in build/release/, for glibc 2.28 and later. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
source ci/machine.sh
oldest_glibc=2.28

install_build_packages
install_packages googletest dpkg-dev file
toolchain=$(conda_tool release-compiler gxx_linux-64=12 sysroot_linux-64=$oldest_glibc)
# conda's compiler would have the programs, and so the drivers, look for libraries in its own folder.
as_user sed -i 's/%{!static:-rpath [^}]*}//' "$toolchain"/lib/gcc/*/*/specs
# Of this machine's headers the compiler sees only these, or it would find those of a newer glibc.
headers=$PWD/build/release/headers
as_user mkdir -p "$headers"
as_user ln -sft "$headers" /usr/include/{CL,CLI,fmt,nlohmann,spdlog,spirv,spirv-tools,toml++,rapidjson} \
  /usr/include/{mpfr.h,pugiconfig.hpp,pugixml.hpp,zconf.h,zlib.h,x86_64-linux-gnu/gmp.h}
# GoogleMock is built from source, as Debian's build of it needs a newer glibc.
as_user cmake -S . -B build/release -DBUILD_TESTING=OFF -DCLGATE_GTEST_SOURCE=/usr/src/googletest \
  -DCMAKE_CXX_COMPILER="$toolchain/bin/x86_64-conda-linux-gnu-g++" \
  -DCMAKE_C_COMPILER="$toolchain/bin/x86_64-conda-linux-gnu-gcc" -DCMAKE_LIBRARY_ARCHITECTURE=x86_64-linux-gnu \
  -DCMAKE_CXX_FLAGS="-isystem \"$headers\"" "$@"
as_user cmake --build build/release --parallel "$(nproc)"

programs=(build/release/bin/* build/release/lib/clgate/*)
newest=$(objdump -T "${programs[@]}" | grep -o 'GLIBC_[0-9.]*' | cut -d _ -f 2 | sort -V | tail -n 1)
if [[ $(printf '%s\n' "$newest" $oldest_glibc | sort -V | tail -n 1) != "$oldest_glibc" ]]; then
  echo "The programs need glibc $newest." >&2
  exit 1
fi
# A search path into the toolchain, or a shared C++ runtime, would get in the way of a driver's own.
if objdump -p "${programs[@]}" | grep -E 'RPATH|RUNPATH|NEEDED +lib(stdc\+\+|gcc)'; then
  echo "The programs must not have the entries above." >&2
  exit 1
fi
as_user cpack --config build/release/CPackConfig.cmake -B build/release
echo "The packages need glibc $newest or later."
