#!/bin/bash
# Slurm's HealthCheckProgram. Drains the node unless its latest run is recent, approved, and of today's driver.
set -euo pipefail
source_folder=$(dirname "$(readlink -f "$0")")
# shellcheck source=ci/slurm/node.sh
source "$source_folder/node.sh"

answer=$("$clgate" status "$state/run.json" --max-age "$max_age" 2>&1) || drain "$answer"
