// BLIS through its own typed interface, which spares it the BLAS layer's checks and translation.
#include <blis.h>

#include "bench/peers/cpu_peers.hpp"
#include "bench/peers/shared_library.hpp"

namespace flopgate::bench {
namespace {

struct Blis {
  SharedLibrary library{FLOPGATE_PEER_PATH, "libblis.so.4"};
  decltype(&bli_sgemm) gemm = FLOPGATE_FIND(library, bli_sgemm);
  decltype(&bli_sgemv) gemv = FLOPGATE_FIND(library, bli_sgemv);
  int threads = 0;

  void use_threads(int count) {
    if (count != threads) FLOPGATE_FIND(library, bli_thread_set_num_threads)(count);
    threads = count;
  }
};

Blis& blis() {
  static Blis loaded;
  return loaded;
}

/// Before version 1.0 the inputs were not declared const.
float* input(const float* data) { return const_cast<float*>(data); }

std::vector<GemmPlan> candidates(const GemmProblem& problem) {
  Blis* blas = &blis();
  const SharedLibrary& library = blas->library;
  if (problem.threads > 1 && FLOPGATE_FIND(library, bli_info_get_enable_threading)() == 0) {
    throw Refused("this build of BLIS has no threads");
  }
  FLOPGATE_FIND(library, bli_init)();
  const std::string core =
      FLOPGATE_FIND(library, bli_arch_string)(FLOPGATE_FIND(library, bli_arch_query_id)());
  const BlasCall call(problem);
  std::vector plans{call.plan("sgemm, " + core, [blas](const BlasCall& x, auto a, auto b, auto c) {
    blas->use_threads(x.threads);
    blas->gemm(BLIS_NO_TRANSPOSE, BLIS_NO_TRANSPOSE, x.m, x.n, x.k, input(&x.alpha), input(a),
               x.lda, 1, input(b), x.ldb, 1, input(&x.beta), c, x.ldc, 1);
  })};
  if (call.one_row() || call.one_column()) {
    plans.push_back(call.plan("sgemv, " + core, [blas](const BlasCall& x, auto a, auto b, auto c) {
      if (x.one_row()) {
        blas->gemv(BLIS_TRANSPOSE, BLIS_NO_CONJUGATE, x.k, x.n, input(&x.alpha), input(b), x.ldb, 1,
                   input(a), 1, input(&x.beta), c, 1);
      } else {
        blas->gemv(BLIS_NO_TRANSPOSE, BLIS_NO_CONJUGATE, x.m, x.k, input(&x.alpha), input(a), x.lda,
                   1, input(b), x.ldb, input(&x.beta), c, x.ldc);
      }
    }));
  }
  return plans;
}

}  // namespace

GemmContender blis_peer() {
  const auto ask = [] { return FLOPGATE_FIND(blis().library, bli_info_get_version_str)(); };
  return cpu_peer("blis",
                  peer_version(FLOPGATE_PEER_PATH, FLOPGATE_PEER_BYTES, FLOPGATE_BLIS_VERSION, ask),
                  candidates);
}

}  // namespace flopgate::bench
