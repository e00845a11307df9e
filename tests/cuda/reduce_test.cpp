#include "bench/cuda/reduce_check.hpp"
#include "tests/cuda/gpu_test.hpp"

namespace flopgate::test {
namespace {

class Reduction : public GpuTest {
 protected:
  void expect_right(const ReduceProblem& problem, bool in_place = false) {
    for (const ReduceKernel& kernel : reduce_kernels()) {
      for (const bool integers : {true, false}) {
        bench::ReduceCheck check(memory_, problem, integers, in_place);
        memory_.run(check.bind(kernel.plan(problem)));
        EXPECT_NO_THROW(check.verify())
            << name(problem.types) << " " << problem.m << "x" << problem.n << "x" << problem.slices;
      }
    }
  }
};

TEST_F(Reduction, ClassicShapes) {
  for (const ReduceTypes& types : kReduceTypes) {
    expect_right({types, 128, 256, 16});
    expect_right({types, 128, 64, 80}, true);
    expect_right({types, 128, 256, 90});
  }
}

TEST_F(Reduction, RandomProblems) {
  for (const ReduceTypes& types : kReduceTypes) {
    for (int round = 0; round < 24; ++round) {
      const std::int64_t unit = pick({1, 8});
      ReduceProblem problem{types, unit * draw(1, 24), draw(1, 40), draw(0, pick({3, 30, 700}))};
      problem.lda = problem.m + unit * draw(0, 2);
      problem.ldc = problem.m + unit * draw(0, 2);
      problem.ldd = problem.m + unit * draw(0, 2);
      problem.slice_stride = problem.lda * problem.n + unit * draw(0, 3);
      problem.alignment = pick({8, 256, 256});
      problem.alpha = types.scalars == Scalar::i32 ? 2 : pick({2.0, -0.3});
      problem.beta = pick({0.0, 3.0});
      expect_right(problem);
    }
  }
}

TEST_F(Reduction, ADroppedSliceIsCaught) {
  const ReduceProblem problem{kReduceTypes[0], 128, 64, 80};
  ReduceProblem fewer = problem;
  --fewer.slices;
  for (const bool integers : {true, false}) {
    bench::ReduceCheck check(memory_, problem, integers, false);
    memory_.run(check.bind(reduce_kernels()[0].plan(fewer)));
    EXPECT_THROW(check.verify(), bench::WrongResult);
  }
}

}  // namespace
}  // namespace flopgate::test
