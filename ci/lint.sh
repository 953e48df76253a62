#!/usr/bin/env bash
# Checks the format of all code and runs the linters. Needs micromamba, for ruff and mypy.
set -euo pipefail
cd "$(dirname "$0")/.."
source ci/machine.sh

install_build_packages
install_packages git clang-format-15 clang-tidy-15 shellcheck

git ls-files -z '*.cpp' '*.hpp' '*.h' '*.cl' '*.clcpp' | xargs -0 clang-format-15 --dry-run --Werror
git ls-files -z .ci/run '*.sh' | xargs -0 shellcheck -x
ruff=$(conda_tool ruff ruff)/bin/ruff
"$ruff" check --no-cache .
"$ruff" format --no-cache --check .
"$(conda_tool mypy mypy)/bin/mypy" --strict --cache-dir /dev/null bench

# Each target as one translation unit: the headers take clang-tidy far longer than our code does.
as_user cmake -S . -B build/lint -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 \
  -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON >/dev/null
# run_stream.cpp has options of its own, and so is in no such unit.
find build/lint gate \( -name 'unity_*.cxx' -o -name run_stream.cpp \) -printf '%s %p\n' | sort -rn | cut -d ' ' -f 2- |
  xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy-15 -p build/lint --quiet
