# A rolling driver upgrade: one canary, then batches. It stops after the first batch in which a host is not approved.
#
#   ansible-playbook -i inventory rollout.yml -e @my-rollout.yml
#
# rollout.example.yml lists the variables.
- name: Roll out an OpenCL driver
  hosts: "{{ clgate_hosts | default('all') }}"
  serial: "{{ clgate_batches | default([1, '10%', '25%']) }}"
  gather_facts: "{{ clgate_gather_facts | default(true) }}"
  vars:
    program: "{{ clgate_program | default('clgate') }}"
    folder: "{{ clgate_state | default('/var/lib/clgate') }}/rollouts/{{ clgate_rollout }}"
    results: "{{ clgate_results | default(playbook_dir + '/results') }}/{{ clgate_rollout }}/{{ inventory_hostname }}"
    run: "{{ [program, 'run', '--host-name', inventory_hostname] + clgate_options | default([]) }}"
    # A gate is polled, as a silent connection may be dropped, and a driver may hang in the kernel.
    limit: "{{ clgate_timeout | default(7200) }}"
  environment: "{{ clgate_environment | default({}) }}"

  tasks:
    - name: Check the variables before anything changes
      ansible.builtin.assert:
        that:
          - clgate_rollout is string and clgate_rollout is match('\w[\w.-]*$')
          - clgate_expect_driver is string
          - clgate_upgrade_tasks is file
          - clgate_rollback_tasks is file
          - clgate_drain_tasks is undefined or clgate_drain_tasks is file
          - clgate_resume_tasks is undefined or clgate_resume_tasks is file
        quiet: true

    - name: Forget the result of an earlier attempt
      ansible.builtin.file:
        path: "{{ results }}"
        state: absent
      delegate_to: localhost
      become: false

    - name: Take the host's jobs away, as a busy card would spoil both runs
      ansible.builtin.include_tasks: "{{ clgate_drain_tasks }}"
      when: clgate_drain_tasks is defined

    # A second attempt keeps the first one's baseline, as the host may be on the new driver by now.
    - name: Run the gate on today's driver
      ansible.builtin.command:
        argv: "{{ run + ['--out', folder + '/before'] }}"
        creates: "{{ folder }}/baseline/run.json"
      async: "{{ limit }}"
      poll: 5
      register: before
      failed_when: before.rc | default(2) not in [0, 1]

    - name: Accept that run as the baseline
      ansible.builtin.command:
        argv: ["{{ program }}", accept, "{{ folder }}/before", --out, "{{ folder }}/baseline"]
        creates: "{{ folder }}/baseline/run.json"

    - name: Upgrade and gate
      block:
        - name: Upgrade the driver
          ansible.builtin.include_tasks: "{{ clgate_upgrade_tasks }}"

        - name: Run the gate on the new driver
          ansible.builtin.command:
            argv: "{{ run + ['--baseline', folder + '/baseline', '--expect-driver', clgate_expect_driver,
                             '--out', folder + '/after'] }}"
          async: "{{ limit }}"
          poll: 5
          register: after
          failed_when: false

        # With bad usage, clgate writes no report and names none.
        - name: Fetch the run and its report
          ansible.builtin.fetch:
            src: "{{ folder }}/after/{{ item }}"
            dest: "{{ results }}/"
            flat: true
          loop: [run.json, report.html, summary.md]
          when: "'report.html' in after.stdout | default('')"

        - name: Go on only with an approval
          ansible.builtin.fail:
            msg: "{{ after.stdout_lines | default([]) | last | default(after.stderr | default(after.msg, true)) }}"
          when: after.rc | default(2) != 0

      rescue:
        - name: Keep the reason
          ansible.builtin.set_fact:
            reason: "{{ ansible_failed_result.msg | default('the upgrade failed') }}"

        - name: Roll the driver back
          ansible.builtin.include_tasks: "{{ clgate_rollback_tasks }}"

        - name: Run the gate on the restored driver
          ansible.builtin.command:
            argv: "{{ run + ['--baseline', folder + '/baseline', '--out', folder + '/restored'] }}"
          async: "{{ limit }}"
          poll: 5
          register: restored
          failed_when: false

        - name: Fail this host
          ansible.builtin.fail:
            msg:
              upgrade: "{{ reason }}"
              rollback: "{{ restored.stdout_lines | default([]) | last | default('the gate did not run') }}"

    - name: Give an approved host its jobs back
      ansible.builtin.include_tasks: "{{ clgate_resume_tasks }}"
      when: clgate_resume_tasks is defined

    # Ansible stops once a whole batch has failed. any_errors_fatal and max_fail_percentage would also stop it, but
    # could leave another host upgraded and ungated, or half rolled back.
    - name: Stop the rollout if any host failed or became unreachable
      ansible.builtin.fail:
        msg: "The rollout stops because of {{ lost | join(', ') }}"
      vars:
        lost: "{{ ansible_play_hosts_all | difference(ansible_play_hosts) }}"
      when: lost | length > 0
      run_once: true
