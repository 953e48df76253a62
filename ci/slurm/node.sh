# shellcheck shell=bash disable=SC2034
# What the Slurm scripts share: the settings, what a node has, and draining.

# slurmd gives its health check no PATH.
export PATH
node=${SLURMD_NODENAME:-$(hostname -s)}
clgate=clgate
run_options=()
state=/var/lib/clgate
max_age=8d
settings=${CLGATE_SETTINGS:-/etc/default/clgate}
if [[ -e $settings ]]; then
  # shellcheck source=ci/slurm/settings.example
  source "$settings"
fi

# node_field NODE FORMAT. A node has a line for each of its partitions.
node_field() { sinfo --all --noheader --Node --nodes "$1" --format "$2" | sed -n 1p; }

# Why the node is out of service, or "none".
drain_reason() { node_field "$node" %E; }

# How many GPUs Slurm has for that node, from a list such as gpu:h100:4(S:0,2),gpu:a100:2,mps:400.
gres_gpus() {
  node_field "$1" %G | sed 's/([^)]*)//g' | tr , '\n' | awk -F : '$1 == "gpu" { sum += $NF } END { print sum + 0 }'
}

# AMD's and Intel's display controllers may be part of the processor, so of those only cards without a display count.
has_card_on_bus() {
  local device kind
  for device in "${CLGATE_SYSTEM_ROOT:-}"/sys/bus/pci/devices/*; do
    kind=$(cat "$device/vendor" "$device/class" 2>/dev/null | tr -d '\n')/$(basename "$(readlink "$device/driver")")
    case $kind in
      */vfio-pci | *0x0300*/amdgpu | *0x0300*/i915 | *0x0300*/xe) ;;
      0x10de0x03* | */amdgpu | */i915 | */xe) [[ $device == *:00:02.0 && $kind == 0x8086* ]] || return 0 ;;
    esac
  done
  return 1
}

# Whether the node needs an approval. Its GRES and its latest run still say so once its cards have vanished.
needs_approval() { [[ -e $state/run.json ]] || has_card_on_bus || (($(gres_gpus "$node") > 0)); }

last_line() { echo "${1##*$'\n'}"; }

# An administrator's own reason stays.
drain() {
  local reason
  reason=$(drain_reason) || return
  [[ $reason == none || $reason == clgate:* ]] || return 0
  scontrol update NodeName="$node" State=DRAIN Reason="clgate: ${1:0:300}"
}

# resume_from PREFIX: only where clgate drained the node, for a reason that starts so.
resume_from() {
  if [[ $(drain_reason) == "clgate: $1"* ]]; then scontrol update NodeName="$node" State=RESUME; fi
}
