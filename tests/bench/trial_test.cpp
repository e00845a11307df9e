// A case's life, as Google Benchmark enters it again and again.
#include <gmock/gmock.h>

#include <cmath>
#include <memory>
#include <utility>

#include "flopgate/bench.hpp"

namespace flopgate {
namespace {

struct Calls {
  int plans = 0;
};

/// The naive kernel. If `lazy`, a plan does nothing when launched again on the same A.
GemmKernel counting(Calls& calls, bool lazy = false) {
  return {
      .name = "counted",
      .covers = [](const GemmProblem& p) { return p.type == Type::f32 && p.layout == kRowMajor; },
      .plan =
          [&calls, lazy](const GemmProblem& problem) {
            ++calls.plans;
            return GemmPlan{[lazy, plan = plan_gemm(Backend::cpu, "naive", problem),
                             last = std::make_shared<float>()](const GemmArgs& args) {
              const float first = *static_cast<const float*>(args.a);
              const bool seen = std::exchange(*last, first) == first && first != std::trunc(first);
              if (!lazy || !seen) plan.launch(args);
            }};
          }};
}

int run(const GemmKernel& kernel, std::vector<std::string> flags) {
  flags.insert(flags.begin(), {"bench", "--m=3", "--n=5", "--k=7", "--benchmark_filter=counted"});
  std::vector<char*> argv;
  argv.reserve(flags.size());
  for (std::string& flag : flags) argv.push_back(flag.data());
  return bench_main(static_cast<int>(argv.size()), argv.data(), {kernel});
}

// The bench runs once in a process, so each of these runs in a child.
using testing::ExitedWithCode;

TEST(Trial, PlansAndVerifiesOnceHoweverOftenItIsEntered) {
  const auto body = [] {
    Calls calls;
    const int status = run(counting(calls), {"--iterations=1", "--benchmark_repetitions=200"});
    // A guest is also planned for a few awkward variants of the case.
    std::exit(status == 0 && calls.plans < 10 ? 0 : 9);
  };
  EXPECT_EXIT(body(), ExitedWithCode(0), "");
}

TEST(Trial, TheTimedLaunchesAreCheckedToo) {
  Calls calls;
  EXPECT_EXIT(std::exit(run(counting(calls, true), {})), ExitedWithCode(1),
              "on random reals.*never written");
}

TEST(Trial, ListingPlansNothing) {
  const auto body = [] {
    Calls calls;
    const int status = run(counting(calls), {"--benchmark_list_tests"});
    std::exit(status + calls.plans);
  };
  EXPECT_EXIT(body(), ExitedWithCode(0), "");
}

TEST(Trial, BadUsageExitsWithTwo) {
  Calls calls;
  for (const char* flag :
       {"--frob", "--m=-1", "--suite=none", "--benchmark_format=xml", "--shard=3/2",
        "--benchmark_min_time=soon", "--benchmark_filter=nothing", "--alpha=nan"}) {
    EXPECT_EXIT(std::exit(run(counting(calls), {flag})), ExitedWithCode(2), "--help") << flag;
  }
}

}  // namespace
}  // namespace flopgate
