#!/usr/bin/env bash
# install.sh libraries: installs what flopgate needs, and gives the cache key of its program.
# install.sh program: builds it from the action's own sources, unless the cache restored it.
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../../../tools/setup.sh"

program=$RUNNER_TEMP/flopgate-program/flopgate
if [[ $1 == libraries ]]; then
  install_packages build
  sum=$(find CMakeLists.txt cmake common controls third_party tools /etc/os-release -xtype f -print0 |
    LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum)
  echo "key=flopgate-$(uname -m)-${sum%% *}" >>"$GITHUB_OUTPUT"
elif [[ ! -x $program ]]; then
  build=$RUNNER_TEMP/flopgate-build
  cmake -S . -B "$build" -DFLOPGATE_CUDA=OFF -DFLOPGATE_TESTS=OFF --log-level=NOTICE
  cmake --build "$build" --target flopgate
  install -D "$build/bin/flopgate" "$program"
fi
