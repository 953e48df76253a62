#!/usr/bin/env bash
# compile_tables.sh FOLDER CLANG LLVM_SPIRV SPIRV_VAL [EMULATOR...] SUITE
# Makes FOLDER hold a validated SPIR-V module for each batch of the suite's kernel tables, and nothing else.
set -euo pipefail
export modules=$1 clang=$2 llvm_spirv=$3 spirv_val=$4
sources=$modules.sources

compile() {
  set -e
  local stem=${1%.cl} options
  read -ra options <"$1"
  # llvm-spirv makes invalid SPIR-V of optimized loops. It takes a version after 1.0 only for what needs one.
  "$clang" -target spir64 -w -O0 -Xclang -disable-O0-optnone "${options[@]:1}" -emit-llvm -c -o "$stem.bc" "$1"
  "$llvm_spirv" --spirv-max-version=1.3 -o "$stem.spv" "$stem.bc"
  "$spirv_val" "$stem.spv" || { echo "$1 gives an invalid module" >&2 && return 1; }
  mv "$stem.spv" "$modules"
}
export -f compile

rm -rf "$sources"
mkdir -p "$sources" "$modules"
"${@:5}" --write-table-sources "$sources"
shopt -s nullglob
for module in "$modules"/*.spv; do
  source=$sources/$(basename "$module" .spv).cl
  if [[ -e $source ]]; then rm "$source"; else rm "$module"; fi
done
# shellcheck disable=SC2016
find "$sources" -name '*.cl' -print0 | xargs -0 -r -n 1 -P "$(nproc)" bash -c 'compile "$0"'
rm -r "$sources"
