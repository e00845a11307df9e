#!/usr/bin/env bash
# Uses flopgate as a user would, outside the checkout.
#   tests/package/check.sh BUILD_DIR CHECK...    checks: installed deb tarball fetched cuda
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../../tools/setup.sh"
(($# >= 2)) || die "usage: $0 BUILD_DIR CHECK..."

checkout=$PWD
build=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# A space in the path finds unquoted variables in the package's CMake files.
mkdir "$scratch/my work"
cd "$scratch/my work"

# This checks that things run, not how fast the machine is at the moment.
one_shape=m:4/n:128/k:128
loose=900%

# prints TEXT COMMAND...: the command must succeed, and print the text.
prints() {
  local output
  output=$("${@:2}" 2>&1) || die "'${*:2}' failed: $output"
  [[ $output == *"$1"* ]] || die "'${*:2}' did not print '$1': $output"
}

# main_job PREFIX: verify and time, report, record and check, with the programs found there.
main_job() (
  PATH=$1/bin:$PATH
  cd "$(mktemp -d -p "$PWD")"
  prints flopgate flopgate --version
  prints Examples flopgate --help
  prints Backends flopgate doctor
  prints /auto/ flopgate-bench --benchmark_filter=$one_shape --benchmark_out=run.json
  prints auto flopgate report run.json
  prints Recorded flopgate record --filter $one_shape
  prints PASS flopgate check --filter $one_shape --threshold $loose
)

# build_example PREFIX NAME [CMAKE_ARGUMENT...]: builds a copy of an installed example.
build_example() {
  cp -r "$1/share/doc/flopgate/examples/$2" "$2"
  cmake -S "$2" -B "$2/build" -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH="$1" \
    --log-level=NOTICE "${@:3}"
  cmake --build "$2/build"
}

# gate_example FOLDER: its CTest gate fails with no baseline, and passes with one.
gate_example() {
  echo "{\"threshold\": \"$loose\"}" >"$1/flopgate.json"
  if ctest --test-dir "$1/build" --no-tests=ignore >/dev/null 2>&1; then
    die "the gate passed with no baseline"
  fi
  prints Recorded cmake --build "$1/build" --target my-gate-record
  prints "100% tests passed" ctest --test-dir "$1/build" --output-on-failure
}

check_installed() {
  cmake --install "$build" --prefix "$PWD/first" >/dev/null
  mv first prefix
  main_job "$PWD/prefix"
  build_example "$PWD/prefix" kernels \
    -DCMAKE_DISABLE_FIND_PACKAGE_benchmark=ON -DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON --no-warn-unused-cli
  prints "58 64 139 154" kernels/build/multiply

  build_example "$PWD/prefix" cpu
  prints gemm/cpu/openblas/f32/ttt/$one_shape cpu/build/my-bench --benchmark_filter=$one_shape
  gate_example cpu
  sed -i 's/g.beta \* c\[j\]/0/' cpu/my_gemm.cpp
  cmake --build cpu/build
  if ctest --test-dir cpu/build --output-on-failure >wrong.log 2>&1; then
    die "the gate passed a kernel that ignores beta"
  fi
  prints "Is beta ignored?" tr -s ' \n' ' ' <wrong.log
}

check_deb() {
  cpack --config "$build/CPackConfig.cmake" -G DEB -B packages
  prints libbenchmark dpkg-deb --field packages/flopgate_*.deb Depends
  dpkg-deb --extract packages/flopgate_*.deb deb
  main_job "$PWD/deb/usr"
}

check_tarball() {
  cpack --config "$build/CPackConfig.cmake" -G TGZ -B packages
  mkdir tarball
  tar -xf packages/flopgate-*.tar.gz -C tarball --strip-components=1
  main_job "$PWD/tarball"
}

# Builds the last commit, not the working tree.
check_fetched() {
  cp -r "$checkout/examples" examples
  cmake -S examples/fetch -B examples/fetch/build -DCMAKE_BUILD_TYPE=Release --log-level=NOTICE \
    -DFLOPGATE_URL="file://$checkout" -DFLOPGATE_TAG="$(git -C "$checkout" rev-parse HEAD)"
  cmake --build examples/fetch/build
  gate_example examples/fetch
  main_job "$PWD/examples/fetch/build/_deps/flopgate-build"
}

# Needs a build with CUDA. Without a GPU the example is built, and must say why it cannot run.
check_cuda() {
  cmake --install "$build" --prefix "$PWD/with cuda" >/dev/null
  build_example "$PWD/with cuda" cuda -DCMAKE_CUDA_ARCHITECTURES="${CUDAARCHS:-90}"
  if has_gpu; then
    prints gemm/cuda/cublas/f32/ttt cuda/build/my-bench --m=512 --n=512 --k=512
    gate_example cuda
  else
    prints "Left out: CUDA" sh -c '! cuda/build/my-bench'
  fi
  # A project that does not enable CUDA links such a package too.
  rm -rf kernels
  build_example "$PWD/with cuda" kernels
  prints "58 64 139 154" kernels/build/multiply
}

run_steps check_ "${@:2}"
