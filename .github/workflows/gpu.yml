name: GPU gate

# Only people with write access can cause these events, so no fork's code reaches the runner. The
# result of a push shows on its branch's pull request.
on:
  push:
    branches: ["**"]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: gpu-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gpu:
    # Without a runner, the job would wait for a day and then fail.
    if: vars.FLOPGATE_GPU_RUNNER != ''
    runs-on: [self-hosted, "${{ vars.FLOPGATE_GPU_RUNNER }}"]
    timeout-minutes: 120
    env:
      FLOPGATE_CUDA: "ON"
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Fail if there is no GPU, whose tests would only be skipped
        run: nvidia-smi --list-gpus
      - run: tools/test
      - uses: ./.github/actions/gate
        with:
          name: gpu
          command: check
          flopgate: build/bin/flopgate
          base: origin/${{ github.event.repository.default_branch }}
          arguments: --filter=/cuda/
