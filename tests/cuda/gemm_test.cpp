// Every CUDA kernel in the table, on seeded random problems and on the awkward ones.
#include "bench/cuda/timer.hpp"
#include "tests/cuda/gpu_test.hpp"

namespace flopgate::test {
namespace {

class CudaGemm : public GpuTest, public testing::WithParamInterface<std::string> {
 protected:
  std::vector<Type> types() const {
    std::vector<Type> list(kTypes.begin(), kTypes.end());
    if (cuda::current_device().capability < 80) std::erase(list, Type::bf16f32);
    return list;
  }
  bench::Planner planner_ = planner_of(GetParam());
};

TEST_P(CudaGemm, RandomProblems) {
  for (const Type type : types()) {
    for (const Layout layout : kLayouts) {
      for (int round = 0; round < 4; ++round) {
        // Deep and narrow problems take the split-K paths.
        const GemmProblem problem = round == 0 ? draw_problem(type, layout, 70, 1200)
                                               : draw_problem(type, layout, 330, 150);
        EXPECT_TRUE(is_right(problem, planner_));
      }
    }
  }
}

TEST_P(CudaGemm, DegenerateSizes) {
  for (const Type type : types()) {
    for (const auto& [m, n, k] :
         {std::array{1, 1, 1}, {5, 3, 0}, {0, 4, 4}, {4, 0, 4}, {1, 300, 7}}) {
      for (const double beta : {0.0, 2.0}) {
        EXPECT_TRUE(is_right({.type = type, .m = m, .n = n, .k = k, .beta = beta}, planner_));
      }
    }
  }
}

TEST_P(CudaGemm, LargeOperandsPastTwoToThe31) {
  std::size_t free = 0;
  std::size_t total = 0;
  ASSERT_EQ(cudaMemGetInfo(&free, &total), cudaSuccess);
  if (free < std::size_t{40} << 30) GTEST_SKIP() << "needs 40 GiB";
  constexpr std::int64_t kLong = 65552;
  constexpr std::int64_t kHalf = 32784;
  std::vector<GemmProblem> problems{{Type::f16, kLayouts[0], kLong, kHalf, 8},
                                    {Type::i8, kLayouts[1], kLong, 3, kHalf},
                                    {Type::f16f32, kLayouts[2], 3, kLong, kHalf + 1}};
  if (GetParam() == "auto" || GetParam() == "huge") {
    problems.push_back({Type::f32, kLayouts[3], kLong, 256, kHalf});
    problems.push_back({Type::f64, kLayouts[0], kLong, kHalf, 8});
    problems.push_back({Type::i8, kLayouts[2], 2 * kLong, 1, kHalf});
  }
  for (const GemmProblem& problem : problems) {
    EXPECT_NO_THROW(bench::verify_exact(memory_, problem, planner_));
  }
}

TEST_P(CudaGemm, RepeatsBitForBitInAGraph) {
  std::vector<GemmProblem> problems;
  for (const Type type : types()) {
    problems.push_back({type, kLayouts[0], 200, 136, 2000});
    problems.push_back({type, kLayouts[2], 200, 1, 2000});
  }
  for (const GemmProblem& problem : problems) {
    const Type type = problem.type;
    const bench::Operands operands = bench::place_operands(memory_, problem);
    bench::GemmCheck check(memory_, problem, operands, bench::random_inputs(type));
    const bench::Launch launch = bench::bind(planner_(problem), operands);
    const bench::Matrix c = operands.at(bench::kC);
    memory_.run(launch);
    const std::vector<std::byte> first = memory_.fetch(c.data, c.bytes());

    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    void* workspace = memory_.workspace(launch.workspace_bytes);
    ASSERT_EQ(cudaStreamBeginCapture(memory_.stream(), cudaStreamCaptureModeGlobal), cudaSuccess);
    launch.enqueue(0, workspace, memory_.stream());
    launch.enqueue(0, workspace, memory_.stream());
    ASSERT_EQ(cudaStreamEndCapture(memory_.stream(), &graph), cudaSuccess);
    ASSERT_EQ(cudaGraphInstantiate(&executable, graph), cudaSuccess);
    for (int replay = 0; replay < 3; ++replay) {
      check.reset_output();
      ASSERT_EQ(cudaGraphLaunch(executable, memory_.stream()), cudaSuccess);
      EXPECT_TRUE(memory_.fetch(c.data, c.bytes()) == first) << name(type);
    }
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
  }
}

/// With a few, a kernel could keep its small operands in L2 by marking the large one for eviction.
TEST_F(GpuTest, AColdBatchHasManyMoreCopiesThanCoverL2) {
  const double l2 = cuda::current_device().l2_bytes;
  EXPECT_GT(bench::GpuTimer(memory_).cold_copies({.bytes = l2}), 8);
}

std::vector<std::string> cuda_kernel_names() {
  std::vector<std::string> names;
  for (const GemmKernel& kernel : gemm_kernels()) {
    if (kernel.backend == Backend::cuda) names.push_back(kernel.name);
  }
  return names;
}

INSTANTIATE_TEST_SUITE_P(Table, CudaGemm, testing::ValuesIn(cuda_kernel_names()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace flopgate::test
