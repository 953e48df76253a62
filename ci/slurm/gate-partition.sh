#!/usr/bin/env bash
# gate-partition.sh PARTITION RESULTS [sbatch option...]
# Gates each node of the partition in a job of its own, and merges the results. Exits as `clgate fleet` does.
# RESULTS is a new folder. It and these scripts must be on a file system that the nodes share.
set -euo pipefail
trap 'exit 2' ERR INT TERM
source_folder=$(dirname "$(readlink -f "$0")")
# shellcheck source=ci/slurm/node.sh
source "$source_folder/node.sh"
if (($# < 2)); then
  echo "usage: gate-partition.sh PARTITION RESULTS [sbatch option...]" >&2
  exit 2
fi
partition=$1
results=$(realpath -m "$2")
shift 2
# How long busy nodes are waited for, in seconds.
patience=${CLGATE_WAIT:-14400}

mkdir -p "$(dirname "$results")"
mkdir "$results" "$results/runs" "$results/logs"
nodes() { sinfo --noheader --Node --partition "$partition" --format %N "$@" | sort -u; }
nodes >"$results/hosts"

job=clgate-$$-$(date +%s)
trap 'scancel --name "$job"' EXIT
gate=$source_folder/gate-node.sh
runs=$results/runs
# A node that is out of service would never start its job. It is reported as missing.
for each in $(nodes | comm -23 - <(nodes --states down,drain,fail)); do
  # An exclusive job gets only the memory that it asks for, and may see only the GPUs that it asks for.
  whole_node=(--nodelist "$each" --exclusive --mem 0)
  gpus=$(gres_gpus "$each")
  if ((gpus > 0)); then whole_node+=(--gres "gpu:$gpus"); fi
  # With a least time, a partition's shorter limit does not keep the job waiting.
  sbatch --quiet --job-name "$job" --partition "$partition" "${whole_node[@]}" --time 120 --time-min 30 --no-requeue \
    --chdir "$results" --output "logs/$each.log" "$@" --wrap "exec ${gate@Q} ${runs@Q}" ||
    echo "$each took no job" >&2
done

while ((SECONDS < patience)); do
  # A controller that does not answer is asked again.
  waiting=$(squeue --noheader --name "$job") && [[ -z $waiting ]] && break
  sleep 5
done

for mark in "$runs"/*.no-gpu; do
  if [[ -e $mark ]]; then sed -i "/^$(basename "$mark" .no-gpu)$/d" "$results/hosts"; fi
done

trap - ERR
"$clgate" fleet "$runs" --expect-hosts "$results/hosts" --max-age "$((patience + 3600))" --out "$results"
