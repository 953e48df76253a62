# Required.
clgate_rollout: nvidia-590                            # a new name for each rollout: it names the baseline
clgate_expect_driver: "590.*"                         # so that an upgrade that did not take is not approved
clgate_upgrade_tasks: /etc/ansible/driver/upgrade.yml # your own task files, by absolute path, with any reboot
clgate_rollback_tasks: /etc/ansible/driver/rollback.yml

# Optional.
clgate_hosts: gpu                                     # default: all; the first host is the canary
clgate_batches: [1, "10%", "25%"]                     # the last size repeats
clgate_options: [--expect-device, "*H100*:8"]         # for every `clgate run`
clgate_drain_tasks: /etc/ansible/driver/drain.yml     # before the first run: waits until no job uses the cards
clgate_resume_tasks: /etc/ansible/driver/resume.yml   # after an approval; a host that was rolled back stays drained
clgate_timeout: 7200                                  # seconds for each run
clgate_environment: {}
clgate_program: clgate
clgate_state: /var/lib/clgate                         # on each host
clgate_results: /srv/clgate                           # on the controller; default: results/ beside the playbook
clgate_gather_facts: true
