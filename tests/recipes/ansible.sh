# shellcheck shell=bash disable=SC2154
# Part of ci/rehearse.sh: a rollout over four local hosts, in batches of one, two and one.

site=$work/ansible
mkdir -p "$site"
export ANSIBLE_HOME=$site/home ANSIBLE_REMOTE_TMP=$site/tmp ANSIBLE_ASYNC_DIR=$site/async ANSIBLE_PIPELINING=1 LC_ALL=C.UTF-8

for host in a1 a2 a3 a4; do
  add_node "$host"
  echo "$host ansible_connection=local ansible_python_interpreter=/usr/bin/python3" >>"$site/inventory"
  echo "$host" >>"$site/hosts"
done
cat >"$site/upgrade.yml" <<'EOF'
- ansible.builtin.shell: echo {{ bad_driver if inventory_hostname == unlucky else good_driver }} >{{ home }}/faults
EOF
cat >"$site/rollback.yml" <<'EOF'
- ansible.builtin.shell: echo driver_version=1.0 >{{ home }}/faults
EOF
for step in drain resume; do
  echo "- ansible.builtin.shell: echo $step >{{ home }}/jobs" >"$site/$step.yml"
done
cat >"$site/variables.yml" <<EOF
home: "$work/{{ inventory_hostname }}"
good_driver: $good_driver
bad_driver: $bad_driver
clgate_rollout: two
clgate_expect_driver: "2.*"
clgate_upgrade_tasks: $site/upgrade.yml
clgate_rollback_tasks: $site/rollback.yml
clgate_drain_tasks: $site/drain.yml
clgate_resume_tasks: $site/resume.yml
clgate_batches: [1, 2]
clgate_options: [$(printf '"%s", ' "${narrow_run[@]}")]
clgate_program: "{{ home }}/clgate"
clgate_state: "{{ home }}/state"
clgate_results: $site/results
clgate_gather_facts: false
EOF

roll_out() {
  attempt ansible-playbook -i "$site/inventory" -e "@$site/variables.yml" -e "unlucky=$1" "${@:2}" ci/ansible/rollout.yml
}
versions() { cut -d = -f 2 "$work"/a?/faults | paste -s -d ' '; }
touched() { (cd "$work" && echo a?/state); }
merge() { attempt "$clgate" fleet "$site/results/two" --expect-hosts "$site/hosts"; }

roll_out nobody -e clgate_program=/nonexistent/clgate
expect "without clgate, no driver is touched" "$status $(versions)" "2 1.0 1.0 1.0 1.0"

roll_out a1
expect "a blocked canary fails the rollout" "$status $(<"$work/output")" '2 *"rollback": "APPROVED*"upgrade": "BLOCKED: wrong result*'
expect "it is rolled back, and no other host is touched" "$(versions), $(touched)" "1.0 1.0 1.0 1.0, a1/state"

roll_out a3
expect "a block in a later batch stops the rollout" "$status $(<"$work/output")" "2 *The rollout stops because of a3*"
expect "that host is rolled back, and the last is not touched" "$(versions), $(touched)" \
  "2.0 2.0 1.0 1.0, a1/state a2/state a3/state"
expect "only approved hosts get their jobs back" "$(cat "$work"/a?/jobs | paste -s -d ' ')" "resume resume drain"
merge
expect "the fetched runs say so" "$status $(tail -n 1 "$work/output")" "1 BLOCKED: 1 of 4 machines blocked (a3): *1 missing (a4)*"

roll_out nobody
expect "a good driver reaches every host" "$status $(versions)" "0 2.0 2.0 2.0 2.0"
merge
expect "and is approved" "$status $(tail -n 1 "$work/output")" "0 APPROVED: 4 of 4 machines approved; smoke tier*"
