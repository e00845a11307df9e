#pragma once

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "bench/cuda/device_memory.hpp"
#include "bench/verify/gemm_verify.hpp"
#include "kernels/cuda/runtime.hpp"

namespace flopgate::test {

inline constexpr std::array kTypes{Type::f32, Type::f64,    Type::f16,
                                   Type::i8,  Type::f16f32, Type::bf16f32};
inline constexpr std::array<Layout, 4> kLayouts{
    {{Order::n, Order::n}, {Order::n, Order::t}, {Order::t, Order::n}, {Order::t, Order::t}}};

/// Skips where there is no GPU.
class GpuTest : public testing::Test {
 protected:
  void SetUp() override {
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess || count == 0) GTEST_SKIP() << "no GPU";
  }

  std::int64_t draw(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(generator_() % (high - low + 1));
  }
  template <class T>
  T pick(std::initializer_list<T> values) {
    return values.begin()[draw(0, std::ssize(values) - 1)];
  }

  /// Half of the problems have aligned lines, and half have any stride and alignment.
  GemmProblem draw_problem(Type type, Layout layout, std::int64_t side, std::int64_t depth) {
    GemmProblem problem{type, layout, draw(1, side), draw(1, side), draw(1, depth)};
    const bool aligned = draw(0, 1) == 0;
    if (aligned && draw(0, 1) == 0) problem.m = (problem.m + 7) / 8 * 8;
    const auto stride = [&](const Extent& extent) {
      return aligned ? (extent.inner() + draw(15, 40)) / 16 * 16 : extent.inner() + draw(0, 5);
    };
    problem.lda = stride(problem.a());
    problem.ldb = stride(problem.b());
    problem.ldc = stride(problem.c());
    problem.alignment =
        aligned ? pick({16, 256}) : pick({static_cast<int>(size_of(output_scalar(type))), 256});
    problem.alpha = type == Type::i8 ? pick({1.0, -3.0}) : pick({1.0, -2.0, 0.3});
    problem.beta = type == Type::i8 ? pick({0.0, 0.0, 2.0}) : pick({0.0, 0.0, 1.0, -0.7});
    return problem;
  }

  testing::AssertionResult is_right(const GemmProblem& problem, const bench::Planner& planner) {
    try {
      bench::verify_gemm(memory_, problem, planner);
      return testing::AssertionSuccess();
    } catch (const bench::WrongResult& wrong) {
      return testing::AssertionFailure()
             << name(problem.type) << " " << name(problem.layout) << " " << planner(problem).choice
             << " " << problem.m << "x" << problem.n << "x" << problem.k << ", strides "
             << problem.lda << " " << problem.ldb << " " << problem.ldc << ", alignment "
             << problem.alignment << ": " << wrong.what();
    }
  }

  bench::DeviceMemory memory_;

 private:
  std::mt19937_64 generator_{2027};
};

inline bench::Planner planner_of(const std::string& kernel) {
  return [kernel](const GemmProblem& problem) { return plan_gemm(Backend::cuda, kernel, problem); };
}

}  // namespace flopgate::test
