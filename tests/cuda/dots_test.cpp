// A matrix times one vector on Hopper, including sizes at which `auto` would take the pipeline.
#include "kernels/cuda/hopper/dots.hpp"

#include "tests/cuda/gpu_test.hpp"

namespace flopgate::test {
namespace {

namespace hopper = cuda::hopper;

constexpr Layout kAlongK{Order::t, Order::n};

class Dots : public GpuTest, public testing::WithParamInterface<Type> {
 protected:
  void SetUp() override {
    GpuTest::SetUp();
    if (!IsSkipped() && cuda::current_device().capability != 90) GTEST_SKIP() << "not a Hopper GPU";
  }

  static std::int64_t pack() { return 16 / static_cast<int>(size_of(input_scalar(GetParam()))); }
};

/// The vector is on either side and in either order, and rows take one round of loads or several.
TEST_P(Dots, RandomProblems) {
  for (int round = 0; round < 16; ++round) {
    GemmProblem problem = draw_problem(GetParam(), kAlongK, 1, 1);
    const bool column = round % 2 == 0;
    problem.m = problem.n = 1;
    (column ? problem.m : problem.n) = draw(2, pick({9, 300}));
    problem.k = pack() * draw(1, pick({100, 2500}));
    problem.lda = problem.ldb = problem.k + pack() * draw(0, 2);
    problem.ldc = problem.m + draw(0, 3);
    problem.alignment = pick({16, 256});
    if (round % 4 >= 2) {
      problem.layout = column ? Layout{Order::t, Order::t} : Layout{Order::n, Order::n};
      (column ? problem.ldb : problem.lda) = 1;
    }
    ASSERT_TRUE(hopper::allows_dots(problem));
    EXPECT_TRUE(is_right(problem, hopper::plan_dots));
  }
}

/// There are more blocks than run at once, and the matrix passes through L2.
TEST_P(Dots, LargeMatricesStayRight) {
  for (const auto& [m, n] : {std::pair{9001, 1}, {1, 9002}}) {
    const GemmProblem problem{GetParam(), kAlongK, m, n, 1100 * pack()};
    EXPECT_EQ(planner_of("auto")(problem).choice, "dots");
    EXPECT_TRUE(is_right(problem, planner_of("auto")));
  }
}

INSTANTIATE_TEST_SUITE_P(Types, Dots, testing::ValuesIn(kTypes),
                         [](const auto& test) { return std::string(name(test.param)); });

TEST(DotsChoice, NeedsOneVectorAndWholeAlignedPacksAlongK) {
  const GemmProblem plain{Type::f16f32, kAlongK, 5000, 1, 4000};
  EXPECT_TRUE(hopper::prefers_dots(plain));
  const auto allows = [&](auto change) {
    GemmProblem problem = plain;
    change(problem);
    return hopper::allows_dots(problem);
  };
  EXPECT_FALSE(allows([](GemmProblem& p) { p.n = 2; }));
  EXPECT_FALSE(allows([](GemmProblem& p) { p.layout.a = Order::n; }));
  EXPECT_FALSE(allows([](GemmProblem& p) { p.lda = 4001; }));
  EXPECT_FALSE(allows([](GemmProblem& p) { p.alignment = 8; }));
  EXPECT_FALSE(allows([](GemmProblem& p) {
    p.lda = p.ldb = 4000;
    p.k = 3999;
  }));
  EXPECT_FALSE(allows([](GemmProblem& p) {
    p.layout.b = Order::t;
    p.ldb = 8;
  }));
}

TEST(DotsChoice, LeavesManyShortRowsAndAFewLongOnesToThePipeline) {
  EXPECT_TRUE(hopper::prefers_dots({Type::f16, kAlongK, 1000, 1, 256}));
  EXPECT_FALSE(hopper::prefers_dots({Type::f16, kAlongK, 100000, 1, 256}));
  EXPECT_TRUE(hopper::prefers_dots({Type::f16, kAlongK, 1100, 1, 65536}));
  EXPECT_FALSE(hopper::prefers_dots({Type::f16, kAlongK, 16, 1, 32768}));
  EXPECT_FALSE(hopper::prefers_dots({Type::f16, kAlongK, 1100, 1, 500000}));
}

}  // namespace
}  // namespace flopgate::test
