// What a user's own bench holds, and how it answers a kernel that refuses, throws or crashes.
#include <sys/mman.h>

#include <algorithm>
#include <csignal>
#include <stdexcept>

#include "tests/guest/mistakes.hpp"
#include "tests/guest/own_bench.hpp"

namespace flopgate::test {
namespace {

using testing::AllOf;
using testing::ExitedWithCode;
using testing::HasSubstr;
using testing::Not;

const std::vector<std::string> kSmall{"--m=5", "--n=7", "--k=9"};

template <class T>
GemmKernel in_layout(Layout layout) {
  return cpu_gemm("mine", layout, [layout](Gemm<T> g) {
    const Extent a{g.m, g.k, layout.a, g.lda};
    const Extent b{g.k, g.n, layout.b, g.ldb};
    const Extent c{g.m, g.n, layout.c, g.ldc};
    for (std::int64_t i = 0; i < g.m; ++i) {
      for (std::int64_t j = 0; j < g.n; ++j) {
        T sum = 0;
        for (std::int64_t p = 0; p < g.k; ++p) sum += g.a[a.offset(i, p)] * g.b[b.offset(p, j)];
        T& element = g.c[c.offset(i, j)];
        element = g.alpha * sum + (g.beta == 0 ? 0 : g.beta * element);
      }
    }
  });
}

TEST(OwnBench, TakesAnyLayoutAndDouble) {
  expect_bench({in_layout<float>({}), in_layout<double>({Order::t, Order::n, Order::t})}, kSmall,
               ExitedWithCode(0),
               AllOf(HasSubstr("gemm/cpu/mine/f32/nnn/m:5/n:7/k:9"),
                     HasSubstr("gemm/cpu/mine/f64/tnt/m:5/n:7/k:9"), Not(HasSubstr("/ttt/"))));
}

TEST(OwnBench, LeavesTheBuiltInKernelsOut) {
  expect_bench({guest(Mistake::none)}, {"--benchmark_list_tests"}, ExitedWithCode(0),
               AllOf(HasSubstr("gemm/cpu/mine/f32/ttt/m:8/n:1024/k:1024"), Not(HasSubstr("/auto/")),
                     Not(HasSubstr("mlu")), Not(HasSubstr("CUDA"))));
}

TEST(OwnBench, KeepsTheBuiltInKernelsOnRequest) {
  expect_bench({guest(Mistake::none)}, {"--benchmark_list_tests", "--built-in"}, ExitedWithCode(0),
               AllOf(HasSubstr("gemm/cpu/mine/"), HasSubstr("gemm/cpu/auto/")));
}

TEST(OwnBench, HoldsAKernelOnlyToTheProblemsThatItAccepts) {
  GemmKernel kernel = guest(Mistake::row_edge_unguarded);
  kernel.refusal = [](const GemmProblem& problem) {
    return problem.m % kTile == 0 ? Refusal{} : "m must be a multiple of 16";
  };
  expect_bench({kernel}, {"--m=16", "--n=7", "--k=9", "--benchmark_filter=/mine/"},
               ExitedWithCode(0), HasSubstr("FLOP/s"));
  expect_bench({kernel}, kSmall, ExitedWithCode(0), HasSubstr("m must be a multiple of 16"));
}

TEST(OwnBench, PassesTheWorkspaceThatWasAskedFor) {
  const auto packs_b = [](Gemm<float> g) {
    auto* packed = static_cast<float*>(g.workspace);
    for (std::int64_t p = 0; p < g.k; ++p) std::copy_n(g.b + p * g.ldb, g.n, packed + p * g.n);
    g.b = packed;
    g.ldb = g.n;
    for (std::int64_t i = 0; i < g.m * g.n; ++i) compute(g, i / g.n, i % g.n, Mistake::none);
  };
  const auto bytes = [](const GemmProblem& problem) {
    return problem.k * problem.n * sizeof(float);
  };
  expect_bench({cpu_gemm("mine", kRowMajor, packs_b, {.workspace_bytes = bytes})}, kSmall,
               ExitedWithCode(0), HasSubstr("gemm/cpu/mine/"));
}

TEST(OwnBench, ReportsAnException) {
  const auto throws = [](const Gemm<float>&) { throw std::runtime_error("out of tiles"); };
  expect_caught(cpu_gemm("mine", kRowMajor, throws), "out of tiles");
}

TEST(OwnBench, NamesTheCaseThatCrashed) {
  const auto crashes = [](const Gemm<float>&) {
    *static_cast<volatile char*>(mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) =
        1;
  };
  expect_bench({cpu_gemm("mine", kRowMajor, crashes)}, kSmall, testing::KilledBySignal(SIGSEGV),
               HasSubstr("FAILED gemm/cpu/mine/f32/ttt/m:5/n:7/k:9: touched memory"));
}

TEST(OwnBench, RefusesNamesThatWouldClash) {
  GemmKernel kernel = guest(Mistake::none);
  expect_bench({kernel, kernel}, kSmall, ExitedWithCode(2), HasSubstr("two kernels make"));
  kernel.name = "a/b";
  expect_bench({kernel}, kSmall, ExitedWithCode(2), HasSubstr("a name without /"));
}

}  // namespace
}  // namespace flopgate::test
