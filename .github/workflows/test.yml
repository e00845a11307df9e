name: Build and test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    name: ${{ matrix.command }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { image: "ubuntu:24.04", command: .ci/run test baselines package }
          - { image: "debian:12", command: .ci/run sanitize aarch64 }
          - { image: "debian:12", command: tools/lint format shell tidy }
          - { image: "nvidia/cuda:13.0.0-devel-ubuntu24.04", command: .ci/run cuda portable }
    runs-on: ubuntu-24.04
    container: ${{ matrix.image }}
    timeout-minutes: 90
    steps:
      - name: Install git, without which the checkout is a bare archive
        run: |
          apt-get update -qq
          apt-get install -qq -y --no-install-recommends ca-certificates git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: ${{ matrix.command }}

  actionlint:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: docker://rhysd/actionlint:1.7.12
