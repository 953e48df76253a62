# Include from .gitlab-ci.yml, and add a nightly schedule. The runner has clgate installed, and may write in the
# baseline's folder; under the Docker executor, that folder is one of the runner's volumes, and it has gpus = "all".
# Give the runner limit = 1, as a resource group keeps out only this project's other gates.
# To make a run the baseline, start a pipeline by hand with CLGATE_ACCEPT set to "true".
clgate:
  tags: [gpu]
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" || $CI_PIPELINE_SOURCE == "web"
  resource_group: clgate
  timeout: 4h
  variables:
    GIT_STRATEGY: none
    # A job that meets its own timeout uploads no artifacts.
    RUNNER_SCRIPT_TIMEOUT: 230m
    EXPECTED_GPUS: "*H100*:1"
    # On the runner's disk: a cache is evicted without notice, and the gate would forget what used to pass.
    BASELINE: /var/lib/clgate/approved
  script:
    - rm -rf clgate-run
    - set -- --tier nightly --device gpu --expect-device "$EXPECTED_GPUS" --out clgate-run
    - if [ -e "$BASELINE" ]; then set -- "$@" --baseline "$BASELINE"; fi
    # The run that is to be accepted may well differ from the last baseline.
    - status=0; clgate run "$@" || status=$?
    - if [ "$CLGATE_ACCEPT" != true ]; then exit "$status"; fi
    - clgate compare clgate-run clgate-run --expect-device "$EXPECTED_GPUS"
    - clgate accept clgate-run --out "$BASELINE"
  artifacts:
    when: always
    expire_in: 90 days
    paths: [clgate-run/]
    # It holds the source lines and build options of your own kernels.
    exclude: [clgate-run/.private.log]
    reports:
      junit: clgate-run/junit.xml
