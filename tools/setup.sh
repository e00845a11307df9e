# shellcheck shell=bash
# What tools/quickstart, tools/test, tools/lint and .ci/run share. Sourcing it enters the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export CMAKE_BUILD_PARALLEL_LEVEL=$jobs
# Only a default: a build folder made earlier keeps its own generator.
export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
# NVIDIA's installer does not put the toolkit on the PATH.
PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin

say() { printf '\n== %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }
has_gpu() { [[ $(nvidia-smi --list-gpus 2>/dev/null) == GPU* ]]; }
die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 2
}

packages_of() {
  awk -v groups=" $* " 'NF > 1 && index(groups, " " $1 " ") { for (i = 2; i <= NF; i++) print $i }' \
    tools/packages.txt
}

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status} ' "$1" 2>/dev/null) =~ (^| )installed ]]; }
is_offered() { [[ $(LC_ALL=C apt-cache policy "$1") =~ Candidate:\ [0-9] ]]; }

apt_get() {
  local root=()
  ((EUID == 0)) || root=(sudo)
  "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq \
    -o Acquire::Retries=3 -o DPkg::Lock::Timeout=300 "$@"
}

# install_packages GROUP...: installs what those groups of tools/packages.txt lack.
install_packages() {
  if ! have apt-get; then
    say "No apt here: going on with what is installed (tools/packages.txt lists the needs)"
    return
  fi
  local package required=() optional=()
  while read -r package; do
    if is_installed "${package%\?}"; then continue; fi
    if [[ $package == *\? ]]; then optional+=("${package%\?}"); else required+=("$package"); fi
  done < <(packages_of "$@")

  if ((EUID != 0)) && ! have sudo; then
    ((${#required[@]} == 0)) || die "as root, run: apt-get install ${required[*]} ${optional[*]}"
    return
  fi
  if ((${#required[@]} > 0)); then
    # One unreachable third-party source fails the update, and seldom matters to the install.
    apt_get update || say "apt-get update failed: trying the package lists at hand"
  fi
  for package in "${optional[@]}"; do
    if is_offered "$package"; then required+=("$package"); fi
  done
  ((${#required[@]} > 0)) || return 0
  say "Installing ${required[*]}"
  apt_get install -y --no-install-recommends "${required[@]}" >/dev/null ||
    die "could not install ${required[*]} (see docs/install.md)"
}

# Configures build/. CUDA takes minutes to compile, so it is built only where it can run.
configure() {
  local cuda=OFF
  if has_gpu; then
    cuda=AUTO
    have nvcc || say "This machine has a GPU but no CUDA toolkit: the CUDA cases are left out"
  fi
  cmake --preset default -DFLOPGATE_CUDA="${FLOPGATE_CUDA:-$cuda}" "$@"
}

# run_steps PREFIX NAME...: calls each function PREFIX+NAME, and fails at the end if any did, so
# that one run shows every fault. The failed steps' last lines come again at the end, where a long
# log is read first. Call it outside any condition: there, bash ignores `set -e`.
run_steps() {
  local prefix=$1 name start status log failed=() endings=()
  for name in "${@:2}"; do
    say "$name"
    start=$SECONDS
    log=$(mktemp)
    set +e
    (
      set -e
      "$prefix$name"
    ) 2>&1 | tee "$log"
    status=$?
    set -e
    if ((status != 0)); then
      failed+=("$name")
      endings+=("The end of $name:"$'\n'"$(tail -n 40 "$log")")
    fi
    rm "$log"
    say "$name: exit $status after $((SECONDS - start)) s"
  done
  ((${#failed[@]} == 0)) && return
  for log in "${endings[@]}"; do say "$log"; done
  say "FAILED: ${failed[*]}"
  return 1
}
