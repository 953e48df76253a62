# shellcheck shell=bash disable=SC2034
# What the Slurm scripts share: the settings, and draining.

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

# Why the node is out of service, or "none".
drain_reason() { sinfo --all --noheader --Node --nodes "$node" --format %E | sed -n 1p; }

# Gives the last line of clgate's output as the reason. An administrator's own reason stays.
drain() {
  local verdict=${1##*$'\n'} reason
  reason=$(drain_reason) || return
  [[ $reason == none || $reason == clgate:* ]] || return 0
  scontrol update NodeName="$node" State=DRAIN Reason="clgate: ${verdict:0:300}"
}
