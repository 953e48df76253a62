#!/usr/bin/env bash
# gate-node.sh RESULTS
# Gates this node into RESULTS/<node>, and drains it if it is blocked. Exits as clgate does.
# A drained node takes no job, so run this on it directly: once approved, it is resumed if clgate drained it.
set -euo pipefail
# A job inherits its submitter's variables. They could hide cards, or choose drivers that the health check never sees.
unset "${!LD_@}" "${!OCL_ICD_@}" "${!OPENCL_@}" "${!CUDA_@}" "${!ROCR_@}" "${!GPU_@}" "${!HSA_@}" "${!AMD_@}" "${!ZE_@}" \
  "${!NEO@}" "${!POCL_@}" "${!RUSTICL_@}"
source_folder=$(dirname "$(readlink -f "$0")")
# shellcheck source=ci/slurm/node.sh
source "$source_folder/node.sh"

give_up() {
  echo "NO VERDICT: $1" >&2
  exit 2
}
trap 'give_up "gate-node.sh failed in line $LINENO"' ERR
(($# == 1)) || give_up "usage: gate-node.sh RESULTS"
out=$1/$node
mkdir -p "$1"

if ! needs_approval && ! "$clgate" devices &>/dev/null; then
  touch "$out.no-gpu"
  give_up "$node has no GPU and no OpenCL device"
fi
# The gate would disturb those jobs, and take a card that they hold for a broken one.
others=$(squeue --all --noheader --nodelist "$node" --states running,suspended --format %A | sed "/^${SLURM_JOB_ID:-none}$/d")
[[ -z $others ]] || give_up "$node is busy with the jobs ${others//$'\n'/, }"
gpus=$(gres_gpus "$node")
if [[ -v SLURM_JOB_ID ]] && ((${SLURM_GPUS_ON_NODE:-0} < gpus)); then
  give_up "the job has ${SLURM_GPUS_ON_NODE:-0} of the $gpus GPUs of $node"
fi

mkdir -p "$out"
started=$(mktemp -p "$out")
trap 'rm -f "$started"' EXIT
status=0
summary=$("$clgate" run --host-name "$node" --out "$out" "${run_options[@]}") || status=$?
echo "$summary"
verdict=$(last_line "$summary")
# The dynamic linker also exits with 1, where clgate lacks a library's version.
[[ $status == 2 || $status/$verdict == @(0/APPROVED|1/BLOCKED):* ]] || give_up "clgate ended with status $status"
# Even where that fails, the health check must learn of the block.
if ((status == 1)); then drain "$verdict" || echo "$node could not be drained" >&2; fi

# For the health check and the textfile collector. After bad usage, the folder may hold an earlier run.
if [[ $out/run.json -nt $started ]]; then
  mkdir -p "$state"
  for file in run.json metrics.prom; do
    cp "$out/$file" "$state/$file.partial"
    mv "$state/$file.partial" "$state/$file"
  done
fi

if ((status == 0)); then resume_from "" || echo "$node could not be resumed" >&2; fi
exit "$status"
