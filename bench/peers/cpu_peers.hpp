#pragma once
// The CPU libraries that stand beside our kernels. Each is optional at build time and at run time.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "bench/peers/peer.hpp"

namespace flopgate::bench {

/// The peers that can run here. One whose library is missing adds a note to `left_out`.
std::vector<GemmContender> cpu_peers(std::vector<std::string>& left_out);

// Each throws Refused if its library is missing.
GemmContender openblas_peer();
GemmContender blis_peer();
GemmContender onednn_peer();
GemmContender libxsmm_peer();

/// A row-major float peer that takes what BLAS's 32-bit integers can describe.
GemmContender cpu_peer(std::string name, std::string version,
                       std::function<std::vector<GemmPlan>(const GemmProblem&)> candidates);

/// A peer's version, without loading its library if that is still the file that the build saw.
/// Elsewhere, or after an upgrade, the library is asked.
std::string peer_version(const char* path, std::uintmax_t built_bytes, std::string built_version,
                         const std::function<std::string()>& ask);

/// A problem as the arguments of BLAS.
struct BlasCall {
  explicit BlasCall(const GemmProblem& problem);

  /// gemv leaves its output alone when k is 0, where gemm scales it.
  bool one_row() const { return m == 1 && k > 0; }
  bool one_column() const { return n == 1 && k > 0; }

  /// A plan that passes this call and the typed operands to `launch`.
  template <class Launch>
  GemmPlan plan(std::string choice, Launch launch) const {
    return {.launch =
                [call = *this, launch](const GemmArgs& args) {
                  launch(call, static_cast<const float*>(args.a), static_cast<const float*>(args.b),
                         static_cast<float*>(args.c));
                },
            .choice = std::move(choice)};
  }

  int m, n, k, lda, ldb, ldc;
  float alpha, beta;
  int threads;
};

}  // namespace flopgate::bench
