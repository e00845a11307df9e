// A case's life, as Google Benchmark enters it again and again.
#include <gmock/gmock.h>

#include "flopgate/bench.hpp"

namespace flopgate {
namespace {

struct Calls {
  int plans = 0;
  int launches = 0;
};

/// The naive kernel, except that it does nothing from launch `last` on.
GemmKernel counting(Calls& calls, int last = 1 << 30) {
  return {
      .name = "counted",
      .covers = [](const GemmProblem& p) { return p.type == Type::f32 && p.layout == kRowMajor; },
      .plan =
          [&calls, last](const GemmProblem& problem) {
            ++calls.plans;
            return GemmPlan{[&calls, last, plan = plan_gemm(Backend::cpu, "naive", problem)](
                                const GemmArgs& args) {
              if (++calls.launches < last) plan.launch(args);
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
    // The case itself and a guest's three awkward variants; warm-up launches are the timer's.
    std::exit(status == 0 && calls.plans == 4 ? 0 : 9);
  };
  EXPECT_EXIT(body(), ExitedWithCode(0), "");
}

TEST(Trial, TheTimedLaunchesAreCheckedToo) {
  Calls calls;
  EXPECT_EXIT(std::exit(run(counting(calls, 6), {})), ExitedWithCode(1), "never written");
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
