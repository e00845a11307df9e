#include "bench/peers/cpu_peers.hpp"

#include <sys/stat.h>

#include <limits>
#include <utility>

namespace flopgate::bench {

std::vector<GemmContender> cpu_peers([[maybe_unused]] std::vector<std::string>& left_out) {
  std::vector<GemmContender> peers;
  [[maybe_unused]] const auto add = [&](const char* name, GemmContender (*make)()) {
    try {
      peers.push_back(make());
    } catch (const Refused& reason) {
      left_out.push_back(std::string(name) + ": " + reason.what());
    }
  };
#ifdef FLOPGATE_HAS_OPENBLAS
  add("OpenBLAS", openblas_peer);
#endif
#ifdef FLOPGATE_HAS_BLIS
  add("BLIS", blis_peer);
#endif
#ifdef FLOPGATE_HAS_ONEDNN
  add("oneDNN", onednn_peer);
#endif
#ifdef FLOPGATE_HAS_LIBXSMM
  add("LIBXSMM", libxsmm_peer);
#endif
  return peers;
}

bool blas_covers(const GemmProblem& problem) {
  return problem.type == Type::f32 || problem.type == Type::f64;
}

GemmContender cpu_peer(std::string name, std::string version, bool (*covers)(const GemmProblem&),
                       std::function<std::vector<GemmPlan>(const GemmProblem&)> candidates) {
  const auto refusal = [](const GemmProblem& problem) -> Refusal {
    if (std::max({problem.lda, problem.ldb, problem.ldc}) <= std::numeric_limits<int>::max()) {
      return {};
    }
    return "a leading dimension is over 2^31 - 1";
  };
  return {{.name = std::move(name), .covers = covers, .refusal = refusal},
          std::move(version),
          std::move(candidates)};
}

std::string peer_version(const char* path, std::uintmax_t built_bytes, std::string built_version,
                         const std::function<std::string()>& ask) {
  struct stat file{};
  const bool same = stat(path, &file) == 0 && std::cmp_equal(file.st_size, built_bytes);
  return same && !built_version.empty() ? std::move(built_version) : ask();
}

BlasMatrix::BlasMatrix(const Extent& extent)
    : order(extent.order),
      ld(static_cast<int>(extent.ld)),
      row_step(static_cast<int>(extent.offset(1, 0))),
      column_step(static_cast<int>(extent.offset(0, 1))) {}

GemmCall::GemmCall(const GemmProblem& problem)
    : m(static_cast<int>(problem.m)),
      n(static_cast<int>(problem.n)),
      k(static_cast<int>(problem.k)),
      a(problem.a()),
      b(problem.b()),
      c(problem.c()) {}

std::optional<GemvCall> as_gemv(const GemmProblem& problem) {
  const GemmCall x(problem);
  // gemv leaves its output alone when k is 0, where gemm scales it.
  if (x.k == 0 || (x.m != 1 && x.n != 1)) return {};
  if (x.n == 1) return GemvCall{false, x.m, x.k, x.a, x.b.row_step, x.c.row_step};
  const Extent transpose{x.n, x.k, x.b.order == Order::n ? Order::t : Order::n, x.b.ld};
  return GemvCall{true, x.n, x.k, BlasMatrix(transpose), x.a.column_step, x.c.column_step};
}

}  // namespace flopgate::bench
