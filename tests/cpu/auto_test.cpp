// Every method of `auto` on every instruction set that this CPU can run.
#include "kernels/cpu/schedule.hpp"
#include "tests/cpu/exact.hpp"

namespace flopgate::cpu {
namespace {

using test::draw;
using test::dress;
using test::is_exact;

class EachIsa : public testing::TestWithParam<std::size_t> {
 protected:
  const Isa& isa() const { return isas()[GetParam()]; }

  testing::AssertionResult runs(const GemmProblem& problem, const Schedule& schedule) {
    return is_exact(problem, plan_schedule(problem, schedule), random_);
  }

  std::mt19937 random_{2027};
};

// This reaches every tile that is compiled, and every way to end a row.
TEST_P(EachIsa, EveryHeightAndWidthIsExact) {
  const Index lanes = isa().lanes;
  for (const Method method : {Method::tiles, Method::packed, Method::stream}) {
    for (Index m = 1; m <= isa().tile_rows + 1; ++m) {
      for (Index vectors = 1; vectors <= 19; ++vectors) {
        for (const Index extra : {Index{0}, draw(random_, 0, lanes - 1)}) {
          const GemmProblem problem =
              dress(random_, m, vectors * lanes + extra, draw(random_, 1, 17));
          ASSERT_TRUE(runs(problem, {&isa(), {method, problem.k, problem.n}}));
        }
      }
    }
  }
}

TEST_P(EachIsa, AnyBlockingIsExact) {
  for (int trial = 0; trial < 200; ++trial) {
    const auto method = static_cast<Method>(trial % 4);
    const Index n = method == Method::dots ? draw(random_, 1, 15) : draw(random_, isa().lanes, 300);
    const GemmProblem problem = dress(random_, draw(random_, 1, 26), n, draw(random_, 1, 70));
    const Index width = method == Method::dots ? n : draw(random_, isa().lanes, 150);
    ASSERT_TRUE(runs(
        problem, {&isa(), {method, draw(random_, 1, 50), width, trial % 5 < 2, trial % 3 > 0}}));
  }
}

// Each count of rows has its own share of the prefetches, or its own registers.
TEST_P(EachIsa, EveryWayToStreamIsExact) {
  for (Index m = 1; m <= 10; ++m) {
    for (int way = 0; way < 8; ++way) {
      const GemmProblem problem = dress(random_, m, draw(random_, 100, 200), draw(random_, 40, 60));
      const Blocking blocking{Method::stream, problem.k,    problem.n,
                              way % 2 == 1,   way % 4 >= 2, way >= 4};
      ASSERT_TRUE(runs(problem, {&isa(), blocking}));
    }
  }
}

TEST_P(EachIsa, RowsOfAFourKilobytesApartAreExact) {
  for (const Index k : {1, 45, 64}) {
    GemmProblem problem = dress(random_, 19, 211, k);
    problem.lda = 1024;
    ASSERT_TRUE(runs(problem, {&isa(), {Method::packed, 32, 200}}));
  }
}

// A small L2 brings the choices made for large problems down to sizes that are quick to check.
TEST_P(EachIsa, TheChosenScheduleIsExact) {
  for (int trial = 0; trial < 300; ++trial) {
    const Machine machine{isas().subspan(GetParam()), 16 << 10, trial % 2 == 0, trial % 4 == 0};
    const auto size = [&](int bits) { return draw(random_, 1, 1 << draw(random_, 0, bits)); };
    const Index m = size(7);
    const Index n = size(9);
    const GemmProblem problem = dress(random_, m, n, std::min(size(9), 200'000 / (m * n)));
    ASSERT_TRUE(runs(problem, choose_schedule(problem, machine)));
  }
}

TEST_P(EachIsa, AGridOfThreadsIsExact) {
  for (int trial = 0; trial < 81; ++trial) {
    const GemmProblem problem = dress(random_, draw(random_, 3, 30), draw(random_, 192, 300), 19);
    const Blocking blocking{static_cast<Method>(trial % 3), 10, 80};
    ASSERT_TRUE(
        runs(problem, {&isa(), blocking, 1 + trial / 3 % 3, 1 + trial / 9 % 3, 1 + trial / 27}));
  }
}

// Overlapping vectors and short patches must not multiply an infinity by a padding zero.
TEST_P(EachIsa, InfinityStaysInItsColumn) {
  constexpr Index kRows = 5, kColumns = 103, kDepth = 19;
  const GemmProblem problem{.layout = kRowMajor, .m = kRows, .n = kColumns, .k = kDepth};
  const float infinity = std::numeric_limits<float>::infinity();
  for (const Method method : {Method::tiles, Method::packed, Method::stream, Method::dots}) {
    const GemmPlan plan = plan_schedule(problem, {&isa(), {method, kDepth, kColumns}});
    const test::Fenced workspace(static_cast<Index>(plan.workspace_bytes / 4), 0, false);
    const std::vector<float> a(kRows * kDepth, 1);
    std::vector<float> b(kDepth * kColumns, 1);
    std::vector<float> c(kRows * kColumns);
    b[kDepth * kColumns - 3] = infinity;
    plan.launch({a.data(), b.data(), c.data(), workspace.data()});
    for (Index i = 0; i < kRows * kColumns; ++i) {
      ASSERT_EQ(c[i], i % kColumns == kColumns - 3 ? infinity : kDepth) << plan.choice;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(CpuAuto, EachIsa, testing::Range<std::size_t>(0, isas().size()),
                         [](const auto& info) { return std::string(isas()[info.param].name); });

TEST(CpuKernels, TakeEmptyProblemsAndAZeroAlpha) {
  std::mt19937 random(1);
  for (const char* kernel : {"naive", "auto"}) {
    for (int trial = 0; trial < 64; ++trial) {
      GemmProblem problem = dress(random, trial & 1 ? 0 : 3, trial & 2 ? 0 : 21, trial & 4 ? 0 : 5);
      if (trial % 16 == 0) problem.alpha = 0;
      ASSERT_TRUE(is_exact(problem, plan_gemm(Backend::cpu, kernel, problem), random));
    }
  }
}

TEST(CpuAuto, IsExactThroughThePublicInterfaceWithThreads) {
  std::mt19937 random(2);
  for (const auto [m, n, k] :
       {std::array{1, 1031, 517}, {9, 700, 411}, {5, 300, 1400}, {150, 131, 140}, {700, 3, 300}}) {
    for (const int threads : {1, 2, 5}) {
      GemmProblem problem = dress(random, m, n, k);
      problem.threads = threads;
      ASSERT_TRUE(is_exact(problem, plan_gemm(Backend::cpu, "auto", problem), random));
    }
  }
}

TEST(CpuAuto, ReachesRowsBeyondFourGigabytes) {
  constexpr Index kStride = (Index{1} << 31) + 16;
  constexpr Index kBytes = (kStride + 4096) * 4;
  void* memory = mmap(nullptr, kBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) GTEST_SKIP() << "no room for an 8 GiB mapping";
  // The three matrices share two rows.
  auto* a = static_cast<float*>(memory);
  float* b = a + 100;
  float* c = a + 200;
  const GemmProblem problem{
      .layout = kRowMajor, .m = 2, .n = 40, .k = 2, .lda = kStride, .ldb = kStride, .ldc = kStride};
  a[kStride + 1] = 3;
  b[kStride + 39] = 5;
  for (const Method method : {Method::tiles, Method::packed, Method::stream, Method::dots}) {
    const GemmPlan plan = plan_schedule(problem, {isas().data(), {method, 2, 40}});
    const test::Fenced workspace(static_cast<Index>(plan.workspace_bytes / 4), 0, false);
    c[kStride + 39] = 0;
    plan.launch({a, b, c, workspace.data()});
    EXPECT_EQ(c[kStride + 39], 15) << plan.choice;
  }
  munmap(memory, kBytes);
}

}  // namespace
}  // namespace flopgate::cpu
