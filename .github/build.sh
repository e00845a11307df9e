#!/usr/bin/env bash
# Builds build/bin/flopgate and flopgate-bench for the workflows that measure; with CUDA on a GPU.
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../tools/setup.sh"

install_packages build
configure -DFLOPGATE_TESTS=OFF
cmake --build build --target flopgate flopgate-bench
