// BLIS through its own typed interface, which spares it the BLAS layer's checks and translation.
#include <blis.h>

#include <cstdlib>

#include "bench/peers/cpu_peers.hpp"
#include "bench/peers/shared_library.hpp"
#include "kernels/cpu/isa.hpp"

namespace flopgate::bench {
namespace {

SharedLibrary load() {
  SharedLibrary library{FLOPGATE_PEER_PATH, "libblis.so.4"};
#ifdef BLIS_CONFIG_HASWELL
  // On a CPU that it does not know, BLIS takes plain C, which would flatter our kernels. Its AVX2
  // kernels, unlike those for AVX-512, have paths for few rows. A type that the user has set stays.
  FLOPGATE_FIND(library, bli_init)();
  if (cpu::isas().front().lanes >= 8 &&
      FLOPGATE_FIND(library, bli_arch_query_id)() == BLIS_ARCH_GENERIC) {
    FLOPGATE_FIND(library, bli_finalize)();
    library.unload();
    setenv("BLIS_ARCH_TYPE", std::to_string(BLIS_ARCH_HASWELL).c_str(), 0);
    return {FLOPGATE_PEER_PATH, "libblis.so.4"};
  }
#endif
  return library;
}

struct Blis {
  SharedLibrary library = load();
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
template <class T>
T* input(const T* data) {
  return const_cast<T*>(data);
}

template <class T>
std::vector<GemmPlan> plans(const GemmProblem& problem, auto* gemm, auto* gemv) {
  Blis* blas = &blis();
  const std::string core = FLOPGATE_FIND(
      blas->library, bli_arch_string)(FLOPGATE_FIND(blas->library, bli_arch_query_id)());
  const int threads = problem.threads;
  const GemmCall x(problem);
  std::vector offers{
      typed_plan<T>(problem, "gemm, " + core, [=](T alpha, auto a, auto b, T beta, T* c) {
        blas->use_threads(threads);
        gemm(BLIS_NO_TRANSPOSE, BLIS_NO_TRANSPOSE, x.m, x.n, x.k, &alpha, input(a), x.a.row_step,
             x.a.column_step, input(b), x.b.row_step, x.b.column_step, &beta, c, x.c.row_step,
             x.c.column_step);
      })};
  if (const std::optional<GemvCall> v = as_gemv(problem)) {
    offers.push_back(
        typed_plan<T>(problem, "gemv, " + core, [=](T alpha, auto a, auto b, T beta, T* c) {
          gemv(BLIS_NO_TRANSPOSE, BLIS_NO_CONJUGATE, v->rows, v->columns, &alpha,
               input(v->from_b ? b : a), v->matrix.row_step, v->matrix.column_step,
               input(v->from_b ? a : b), v->x_step, &beta, c, v->y_step);
        }));
  }
  return offers;
}

std::vector<GemmPlan> candidates(const GemmProblem& problem) {
  const SharedLibrary& library = blis().library;
  if (problem.threads > 1 && FLOPGATE_FIND(library, bli_info_get_enable_threading)() == 0) {
    throw Refused("this build of BLIS has no threads");
  }
  FLOPGATE_FIND(library, bli_init)();
  if (problem.type == Type::f64) {
    return plans<double>(problem, FLOPGATE_FIND(library, bli_dgemm),
                         FLOPGATE_FIND(library, bli_dgemv));
  }
  return plans<float>(problem, FLOPGATE_FIND(library, bli_sgemm),
                      FLOPGATE_FIND(library, bli_sgemv));
}

}  // namespace

GemmContender blis_peer() {
  const auto ask = [] { return FLOPGATE_FIND(blis().library, bli_info_get_version_str)(); };
  return cpu_peer("blis",
                  peer_version(FLOPGATE_PEER_PATH, FLOPGATE_PEER_BYTES, FLOPGATE_BLIS_VERSION, ask),
                  blas_covers, candidates);
}

}  // namespace flopgate::bench
