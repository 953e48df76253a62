# Copy to .github/workflows/. The runner has clgate installed, and may write in the baseline's folder.
name: OpenCL driver gate

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      accept:
        description: Make this run the baseline
        type: boolean
        default: false

permissions: {}
concurrency: clgate

jobs:
  gate:
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 240
    env:
      EXPECTED_GPUS: "*H100*:1"
      # On the runner's disk: a cache is evicted without notice, and the gate would forget what used to pass.
      BASELINE: /var/lib/clgate/approved
      OUT: clgate-${{ github.run_id }}-${{ github.run_attempt }}
    defaults:
      run:
        shell: bash
    steps:
      - name: Run the gate
        working-directory: ${{ runner.temp }}
        # Before the job's own limit, so that the reports are still published.
        timeout-minutes: 230
        # The run that is to be accepted may well differ from the last baseline.
        continue-on-error: ${{ inputs.accept == true }}
        run: |
          options=(--tier nightly --device gpu --expect-device "$EXPECTED_GPUS" --out "$OUT")
          if [[ -e $BASELINE ]]; then options+=(--baseline "$BASELINE"); fi
          clgate run "${options[@]}"

      - name: Accept the run
        if: inputs.accept
        working-directory: ${{ runner.temp }}
        run: |
          clgate compare "$OUT" "$OUT" --expect-device "$EXPECTED_GPUS"
          clgate accept "$OUT" --out "$BASELINE"

      - name: Show the summary
        if: always()
        run: cat "$RUNNER_TEMP/$OUT/summary.md" >>"$GITHUB_STEP_SUMMARY"

      - name: Publish the reports
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: ${{ env.OUT }}
          path: ${{ runner.temp }}/${{ env.OUT }}
          # .private.log holds the source lines and build options of your own kernels.
          include-hidden-files: false
          if-no-files-found: error
