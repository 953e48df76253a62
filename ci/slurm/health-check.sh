#!/bin/bash
# Slurm's HealthCheckProgram. Drains a node with a GPU unless its latest run is recent, approved, and of today's driver.
set -euo pipefail
source_folder=$(dirname "$(readlink -f "$0")")
# shellcheck source=ci/slurm/node.sh
source "$source_folder/node.sh"
needs_approval || exit 0

unchecked="the check itself cannot run"
status=0
# slurmd kills a check after 60 s, which would leave the node in service. Each call to the controller may take 10 s.
answer=$(timeout --kill-after 2 "${CLGATE_CHECK_SECONDS:-20}" "$clgate" status "$state/run.json" --max-age "$max_age" 2>&1) ||
  status=$?
verdict=$(last_line "$answer")
if ((status == 0)); then
  resume_from "$unchecked"
elif [[ $verdict == @(BLOCKED|NO VERDICT):* ]]; then
  drain "$verdict"
elif [[ $(drain_reason) == none ]]; then
  drain "$unchecked: ${verdict:-no answer (status $status)}"
fi
