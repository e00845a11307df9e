#pragma once
// The CPU libraries that stand beside our kernels. Each is optional at build time and at run time.

#include <cstdint>
#include <functional>
#include <optional>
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

/// f32 and f64 in every layout, which users' kernels may have.
bool blas_covers(const GemmProblem& problem);

/// A peer that takes what BLAS's 32-bit integers can describe.
GemmContender cpu_peer(std::string name, std::string version, bool (*covers)(const GemmProblem&),
                       std::function<std::vector<GemmPlan>(const GemmProblem&)> candidates);

/// A peer's version, without loading its library if that is still the file that the build saw.
/// Elsewhere, or after an upgrade, the library is asked.
std::string peer_version(const char* path, std::uintmax_t built_bytes, std::string built_version,
                         const std::function<std::string()>& ask);

/// A matrix as BLAS takes it. Steps are in elements.
struct BlasMatrix {
  explicit BlasMatrix(const Extent& extent);

  Order order;
  int ld;
  int row_step, column_step;
};

/// y = alpha * M * x + beta * y.
struct GemvCall {
  /// Whether M is B's transpose and x is A, or M is A and x is B.
  bool from_b;
  int rows, columns;
  BlasMatrix matrix;
  int x_step, y_step;
};

/// The same work as a gemv, if C is one row or one column.
std::optional<GemvCall> as_gemv(const GemmProblem& problem);

struct GemmCall {
  explicit GemmCall(const GemmProblem& problem);

  int m, n, k;
  BlasMatrix a, b, c;
};

/// A plan that calls `launch(alpha, a, b, beta, c)` with elements of type T.
template <class T, class Launch>
GemmPlan typed_plan(const GemmProblem& problem, const std::string& choice, const Launch& launch) {
  return {.launch =
              [alpha = static_cast<T>(problem.alpha), beta = static_cast<T>(problem.beta),
               launch](const GemmArgs& args) {
                launch(alpha, static_cast<const T*>(args.a), static_cast<const T*>(args.b), beta,
                       static_cast<T*>(args.c));
              },
          .choice = choice};
}

}  // namespace flopgate::bench
