#pragma once
// Runs a plan on small integers and compares every element, with each buffer pressed against an
// inaccessible page: a read past the end crashes, which no comparison of results would show.

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <random>
#include <span>
#include <vector>

#include "flopgate/gemm.hpp"
#include "kernels/arithmetic.hpp"

namespace flopgate::test {

/// Floats, all NaN, with `slack` more between them and the inaccessible page at one end.
class Fenced {
 public:
  Fenced(std::int64_t count, std::int64_t slack, bool at_end) {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    const std::size_t inner = round_up((count + slack) * sizeof(float), page);
    bytes_ = inner + 2 * page;
    mapping_ = mmap(nullptr, bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    all_ = {reinterpret_cast<float*>(static_cast<std::byte*>(mapping_) + page),
            inner / sizeof(float)};
    mprotect(all_.data(), inner, PROT_READ | PROT_WRITE);
    std::ranges::fill(all_, std::numeric_limits<float>::quiet_NaN());
    data_ = at_end ? all_.data() + all_.size() - count - slack : all_.data() + slack;
  }
  Fenced(const Fenced&) = delete;
  ~Fenced() { munmap(mapping_, bytes_); }

  float* data() const { return data_; }
  std::int64_t numbers() const {
    return std::ranges::count_if(all_, [](float value) { return !std::isnan(value); });
  }

 private:
  void* mapping_;
  std::size_t bytes_;
  std::span<float> all_;
  float* data_;
};

inline std::int64_t draw(std::mt19937& random, std::int64_t low, std::int64_t high) {
  return low + static_cast<std::int64_t>(random() % (high - low + 1));
}

/// A problem of this shape with random scalars and strides: dense, padded, or whole cache lines.
inline GemmProblem dress(std::mt19937& random, std::int64_t m, std::int64_t n, std::int64_t k) {
  const auto stride = [&](std::int64_t columns) {
    const std::int64_t kind = draw(random, 0, 2);
    return kind == 0 ? columns : kind == 1 ? columns + draw(random, 1, 9) : round_up(columns, 16);
  };
  const std::array alphas{1.0, 1.0, -2.0, 0.5};
  const std::array betas{0.0, 0.0, 1.0, -3.0};
  return {.layout = kRowMajor,
          .m = m,
          .n = n,
          .k = k,
          .lda = stride(k),
          .ldb = stride(n),
          .ldc = stride(n),
          .alpha = alphas[draw(random, 0, 3)],
          .beta = betas[draw(random, 0, 3)],
          .alignment = 4};
}

/// Vendors' kernels may read a little past an operand, so theirs are kept off the fence.
enum class Fence { tight, loose };

inline testing::AssertionResult is_exact(const GemmProblem& problem, const GemmPlan& plan,
                                         std::mt19937& random, Fence fence = Fence::tight) {
  const bool at_end = draw(random, 0, 2) != 0;
  const std::int64_t slack =
      (fence == Fence::loose ? 1024 : 0) + draw(random, 0, 1) * draw(random, 0, 15);
  const Fenced a(problem.a().span(), slack, at_end);
  const Fenced b(problem.b().span(), slack, at_end);
  const Fenced c(problem.c().span(), slack, at_end);
  const Fenced workspace(static_cast<std::int64_t>(round_up(plan.workspace_bytes, 256) / 4), 0,
                         true);
  const auto fill = [&](float* data, const Extent& extent) {
    for (std::int64_t i = 0; i < extent.rows; ++i) {
      for (std::int64_t j = 0; j < extent.columns; ++j) {
        // Odd, so that no product is zero.
        data[i * extent.ld + j] = static_cast<float>(2 * draw(random, -4, 3) + 1);
      }
    }
  };
  fill(a.data(), problem.a());
  fill(b.data(), problem.b());
  if (problem.beta != 0) fill(c.data(), problem.c());

  const std::int64_t ldb = problem.b().ld;
  const std::int64_t ldc = problem.c().ld;
  std::vector<double> expected;
  for (std::int64_t i = 0; i < problem.m; ++i) {
    for (std::int64_t j = 0; j < problem.n; ++j) {
      const float* row = a.data() + i * problem.a().ld;
      const float* column = b.data() + j;
      double sum = 0;
      for (std::int64_t k = 0; k < problem.k; ++k) sum += row[k] * column[k * ldb];
      const double old = problem.beta == 0 ? 0 : c.data()[i * ldc + j];
      expected.push_back(problem.alpha * sum + problem.beta * old);
    }
  }

  plan.launch({a.data(), b.data(), c.data(), workspace.data()});

  const auto failure = [&] {
    return testing::AssertionFailure()
           << plan.choice << " on " << problem.m << "x" << problem.n << "x" << problem.k
           << ", strides " << problem.lda << " " << problem.ldb << " " << problem.ldc << ", alpha "
           << problem.alpha << ", beta " << problem.beta << ", slack " << slack << ": ";
  };
  for (std::int64_t i = 0; i < problem.m; ++i) {
    for (std::int64_t j = 0; j < problem.n; ++j) {
      const float actual = c.data()[i * ldc + j];
      if (actual != expected[i * problem.n + j]) {
        return failure() << "C[" << i << ", " << j << "] is " << actual << ", not "
                         << expected[i * problem.n + j];
      }
    }
  }
  if (c.numbers() != problem.m * problem.n) return failure() << "it wrote outside C";
  return testing::AssertionSuccess();
}

}  // namespace flopgate::test
