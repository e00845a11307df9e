// flopgate-fit, on timings from a made-up GPU whose true costs are known. It needs no real one.
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <sstream>

#include "bench/cuda/tuning/timing.hpp"
#include "kernels/cuda/hopper/model.hpp"
#include "tests/support/scratch.hpp"

namespace flopgate::testing {
namespace {

namespace hopper = cuda::hopper;

constexpr cuda::Device kH100{90, 132, 50 << 20, 228 << 10};

GemmProblem streamed(std::int64_t index) {
  return {Type::f16f32, {Order::t, Order::n}, 5000 + 1111 * index, 8 << index % 4, 4096};
}

hopper::CostTable read_table(std::string text) {
  text.erase(0, text.find('{'));
  std::ranges::replace_if(text, [](char c) { return c == '{' || c == '}' || c == ','; }, ' ');
  std::istringstream in(text);
  std::array<double, sizeof(hopper::CostTable) / sizeof(double)> constants{};
  for (double& constant : constants) in >> constant;
  EXPECT_TRUE(in && (in >> std::ws).eof());
  return std::bit_cast<hopper::CostTable>(constants);
}

/// Summed in log time, over the choices of problems that the fit has not seen.
double error(const hopper::CostTable& believed, const hopper::CostTable& truth) {
  double sum = 0;
  for (int index = 1; index < 24; index += 3) {
    const GemmProblem problem = streamed(index);
    for (const hopper::Choice& choice : hopper::choices(problem, kH100)) {
      sum += std::abs(std::log(hopper::predict(problem, choice, kH100, believed) /
                               hopper::predict(problem, choice, kH100, truth)));
    }
  }
  return sum;
}

TEST(Fit, LearnsThatRelaysAreDearAndLeavesOtherRowsAlone) {
  hopper::CostTable truth = hopper::kCosts;
  const std::size_t row = hopper::cost_row(streamed(0), {}, kH100);
  truth.at(row).relay += 5;
  std::ostringstream timings;
  // With only a few problems, the penalties would hold the constants near their start.
  for (int index = 0; index < 96; index += 3) {
    const GemmProblem problem = streamed(index);
    for (const hopper::Choice& choice : hopper::choices(problem, kH100)) {
      timings << bench::Timing{kH100, problem, choice,
                               hopper::predict(problem, choice, kH100, truth)};
    }
  }
  const Scratch scratch;
  scratch.write("timings", timings.str());
  scratch.expect(0, "flopgate-fit < timings > costs");
  hopper::CostTable fitted = read_table(scratch.read("costs"));
  EXPECT_LT(error(fitted, truth), error(hopper::kCosts, truth) / 4);
  fitted.at(row) = hopper::kCosts.at(row);
  using Bytes = std::array<std::byte, sizeof(hopper::CostTable)>;
  EXPECT_EQ(std::bit_cast<Bytes>(fitted), std::bit_cast<Bytes>(hopper::kCosts));
}

TEST(Fit, RefusesOtherText) {
  EXPECT_THAT(Scratch().expect(2, "echo 132 m n k | flopgate-fit"),
              ::testing::HasSubstr("not flopgate-sweep's output"));
}

}  // namespace
}  // namespace flopgate::testing
