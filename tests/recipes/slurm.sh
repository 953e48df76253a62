# shellcheck shell=bash disable=SC2154
# Part of ci/rehearse.sh: a Slurm cluster of three nodes, of which n2 gets a bad driver.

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
NodeName=n[1-3] NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=[17001-17003] CPUs=1
PartitionName=gpu Nodes=n[1-3] Default=YES
EOF
cat >"$CLGATE_SETTINGS" <<EOF
clgate=$work/\$node/clgate
[[ -e \$clgate ]] || clgate=${clgate@Q}
run_options=(${narrow_run[*]} --baseline $cluster/approved --expect-driver '2.*')
state=$work/\$node/state
EOF
# slurmd gives its health check an empty environment, and this cluster's files are not in /etc.
cat >"$cluster/health-check" <<EOF
#!/bin/sh
export SLURM_CONF=$SLURM_CONF CLGATE_SETTINGS=$CLGATE_SETTINGS
"$project/ci/slurm/health-check.sh" && touch $work/\$SLURMD_NODENAME/checked
EOF
chmod +x "$cluster/health-check"

states() { sinfo --noheader --Node --format %N=%T | paste -s -d ' '; }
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
for node in n1 n2 n3; do
  add_node "$node"
  slurmd -D -N "$node" &>"$cluster/$node.log" &
  daemons+=($!)
done
expect_states "the cluster is up" "n1=idle n2=idle n3=idle"

"$work/n1/clgate" run "${narrow_run[@]}" --out "$cluster/before"
"$clgate" accept "$cluster/before" --out "$cluster/approved"
install_driver n1 "$good_driver"
install_driver n2 "$bad_driver"
install_driver n3 "$good_driver"

attempt ci/slurm/gate-partition.sh gpu "$cluster/it's the first"
expect "the partition is blocked" "$status $(tail -n 1 "$work/output")" "1 BLOCKED: 1 of 3 machines blocked (n2): *"
expect_states "only the bad node is drained" "n1=idle n2=drained n3=idle"
expect "with the reason" "$(reason_of n2)" "clgate: BLOCKED: regressed: *wrong values*"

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
for node in n1 n2 n3; do
  await test -e "$work/$node/checked"
  expect "slurmd ran the health check on $node" "$(ls "$work/$node")" "*checked*"
done
expect_states "it drains a node whose driver changed" "n1=idle n2=drained n3=drained"
expect "with the reason" "$(reason_of n3)" "clgate: NO VERDICT: the installed driver has changed*"
expect "and keeps an administrator's" "$(reason_of n2)" "new fan"

attempt ci/slurm/gate-partition.sh gpu "$cluster/third"
expect "drained nodes are no approval" "$status $(tail -n 1 "$work/output")" "2 NO VERDICT: 2 missing (n2, n3); 1 of 3*"

kill "${daemons[@]}"
wait
