#include "kernels/cuda/kernels.hpp"
#include "tests/cuda/gpu_test.hpp"

namespace flopgate::test {
namespace {

class WarpMultiply : public GpuTest, public testing::WithParamInterface<int> {};

TEST_P(WarpMultiply, IsExact) {
  const auto order = [](int bit) { return (GetParam() >> bit & 1) == 0 ? Order::n : Order::t; };
  const int tile = GetParam() / 8;
  GemmProblem problem{Type::f16f32,
                      {order(0), order(1), order(2)},
                      std::array{16, 32, 32, 64}.at(tile),
                      std::array{16, 16, 32, 32}.at(tile),
                      16};
  const GemmKernel kernel = cuda::warp_multiply();
  ASSERT_FALSE(kernel.refusal(problem));
  EXPECT_TRUE(is_right(problem, kernel.plan));
  problem.lda = problem.ldb = problem.ldc = 64 + 8 * draw(1, 9);
  EXPECT_TRUE(is_right(problem, kernel.plan));
}

INSTANTIATE_TEST_SUITE_P(AllTilesAndLayouts, WarpMultiply, testing::Range(0, 32));

}  // namespace
}  // namespace flopgate::test
