#!/usr/bin/env bash
# gate-node.sh RESULTS
# Gates this node into RESULTS/<node>, and drains it if it is blocked. Exits as clgate does.
# A drained node takes no job, so run this on it directly: once approved, it is resumed if clgate drained it.
set -euo pipefail
source_folder=$(dirname "$(readlink -f "$0")")
# shellcheck source=ci/slurm/node.sh
source "$source_folder/node.sh"
out=${1:?usage: gate-node.sh RESULTS}/$node

mkdir -p "$out"
started=$(mktemp -p "$out")
trap 'rm -f "$started"' EXIT
status=0
summary=$("$clgate" run --host-name "$node" --out "$out" "${run_options[@]}") || status=$?
echo "$summary"
# Even where that fails, the health check must learn of the block.
if ((status == 1)); then drain "$summary" || echo "$node could not be drained" >&2; fi

# For the health check and the textfile collector. After bad usage, the folder may hold an earlier run.
if [[ $out/run.json -nt $started ]]; then
  mkdir -p "$state"
  for file in run.json metrics.prom; do
    cp "$out/$file" "$state/$file.partial"
    mv "$state/$file.partial" "$state/$file"
  done
fi

if ((status == 0)) && [[ $(drain_reason) == clgate:* ]]; then
  scontrol update NodeName="$node" State=RESUME
fi
exit "$status"
