# promtool test rules alerts_test.yml
rule_files: [alerts.yml]
evaluation_interval: 5m
tests:
  - interval: 5m
    input_series:
      - {series: 'up{job="node", instance="good"}', values: 1+0x450}
      - {series: 'clgate_verdict{instance="good", verdict="approved"}', values: 1+0x450}
      - {series: 'clgate_verdict{instance="good", verdict="blocked"}', values: 0+0x450}
      - {series: 'clgate_verdict{instance="good", verdict="none"}', values: 1+0x3 0+0x446}
      - {series: 'clgate_run_start_timestamp_seconds{instance="good"}', values: 0+0x287 86400+0x162}
      - {series: 'clgate_verdict{instance="bad", verdict="blocked"}', values: 1+0x450}
      - {series: 'clgate_verdict{instance="killed", verdict="none"}', values: 1+0x450}
      - {series: 'clgate_run_start_timestamp_seconds{instance="forgotten"}', values: 0+0x450}
      - {series: 'up{job="node", instance="silent"}', values: 1+0x450}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="ClgateBlocked", instance="bad"}', value: 1}
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 37h
        exp_samples:
          - {labels: '{alertname="ClgateBlocked", instance="bad"}', value: 1}
          - {labels: '{alertname="ClgateNoVerdict", instance="killed"}', value: 1}
          - {labels: '{alertname="ClgateStale", instance="forgotten"}', value: 1}
          - {labels: '{alertname="ClgateMissing", instance="silent"}', value: 1}
