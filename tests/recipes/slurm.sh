# shellcheck shell=bash disable=SC2154
# Part of ci/rehearse.sh: a Slurm cluster of three nodes with two GPUs each, of which n2 gets a bad driver, and one
# node without a GPU or a driver.

cluster=$work/slurm
mkdir -p "$cluster/state"
export SLURM_CONF=$cluster/slurm.conf CLGATE_SETTINGS=$cluster/settings

cat >"$SLURM_CONF" <<EOF
ClusterName=rehearsal
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$cluster/munge.socket
StateSaveLocation=$cluster/state
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/%n.pid
SlurmdSpoolDir=$cluster/%n.spool
ProctrackType=proctrack/linuxproc
SlurmdParameters=config_overrides
MessageTimeout=60
MailProg=/bin/true
GresTypes=gpu
SelectType=select/cons_tres
NodeName=n[1-3] NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=[17001-17003] CPUs=1 Gres=gpu:2
NodeName=plain NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=17004 CPUs=1
PartitionName=gpu Nodes=n[1-3],plain Default=YES MaxTime=60
EOF
# Slurm wants a device file for each GPU.
printf 'NodeName=n[1-3] Name=gpu File=%s\n' /dev/null /dev/zero >"$cluster/gres.conf"
cat >"$CLGATE_SETTINGS" <<EOF
clgate=$work/\$node/clgate
[[ -e \$clgate ]] || clgate=${clgate@Q}
run_options=(${narrow_run[*]} --baseline $cluster/approved --expect-driver '2.*')
state=$work/\$node/state
export CLGATE_SYSTEM_ROOT=$work/\$node
EOF
# slurmd gives its health check an empty environment, and this cluster's files are not in /etc.
cat >"$cluster/health-check" <<EOF
#!/bin/sh
export SLURM_CONF=$SLURM_CONF CLGATE_SETTINGS=$CLGATE_SETTINGS
"$project/ci/slurm/health-check.sh" && touch $work/\$SLURMD_NODENAME/checked
EOF
chmod +x "$cluster/health-check"

states() { sinfo --noheader --Node --nodes "n[1-3]" --format %N=%T | paste -s -d ' '; }
reason_of() { sinfo --noheader --Node --nodes "$1" --format %E; }
await() {
  local deadline=$((SECONDS + 180))
  until "$@" || ((SECONDS > deadline)); do sleep 1; done
}
has_states() { [[ $(states) == "$1" ]]; }
expect_states() {
  await has_states "$2"
  expect "$1" "$(states)" "$2"
}

mungekey --create --keyfile "$cluster/munge.key"
munged --foreground --key-file "$cluster/munge.key" --socket "$cluster/munge.socket" \
  --pid-file "$cluster/munge.pid" --seed-file "$cluster/munge.seed" &>"$cluster/munged.log" &
daemons=($!)
await test -S "$cluster/munge.socket"
slurmctld -D &>"$cluster/slurmctld.log" &
daemons+=($!)
for node in n1 n2 n3 plain; do
  add_node "$node"
  slurmd -D -N "$node" &>"$cluster/$node.log" &
  daemons+=($!)
done
rm "$work/plain/vendors/driver.icd"
expect_states "the cluster is up" "n1=idle n2=idle n3=idle"

"$work/n1/clgate" run "${narrow_run[@]}" --out "$cluster/before"
"$clgate" accept "$cluster/before" --out "$cluster/approved"
install_driver n1 "$good_driver"
install_driver n2 "$bad_driver"
install_driver n3 "$good_driver"

attempt ci/slurm/gate-partition.sh gpu "$cluster/it's the first"
expect "the partition is blocked" "$status $(tail -n 1 "$work/output")" "1 BLOCKED: 1 of 3 machines blocked (n2): *"
expect_states "only the bad node is drained" "n1=idle n2=drained n3=idle"
expect "with the reason" "$(reason_of n2)" "clgate: BLOCKED: wrong result: *wrong values*"

busy=$(sbatch --parsable --nodelist n1 --output /dev/null --wrap "sleep 600")
await has_states "n1=allocated n2=drained n3=idle"
attempt env SLURMD_NODENAME=n1 ci/slurm/gate-node.sh "$cluster/busy"
expect "a busy node is not gated" "$status $(<"$work/output")" "2 NO VERDICT: n1 is busy with the jobs $busy"
scancel "$busy"

install_driver n2 "$good_driver"
attempt env SLURMD_NODENAME=n2 ci/slurm/gate-node.sh "$cluster/second"
expect "the mended node is approved" "$status" 0
expect_states "and resumed" "n1=idle n2=idle n3=idle"

# Behind the gate's back, n3 gets another driver, and so does n2, which an administrator has drained.
scontrol update NodeName=n2 State=DRAIN Reason="new fan"
install_driver n2 driver_version=3.0
install_driver n3 driver_version=3.0
printf '%s\n' "HealthCheckProgram=$cluster/health-check" HealthCheckInterval=30 >>"$SLURM_CONF"
scontrol reconfigure
for node in n1 n2 n3 plain; do
  await test -e "$work/$node/checked"
  expect "slurmd ran the health check on $node" "$(ls "$work/$node")" "*checked*"
done
expect_states "it drains a node whose driver changed" "n1=idle n2=drained n3=drained"
expect "with the reason" "$(reason_of n3)" "clgate: NO VERDICT: the installed driver has changed*"
expect "and keeps an administrator's" "$(reason_of n2)" "new fan"
expect "the node without a GPU stays in service" "$(reason_of plain)" none

attempt ci/slurm/gate-partition.sh gpu "$cluster/third"
expect "drained nodes are no approval" "$status $(tail -n 1 "$work/output")" "2 NO VERDICT: 2 missing (n2, n3); 1 of 3*"

kill "${daemons[@]}"
wait
