name: Nightly history

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: nightly

jobs:
  measure:
    runs-on: ${{ vars.FLOPGATE_GPU_RUNNER || 'ubuntu-24.04' }}
    timeout-minutes: 120
    outputs:
      measured: ${{ steps.record.outcome == 'success' }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: .github/build.sh
      - id: record
        name: Measure
        run: |
          build/bin/flopgate record --baselines "$RUNNER_TEMP/baselines" \
            --save "build/run/$(date -u +%Y-%m-%dT%H%M%S)-${GITHUB_SHA:0:12}.json"
      - uses: actions/upload-artifact@v6
        with:
          name: run
          path: build/run
      - name: Look for changes
        run: |
          cp -r build/run build/history
          if git rev-parse --quiet --verify origin/history; then
            git archive origin/history | tar -x -C build/history
          fi
          build/bin/flopgate history build/history -o build/history.html
          build/bin/flopgate history build/history --format markdown --fail-within 5 \
            >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: trends
          path: build/history.html

  # The only job that can write runs none of the project's code.
  append:
    needs: measure
    if: ${{ !cancelled() && needs.measure.outputs.measured == 'true' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/download-artifact@v7
        with:
          name: run
          path: ${{ runner.temp }}/run
      - name: Append to the history branch
        run: |
          git switch history || git switch --orphan history
          cp "$RUNNER_TEMP"/run/*.json .
          git add -- ./*.json
          git -c user.name='github-actions[bot]' \
            -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --message "Add the run of ${GITHUB_SHA:0:12}"
          git push origin history
