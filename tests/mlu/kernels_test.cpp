// The BANG C kernels on every profile of the emulator.
#include <cmath>
#include <random>

#include "flopgate/gemm.hpp"
#include "tests/mlu/emulated.hpp"

namespace flopgate::mlu::emulator {
namespace {

GemmProblem shape(std::int64_t m, std::int64_t n, std::int64_t k) {
  return {.type = Type::f16, .layout = kRowMajor, .m = m, .n = n, .k = k};
}

using Draw = std::function<double(std::mt19937&)>;

double nonzero_integer(std::mt19937& random) { return std::array{-2, -1, 1, 2}[random() % 4]; }
double small_real(std::mt19937& random) {
  return static_cast<double>(random() % 2001) * 1e-4 - 0.1;
}

/// The padding is NaN, so reading it shows.
std::vector<half> matrix(const Extent& extent, const Draw& draw, std::mt19937& random) {
  std::vector<half> values(extent.span(), NAN);
  for (std::int64_t i = 0; i < extent.span(); ++i) {
    if (i % extent.ld < extent.columns) values[i] = draw(random);
  }
  return values;
}

/// The largest difference from a product in double, in units of the larger of it and `unit`.
double worst_error(std::string_view kernel, const GemmProblem& problem, const Draw& draw,
                   double unit = 1) {
  std::mt19937 random(problem.m + problem.n + problem.k);
  const std::vector<half> a = matrix(problem.a(), draw, random);
  const std::vector<half> b = matrix(problem.b(), draw, random);
  const std::vector<half> c =
      matrix(problem.c(), problem.beta == 0 ? [](std::mt19937&) { return NAN; } : draw, random);
  const OnDevice device_a(a), device_b(b), device_c(c);
  const Queue queue = make_queue();
  plan_gemm(Backend::mlu_emu, kernel, problem)
      .launch({device_a.get(), device_b.get(), device_c.get(), nullptr, queue.get()});
  sync(queue);

  const std::vector<half> actual = device_c.read();
  const std::int64_t lda = problem.a().ld, ldb = problem.b().ld, ldc = problem.c().ld;
  double worst = 0;
  for (std::int64_t i = 0; i < std::ssize(c); ++i) {
    if (i % ldc >= problem.n) {
      if (actual[i].bits != c[i].bits) return INFINITY;
      continue;
    }
    double sum = 0;
    for (std::int64_t k = 0; k < problem.k; ++k) {
      sum += double{a[i / ldc * lda + k]} * double{b[k * ldb + i % ldc]};
    }
    const double expected = problem.alpha * sum + (problem.beta == 0 ? 0 : problem.beta * c[i]);
    if (std::isnan(actual[i])) return INFINITY;
    worst = std::max(worst, std::abs(actual[i] - expected) / std::max(unit, std::abs(expected)));
  }
  return worst;
}

Counts counts_of(std::string_view kernel, const GemmProblem& problem) {
  take_counts();
  EXPECT_EQ(worst_error(kernel, problem, nonzero_integer), 0);
  return take_counts();
}

TEST(MluKernels, AutoIsExactOnRandomShapesStridesAndScalars) {
  std::mt19937 random(2027);
  const auto size = [&](int bits) {
    const unsigned limit = 2U << random() % bits;
    return static_cast<std::int64_t>(random() % limit);
  };
  for (int trial = 0; trial < 150; ++trial) {
    const OnCard on(kProfiles[trial % 3]);
    GemmProblem problem = shape(1 + size(5), 1 + size(8), size(10));
    problem.lda = problem.k + size(3);
    problem.ldb = problem.n + size(3);
    problem.ldc = problem.n + size(3);
    problem.alpha = std::array{1.0, -0.5, 2.0}[random() % 3];
    problem.beta = std::array{0, 1, -3}[random() % 3];
    ASSERT_EQ(worst_error("auto", problem, nonzero_integer), 0) << trial;
  }
}

TEST(MluKernels, AutoIsExactAtTheEdgesOfItsTiles) {
  for (const Profile& card : kProfiles) {
    const OnCard on(card);
    GemmProblem many_tiles_a_task = shape(203, 260, 3);
    many_tiles_a_task.beta = 2;
    GemmProblem pitch_beyond_an_int = shape(1, 70, 1);
    pitch_beyond_an_int.lda = pitch_beyond_an_int.ldb = pitch_beyond_an_int.ldc = (1LL << 31) - 1;
    for (const GemmProblem& problem :
         {shape(0, 5, 5), shape(5, 0, 5), shape(9, 65, 0), shape(1, 1, 1), shape(8, 64, 256),
          shape(9, 65, 257), shape(7, 63, 511), shape(140, 65, 257), many_tiles_a_task,
          pitch_beyond_an_int}) {
      EXPECT_EQ(worst_error("auto", problem, nonzero_integer), 0) << problem.m;
    }
  }
}

TEST(MluKernels, AutoAccumulatesInFloat) {
  // One rounding to half, on sums whose small terms a half accumulator would lose.
  const Draw positive = [](std::mt19937& random) { return std::abs(small_real(random)); };
  EXPECT_LE(worst_error("auto", shape(2, 9, 20000), positive), 0x1p-11 * 1.01);
  EXPECT_LE(worst_error("auto", shape(4, 128, 128), small_real, 1e-3), 0x1p-11 * 1.01);
  EXPECT_GT(worst_error("classic", shape(4, 128, 128), small_real, 1e-3), 0x1p-11 * 2);
}

TEST(MluKernels, ClassicIsRightUpToItsLimits) {
  for (const Profile& card : kProfiles) {
    const OnCard on(card);
    GemmProblem padded = shape(3, 96, 192);
    padded.lda = padded.ldb = padded.ldc = 199;
    for (const GemmProblem& problem :
         {shape(4, 128, 128), shape(8, 32, 2048), shape(16, 1024, 64), padded}) {
      EXPECT_EQ(worst_error("classic", problem, nonzero_integer), 0) << problem.m;
    }
    EXPECT_LE(worst_error("classic", shape(4, 128, 128), small_real), 2e-4);
  }
}

TEST(MluKernels, ClassicRefusesWhatItCannotHold) {
  GemmProblem scaled = shape(4, 128, 128);
  scaled.beta = 1;
  for (const GemmProblem& problem :
       {shape(9, 32, 2048), shape(17, 1024, 64), shape(1, 288, 256), shape(1, 0, 4096),
        shape(4, 128, 96), shape(4, 100, 128), shape(4, 128, 0), scaled}) {
    EXPECT_THROW(plan_gemm(Backend::mlu_emu, "classic", problem), Refused) << problem.m;
  }
}

TEST(MluKernels, AutoMakesATenthOfTheCallsAndEveryProductIsAnIntrinsics) {
  for (const Profile& card : kProfiles) {
    const OnCard on(card);
    const Counts classic = counts_of("classic", shape(4, 128, 128));
    const Counts tiled = counts_of("auto", shape(4, 128, 128));
    EXPECT_GE(classic.calls, 10 * tiled.calls);
    EXPECT_EQ(classic.multiplies, 4 * 128 * 128);
    EXPECT_EQ(tiled.multiplies, 4 * 128 * 128);
  }
}

TEST(MluKernels, AutoSpreadsOverEveryCoreAndHidesItsCopies) {
  const OnCard on(kMlu270);
  const Counts counted = counts_of("auto", shape(32, 512, 1024));
  EXPECT_EQ(counted.tasks, 16);
  EXPECT_EQ(counted.busiest_task_elements * 16, counted.elements);
  // Nothing can hide a task's first load and last store.
  EXPECT_EQ(counted.exposed_bytes, 16 * 2 * (8 * 256 + 256 * 64 + 8 * 64));
}

}  // namespace
}  // namespace flopgate::mlu::emulator
