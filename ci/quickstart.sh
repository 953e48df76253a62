#!/usr/bin/env bash
# Installs what clgate needs, builds it, and runs the gate. Arguments go to `clgate run`.
set -euo pipefail
cd "$(dirname "$0")/.."
source ci/machine.sh

install_build_packages
install_runtime
as_user cmake -S . -B build
build_product
as_user build/bin/clgate run "$@"
