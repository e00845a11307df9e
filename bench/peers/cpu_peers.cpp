#include "bench/peers/cpu_peers.hpp"

#include <sys/stat.h>

#include <limits>
#include <utility>

#include "kernels/cpu/kernels.hpp"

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

GemmContender cpu_peer(std::string name, std::string version,
                       std::function<std::vector<GemmPlan>(const GemmProblem&)> candidates) {
  const auto refusal = [](const GemmProblem& problem) -> Refusal {
    if (std::max({problem.lda, problem.ldb, problem.ldc}) <= std::numeric_limits<int>::max()) {
      return {};
    }
    return "a leading dimension is over 2^31 - 1";
  };
  return {{.name = std::move(name), .covers = cpu::covers, .refusal = refusal},
          std::move(version),
          std::move(candidates)};
}

std::string peer_version(const char* path, std::uintmax_t built_bytes, std::string built_version,
                         const std::function<std::string()>& ask) {
  struct stat file{};
  const bool same = stat(path, &file) == 0 && std::cmp_equal(file.st_size, built_bytes);
  return same && !built_version.empty() ? std::move(built_version) : ask();
}

BlasCall::BlasCall(const GemmProblem& problem)
    : m(static_cast<int>(problem.m)),
      n(static_cast<int>(problem.n)),
      k(static_cast<int>(problem.k)),
      lda(static_cast<int>(problem.a().ld)),
      ldb(static_cast<int>(problem.b().ld)),
      ldc(static_cast<int>(problem.c().ld)),
      alpha(static_cast<float>(problem.alpha)),
      beta(static_cast<float>(problem.beta)),
      threads(problem.threads) {}

}  // namespace flopgate::bench
