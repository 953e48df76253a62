# Example rules for a nightly gate. The node exporter's job is taken to be "node", on machines that all run clgate.
groups:
  - name: clgate
    rules:
      - alert: ClgateBlocked
        expr: clgate_verdict{verdict="blocked"} == 1
        labels: {severity: critical}
        annotations:
          summary: "clgate blocked the OpenCL driver on {{ $labels.instance }}"

      # A run that is under way has no verdict either.
      - alert: ClgateNoVerdict
        expr: clgate_verdict{verdict="none"} == 1
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: "clgate's latest run on {{ $labels.instance }} gave no verdict"

      - alert: ClgateStale
        expr: time() - clgate_run_start_timestamp_seconds > 36 * 3600
        labels: {severity: warning}
        annotations:
          summary: "clgate has not run on {{ $labels.instance }} for 36 hours"

      - alert: ClgateMissing
        expr: up{job="node"} == 1 unless on (instance) clgate_verdict
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} exports no verdict from clgate"
