// The verifier must pass right kernels and catch subtly wrong ones, even at a great depth.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "bench/verify/gemm_verify.hpp"
#include "bench/verify/host_memory.hpp"

namespace flopgate::bench {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Sums in T, in order. `term` may tamper with each product.
template <class T, class Term>
Planner summing(Term term) {
  return [term](const GemmProblem& p) {
    return GemmPlan{[p, term](const GemmArgs& args) {
      for (std::int64_t i = 0; i < p.m * p.n; ++i) {
        const std::int64_t row = i % p.m;
        const std::int64_t column = i / p.m;
        T sum = 0;
        for (std::int64_t k = 0; k < p.k; ++k) {
          const auto a = static_cast<float>(static_cast<const T*>(args.a)[p.a().offset(row, k)]);
          const auto b = static_cast<float>(static_cast<const T*>(args.b)[p.b().offset(k, column)]);
          sum = static_cast<T>(static_cast<float>(sum) + term(a, b, k));
        }
        T& c = static_cast<T*>(args.c)[p.c().offset(row, column)];
        c = static_cast<T>(p.alpha * static_cast<double>(sum) +
                           (p.beta == 0 ? 0 : p.beta * static_cast<double>(c)));
      }
    }};
  };
}

float right(float a, float b, std::int64_t /*k*/) { return a * b; }
float nothing(float /*a*/, float /*b*/, std::int64_t /*k*/) { return 0; }
float drops_a_tile(float a, float b, std::int64_t k) { return k / 8 == 1234 ? 0 : a * b; }
float drops_one_step(float a, float b, std::int64_t k) { return k == 16383 ? 0 : a * b; }
float tf32(float a, float b, std::int64_t /*k*/) {
  const auto round = [](float x) {
    return std::bit_cast<float>((std::bit_cast<std::uint32_t>(x) + 0x1000) & ~0x1FFFU);
  };
  return round(a) * round(b);
}

class Verify : public testing::Test {
 protected:
  auto verifying(const GemmProblem& problem, const Planner& planner) {
    return [=, this] { verify_gemm(memory_, problem, planner); };
  }
  /// A right kernel, followed by `damage` to C.
  template <class Damage>
  static Planner then(Damage damage) {
    return [damage](const GemmProblem& problem) {
      return GemmPlan{[=](const GemmArgs& args) {
        summing<float>(right)(problem).launch(args);
        damage(static_cast<float*>(args.c));
      }};
    };
  }

  HostMemory memory_;
  const GemmProblem deep_float_{.type = Type::f32, .m = 4, .n = 3, .k = 16384};
  const GemmProblem deep_half_{.type = Type::f16, .m = 4, .n = 3, .k = 16384};
  const GemmProblem padded_{.m = 30, .n = 20, .k = 10, .lda = 31, .ldb = 13, .ldc = 32};
};

TEST_F(Verify, RightKernelsPass) {
  EXPECT_LT(verify_gemm(memory_, deep_float_, summing<float>(right)), 1e-6);
  EXPECT_GT(verify_gemm(memory_, deep_half_, summing<Half>(right)), 1e-5);
  GemmProblem scaled = padded_;
  scaled.alpha = 0.3;
  scaled.beta = -1.7;
  EXPECT_LT(verify_gemm(memory_, scaled, summing<float>(right)), 1e-6);
}

TEST_F(Verify, ZerosAndDroppedStepsFailAtGreatDepth) {
  for (const auto term : {nothing, drops_a_tile, drops_one_step}) {
    EXPECT_THROW(verifying(deep_float_, summing<float>(term))(), WrongResult);
    EXPECT_THROW(verifying(deep_half_, summing<Half>(term))(), WrongResult);
  }
}

TEST_F(Verify, ZerosFailOnRealsAlone) {
  const Operands operands = place_operands(memory_, deep_half_);
  GemmCheck check(memory_, deep_half_, operands, random_inputs(Type::f16));
  memory_.run(bind(summing<Half>(nothing)(deep_half_), operands));
  EXPECT_THROW(check.verify(), WrongResult);
}

TEST_F(Verify, Tf32FailsAtGreatDepth) {
  EXPECT_THAT(verifying(deep_float_, summing<float>(tf32)),
              ThrowsMessage<WrongResult>(HasSubstr("TF32")));
}

TEST_F(Verify, OneBadElementIsNamed) {
  EXPECT_THAT(verifying(padded_, then([](float* c) { c[7 + 11 * 32] += 1; })),
              ThrowsMessage<WrongResult>(HasSubstr("C(7, 11)")));
  EXPECT_THAT(verifying(padded_, then([](float* c) { c[29 + 19 * 32] = std::nanf(""); })),
              ThrowsMessage<WrongResult>(HasSubstr("C(29, 19) is nan")));
}

TEST_F(Verify, WritesOutsideTheMatrixAreNamed) {
  EXPECT_THAT(verifying(padded_, then([](float* c) { c[30 + 2 * 32] = 0; })),
              ThrowsMessage<WrongResult>(HasSubstr("padding after column 2")));
  EXPECT_THAT(verifying(padded_, then([](float* c) { c[30 + 19 * 32] = 0; })),
              ThrowsMessage<WrongResult>(HasSubstr("past the end")));
  EXPECT_THAT(verifying(padded_, then([](float* c) { c[-1] = 0; })),
              ThrowsMessage<WrongResult>(HasSubstr("before the start")));
}

TEST_F(Verify, AWrongResultIsDumped) {
  const std::filesystem::path folder = testing::TempDir() + "/dump" + std::to_string(getpid());
  EXPECT_THROW(verify_gemm(memory_, {.m = 1, .n = 2, .k = 1}, summing<float>(nothing), folder),
               WrongResult);
  const auto read = [&](const char* name) {
    std::array<double, 2> values{};
    char comma = 0;
    std::ifstream(folder / name) >> values[0] >> comma >> values[1];
    return values;
  };
  const double a = read("a.csv")[0];
  EXPECT_NE(a, 0);
  EXPECT_THAT(read("expected.csv"),
              testing::ElementsAre(a * read("b.csv")[0], a * read("b.csv")[1]));
  EXPECT_THAT(read("actual.csv"), testing::ElementsAre(0, 0));
  std::filesystem::remove_all(folder);
}

TEST_F(Verify, AShapeTooLargeForMemorySaysSo) {
  EXPECT_THAT(verifying({.m = 2000000000, .n = 2000000000, .k = 9}, summing<float>(right)),
              ThrowsMessage<std::runtime_error>(HasSubstr("does not fit in memory")));
}

}  // namespace
}  // namespace flopgate::bench
