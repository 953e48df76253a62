#!/usr/bin/env bash
# rehearse.sh [slurm] [ansible]
# Runs those recipes for real on this machine, with several nodes and a bad driver on one, and checks the outcome.
# Needs root and what ci/test.sh built. It installs Debian's Slurm and Ansible, so use a machine that is no cluster's.
set -euo pipefail
cd "$(dirname "$0")/.."
source ci/machine.sh

if [[ ${1:-} != --inside ]]; then
  install_packages slurmctld slurmd slurm-client munge ansible-core iproute2
  # In namespaces of their own, the daemons see only loopback and end with this script.
  as_root env CLGATE_TEST_DRIVER="${CLGATE_TEST_DRIVER:-libpocl.so.2}" \
    unshare --net --pid --mount-proc --fork --kill-child ci/rehearse.sh --inside "$@"
  exit
fi
shift
(($# > 0)) || set -- slurm ansible

project=$PWD
clgate=$project/build/bin/clgate
work=$(mktemp -d)
chmod 755 "$work"
trap 'if (($? == 0)); then rm -rf "$work"; else echo "FAILED; the logs are in $work"; fi' EXIT
ip link set lo up
# With 127.0.0.1 alone, getaddrinfo takes the machine to have no IPv4.
ip address add 127.0.0.2/8 dev lo

# Each node has a clgate of its own, which sees only that node's driver.
add_node() {
  mkdir -p "$work/$1/vendors"
  echo "$work/$1/driver.so" >"$work/$1/vendors/driver.icd"
  cat >"$work/$1/clgate" <<EOF
#!/bin/sh
unset OCL_ICD_FILENAMES
export CLGATE_SYSTEM_ROOT=$work/$1
export OCL_ICD_VENDORS=$work/$1/vendors/ XDG_CACHE_HOME=$work/$1/cache CLGATE_REAL_DRIVER=${CLGATE_TEST_DRIVER@Q}
CLGATE_FAULT=\$(cat $work/$1/faults) exec ${clgate@Q} "\$@"
EOF
  chmod +x "$work/$1/clgate"
  install_driver "$1" driver_version=1.0
}

install_driver() {
  install "$project/build/tests/libfaulty_driver.so" "$work/$1/driver.so"
  echo "$2" >"$work/$1/faults"
}

# expect WHAT TEXT GLOB
expect() {
  # shellcheck disable=SC2053
  if [[ $2 == $3 ]]; then
    echo "ok: $1"
  else
    printf 'wrong: %s\n  expected: %s\n  got: %s\n' "$1" "$3" "$2"
    exit 1
  fi
}

# The exit status of a command whose output is shown, and kept in $work/output.
attempt() {
  status=0
  "$@" 2>&1 </dev/null | tee "$work/output" || status=$?
}

narrow_run=(--tier smoke --filter kernel/index3d/fp32/source --jobs 1 --case-timeout 300)
good_driver=driver_version=2.0
bad_driver=driver_version=2.0,wrong_value
for recipe; do
  case $recipe in
    slurm) source tests/recipes/slurm.sh ;;
    ansible) source tests/recipes/ansible.sh ;;
    *) expect "the recipe's name" "$recipe" "@(slurm|ansible)" ;;
  esac
done
echo "Rehearsed: $*"
