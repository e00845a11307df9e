// OpenBLAS through CBLAS: gemm, and gemv for a single row or column.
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

  // On a CPU that it does not know, OpenBLAS takes kernels for narrower vectors, which would
  // flatter ours. A core type that the user has set stays.
  const int lanes = cpu::isas().front().lanes;
  const std::string core = FLOPGATE_FIND(library, openblas_get_corename)();
  const int used = core == "Prescott" ? 4 : core == "Haswell" || core == "Zen" ? 8 : lanes;
  if (lanes <= used) return library;
  library.unload();
  setenv("OPENBLAS_CORETYPE", lanes == 8 ? "Haswell" : "SkylakeX", 0);
  return {FLOPGATE_PEER_PATH, "libopenblas.so.0"};
}

struct OpenBlas {
  SharedLibrary library = load();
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

CBLAS_ORDER order_of(const BlasMatrix& matrix) {
  return matrix.order == Order::n ? CblasColMajor : CblasRowMajor;
}

template <class T>
std::vector<GemmPlan> plans(const GemmProblem& problem, auto* gemm, auto* gemv) {
  OpenBlas* blas = &openblas();
  const std::string core = FLOPGATE_FIND(blas->library, openblas_get_corename)();
  const int threads = problem.threads;
  const GemmCall x(problem);
  const auto flip_a = x.a.order == x.c.order ? CblasNoTrans : CblasTrans;
  const auto flip_b = x.b.order == x.c.order ? CblasNoTrans : CblasTrans;
  std::vector offers{
      typed_plan<T>(problem, "gemm, " + core, [=](T alpha, auto a, auto b, T beta, T* c) {
        blas->use_threads(threads);
        gemm(order_of(x.c), flip_a, flip_b, x.m, x.n, x.k, alpha, a, x.a.ld, b, x.b.ld, beta, c,
             x.c.ld);
      })};
  if (const std::optional<GemvCall> v = as_gemv(problem)) {
    offers.push_back(
        typed_plan<T>(problem, "gemv, " + core, [=](T alpha, auto a, auto b, T beta, T* c) {
          blas->use_threads(threads);
          gemv(order_of(v->matrix), CblasNoTrans, v->rows, v->columns, alpha, v->from_b ? b : a,
               v->matrix.ld, v->from_b ? a : b, v->x_step, beta, c, v->y_step);
        }));
  }
  return offers;
}

std::vector<GemmPlan> candidates(const GemmProblem& problem) {
  const SharedLibrary& library = openblas().library;
  if (problem.type == Type::f64) {
    return plans<double>(problem, FLOPGATE_FIND(library, cblas_dgemm),
                         FLOPGATE_FIND(library, cblas_dgemv));
  }
  return plans<float>(problem, FLOPGATE_FIND(library, cblas_sgemm),
                      FLOPGATE_FIND(library, cblas_sgemv));
}

}  // namespace

GemmContender openblas_peer() {
  const auto ask = [] {
    return second_word(FLOPGATE_FIND(openblas().library, openblas_get_config)());
  };
  return cpu_peer(
      "openblas",
      peer_version(FLOPGATE_PEER_PATH, FLOPGATE_PEER_BYTES, second_word(OPENBLAS_VERSION), ask),
      blas_covers, candidates);
}

}  // namespace flopgate::bench
