#pragma once
// Crosses a suite's shapes with the kernel tables, and names the cases.

#include <string>
#include <string_view>
#include <vector>

#include "bench/catalog.hpp"
#include "bench/peers/peer.hpp"
#include "bench/trial.hpp"

namespace flopgate::bench {

struct GemmSetting {
  GemmProblem problem;
  /// Bytes by which the operands miss a page boundary.
  int offset = 0;
};

/// Every type and layout of the suite's rows for a backend, once each; kernels cover some of them.
std::vector<GemmSetting> gemm_settings(const Catalog& catalog, Backend backend,
                                       std::int64_t default_m = 4096);

/// "/alpha:2/cache:warm" and the like: each setting that is not at its default.
std::string scalar_suffix(const char* name, double value, double usual);
std::string cache_suffix(const Options& options, Cache usual);

std::string gemm_name(std::string_view op, const GemmKernel& kernel, const GemmSetting& setting,
                      std::string_view cache_suffix = {});

Work gemm_work(const GemmProblem& problem);

/// The job of a case, but for its launch.
Job make_job(const Catalog& catalog, const Testbed& testbed, const std::string& name, Work work);

/// Adds a case if the contender covers the setting. A guest is held to a few more checks.
void add_gemm_case(Catalog& catalog, Testbed& testbed, std::string_view op,
                   const GemmContender& contender, const GemmSetting& setting, bool guest = false);

/// Adds our kernels, the guests and the peers of a backend, those of one problem side by side.
void add_gemm_cases(Catalog& catalog, Testbed& testbed, Backend backend,
                    const std::vector<GemmContender>& peers, std::int64_t default_m = 4096);

}  // namespace flopgate::bench
