name: Performance gate

on: pull_request

permissions:
  contents: read

concurrency:
  group: gate-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - id: build
        run: .github/build.sh
      # Hosted runners come in several CPU models, and not every one has a baseline.
      - name: Against the committed baselines
        uses: ./.github/actions/gate
        with:
          name: check
          command: check
          flopgate: build/bin/flopgate
          arguments: --only-recorded
      - name: Against the merge base
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        uses: ./.github/actions/gate
        with:
          name: ab
          flopgate: build/bin/flopgate

  # The only job that can write builds and measures nothing, and does not run for a fork.
  comment:
    needs: gate
    if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          sparse-checkout: .github/actions
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          path: reports
      - name: Update the comments
        env:
          GITHUB_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
        run: |
          for name in check ab; do
            report=reports/$name/verdict.md
            if [ ! -f "$report" ]; then
              report=missing.md
              echo "### flopgate $name did not run" >"$report"
            fi
            .github/actions/gate/comment.sh "$name" "$report"
          done
