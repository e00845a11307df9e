// OpenBLAS through cblas_sgemm, and cblas_sgemv for a single row or column.
#include <cblas.h>

#include <cstdlib>
#include <sstream>

#include "bench/peers/cpu_peers.hpp"
#include "bench/peers/shared_library.hpp"
#include "kernels/cpu/isa.hpp"

namespace flopgate::bench {
namespace {

SharedLibrary load() {
  // Its pool then starts only for a case that wants threads, and stops spinning within 2^22 cycles
  // of that case's end instead of slowing the next one.
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  setenv("OPENBLAS_THREAD_TIMEOUT", "22", 0);
  SharedLibrary library{FLOPGATE_PEER_PATH, "libopenblas.so.0"};

  // On a CPU newer than itself OpenBLAS falls back to SSE3 kernels, which would flatter ours.
  const int lanes = cpu::isas().front().lanes;
  const std::string core = FLOPGATE_FIND(library, openblas_get_corename)();
  if (core != "Prescott" || lanes < 8) return library;
  library.unload();
  setenv("OPENBLAS_CORETYPE", lanes == 8 ? "Haswell" : "SkylakeX", 0);
  return {FLOPGATE_PEER_PATH, "libopenblas.so.0"};
}

struct OpenBlas {
  SharedLibrary library = load();
  decltype(&cblas_sgemm) gemm = FLOPGATE_FIND(library, cblas_sgemm);
  decltype(&cblas_sgemv) gemv = FLOPGATE_FIND(library, cblas_sgemv);
  int threads = 0;

  void use_threads(int count) {
    if (count != threads) FLOPGATE_FIND(library, openblas_set_num_threads)(count);
    threads = count;
  }
};

OpenBlas& openblas() {
  static OpenBlas loaded;
  return loaded;
}

/// The version in "OpenBLAS 0.3.21 DYNAMIC_ARCH ...".
std::string second_word(const char* text) {
  std::string word;
  std::istringstream(text) >> word >> word;
  return word;
}

std::vector<GemmPlan> candidates(const GemmProblem& problem) {
  OpenBlas* blas = &openblas();
  const std::string core = FLOPGATE_FIND(blas->library, openblas_get_corename)();
  const BlasCall call(problem);
  std::vector plans{call.plan("sgemm, " + core, [blas](const BlasCall& x, auto a, auto b, auto c) {
    blas->use_threads(x.threads);
    blas->gemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, x.m, x.n, x.k, x.alpha, a, x.lda, b,
               x.ldb, x.beta, c, x.ldc);
  })};
  if (call.one_row() || call.one_column()) {
    plans.push_back(call.plan("sgemv, " + core, [blas](const BlasCall& x, auto a, auto b, auto c) {
      blas->use_threads(x.threads);
      if (x.one_row()) {
        blas->gemv(CblasRowMajor, CblasTrans, x.k, x.n, x.alpha, b, x.ldb, a, 1, x.beta, c, 1);
      } else {
        blas->gemv(CblasRowMajor, CblasNoTrans, x.m, x.k, x.alpha, a, x.lda, b, x.ldb, x.beta, c,
                   x.ldc);
      }
    }));
  }
  return plans;
}

}  // namespace

GemmContender openblas_peer() {
  const auto ask = [] {
    return second_word(FLOPGATE_FIND(openblas().library, openblas_get_config)());
  };
  return cpu_peer(
      "openblas",
      peer_version(FLOPGATE_PEER_PATH, FLOPGATE_PEER_BYTES, second_word(OPENBLAS_VERSION), ask),
      candidates);
}

}  // namespace flopgate::bench
