// f32 must stay fp32: `auto`, and its route through halves, against SGEMM on many kinds of data.
#include <cmath>
#include <functional>
#include <map>

#include "bench/peers/cublas.hpp"
#include "kernels/cuda/hopper/model.hpp"
#include "kernels/cuda/hopper/prepare.hpp"
#include "tests/cuda/gpu_test.hpp"

namespace flopgate::test {
namespace {

namespace hopper = cuda::hopper;
using Generator = std::mt19937_64;
/// Makes the element at `across` (a row of A or a column of B) and `k`.
using Distribution = std::function<double(Generator&, std::int64_t across, std::int64_t k)>;

double uniform(Generator& g) { return std::uniform_real_distribution(-1.0, 1.0)(g); }
double normal(Generator& g) { return std::normal_distribution()(g); }
double spread(std::int64_t index, int widest) {
  return std::exp2(bench::Pattern{.seed = 7}.at(index, 0) * widest);
}

const std::map<std::string, Distribution>& distributions() {
  static const std::map<std::string, Distribution> kAll{
      {"uniform", [](Generator& g, auto...) { return uniform(g); }},
      {"positive", [](Generator& g, auto...) { return std::abs(uniform(g)); }},
      {"normal", [](Generator& g, auto...) { return normal(g); }},
      {"lognormal", [](Generator& g, auto...) { return std::exp(normal(g)); }},
      {"wide",
       [](Generator& g, auto...) { return std::copysign(std::exp(4 * normal(g)), uniform(g)); }},
      {"row_scaled",
       [](Generator& g, auto across, auto) { return normal(g) * spread(across, 30); }},
      {"k_scaled", [](Generator& g, auto, auto k) { return normal(g) * spread(k, 20); }},
      {"fading", [](Generator& g, auto, auto k) { return normal(g) * std::exp2(-k / 64.0); }},
      {"erupting", [](Generator& g, auto, auto k) { return normal(g) * (k == 150 ? 1e4 : 1); }},
      {"one_eruption", [](Generator& g, auto across,
                          auto k) { return normal(g) * (across == 70 && k == 150 ? 1e9 : 1); }},
      {"late", [](Generator& g, auto, auto k) { return k == 200 ? normal(g) : 0; }},
      {"sparse", [](Generator& g, auto...) { return g() % 50 == 0 ? normal(g) : 0; }},
      {"rectified", [](Generator& g, auto...) { return std::max(0.0, normal(g)); }},
      {"diagonal", [](Generator& g, auto across, auto k) { return across == k ? normal(g) : 0; }},
      {"small", [](Generator& g, auto...) { return uniform(g) * 1e-12; }},
      {"tiny", [](Generator& g, auto...) { return uniform(g) * 1e-20; }},
      {"huge", [](Generator& g, auto...) { return uniform(g) * 1e17; }}};
  return kAll;
}

class Accuracy : public GpuTest, public testing::WithParamInterface<std::string> {
 protected:
  /// Both inputs run along k.
  void load(std::int64_t m, std::int64_t n, std::int64_t k, const Distribution& distribution) {
    problem_ = {Type::f32, {Order::t, Order::n}, m, n, k};
    operands_ = bench::place_operands(memory_, problem_);
    for (const auto operand : {bench::kA, bench::kB}) {
      std::vector<float> values((operand == bench::kA ? m : n) * k);
      for (std::int64_t i = 0; i < std::ssize(values); ++i) {
        values[i] = static_cast<float>(distribution(generator_, i / k, i % k));
      }
      const bench::Matrix matrix = operands_->at(operand);
      memory_.copy(matrix.data, std::as_bytes(std::span(values)).data(), matrix.bytes());
    }
  }

  std::vector<float> product(const GemmPlan& plan) {
    const bench::Matrix c = operands_->at(bench::kC);
    memory_.poison(c);
    memory_.run(bench::bind(plan, *operands_));
    return memory_.fetch(reinterpret_cast<const float*>(c.data), problem_.m * problem_.n);
  }

  GemmPlan sgemm() const { return bench::cublas_gemm().plans(problem_).front(); }

  std::vector<GemmPlan> ours() const {
    std::vector<GemmPlan> plans{plan_gemm(Backend::cuda, "auto", problem_)};
    // `auto` takes one route for a shape, so add its best way of taking each route through halves.
    const cuda::Device device = cuda::current_device();
    if (device.capability != 90 || plans.front().choice == "dots") return plans;
    for (const auto engine : {hopper::Engine::wgmma, hopper::Engine::splitter}) {
      std::vector<hopper::Choice> list = hopper::choices(problem_, device);
      std::erase_if(list, [&](const auto& c) { return c.shape.engine != engine; });
      plans.push_back(hopper::plan(problem_, std::ranges::min(list, {}, [&](const auto& choice) {
                                     return hopper::predict(problem_, choice, device);
                                   })));
    }
    return plans;
  }

  bool screened_out() {
    const hopper::Split split = hopper::plan_split(problem_);
    const hopper::Screen screen =
        split
            .launch({operands_->at(bench::kA).data, operands_->at(bench::kB).data, nullptr,
                     memory_.workspace(split.workspace_bytes), memory_.stream()})
            .screen;
    return std::ranges::max(memory_.fetch(screen.flags, screen.blocks)) != 0;
  }

  GemmProblem problem_;
  std::optional<bench::Operands> operands_;

 private:
  Generator generator_{1};
};

TEST_P(Accuracy, WithinTwiceSgemm) {
  for (const auto& [m, n, k] : {std::array{256, 256, 32},
                                {256, 256, 48},
                                {256, 256, 203},
                                {384, 384, 1024},
                                {128, 128, 8192},
                                {1024, 1, 2048}}) {
    load(m, n, k, distributions().at(GetParam()));
    std::vector<bench::Position> all(static_cast<std::size_t>(m) * n);
    for (std::int64_t i = 0; i < std::ssize(all); ++i) all[i] = {i % m, i / m};
    const auto exact = memory_.dots(operands_->at(bench::kA), operands_->at(bench::kB), all);
    const auto worst_error = [&](const GemmPlan& plan) {
      const std::vector<float> c = product(plan);
      double worst = 0;
      for (std::size_t i = 0; i < c.size(); ++i) {
        const double error = std::abs(c[i] - exact[i].value);
        if (std::isnan(error)) return HUGE_VAL;
        if (error > 0) worst = std::max(worst, error / exact[i].magnitude);
      }
      return worst;
    };
    const double reference = std::max(worst_error(sgemm()), 0x1p-24);
    for (const GemmPlan& plan : ours()) {
      const double error = worst_error(plan);
      RecordProperty(std::to_string(k) + " " + plan.choice, std::to_string(error / reference));
      EXPECT_LE(error, 2 * reference) << "k = " << k << ", " << plan.choice;
    }
  }
}

std::vector<std::string> distribution_names() {
  std::vector<std::string> names;
  for (const auto& entry : distributions()) names.push_back(entry.first);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Data, Accuracy, testing::ValuesIn(distribution_names()),
                         [](const auto& test) { return test.param; });

using Special = Accuracy;

TEST_F(Special, InfinityAndNanLandWhereSgemmPutsThem) {
  const auto kind = [](float x) {
    return std::isnan(x) ? 'n' : !std::isinf(x) ? '.' : x > 0 ? '+' : '-';
  };
  for (const auto& [m, n, k] : {std::array{256, 256, 300}, {2048, 1, 388}}) {
    const bool lone = n == 1;
    load(m, n, k, [lone](Generator& g, auto across, auto) -> double {
      // A NaN in a lone column would reach every result.
      if (lone && across == 0) return normal(g);
      return std::array{HUGE_VAL, -HUGE_VAL, std::nan(""), 0.0, normal(g)}.at(
          std::min<std::uint64_t>(g() % 4000, 4));
    });
    const std::vector<float> expected = product(sgemm());
    ASSERT_GT(std::ranges::count(expected, '+', kind), 0);
    for (const GemmPlan& plan : ours()) {
      EXPECT_TRUE(std::ranges::equal(product(plan), expected, {}, kind, kind)) << plan.choice;
    }
  }
}

TEST_F(Special, LargeOrdinaryDataKeepsTheFastPath) {
  if (cuda::current_device().capability != 90) GTEST_SKIP() << "not a Hopper GPU";
  for (const char* kind : {"normal", "uniform", "positive", "row_scaled", "small"}) {
    const int side = kind == std::string("normal") ? 4096 : 512;
    load(side, side, 2049, distributions().at(kind));
    EXPECT_FALSE(screened_out()) << kind;
    // One step on the fp64 tensor cores would change the last bits.
    const auto through_halves = [&](hopper::Engine engine) {
      return product(hopper::plan(problem_, {.shape = {engine, 128, 128}}));
    };
    EXPECT_TRUE(through_halves(hopper::Engine::splitter) == through_halves(hopper::Engine::wgmma))
        << kind;
  }
  for (const char* kind : {"wide", "sparse", "k_scaled"}) {
    load(64, 64, 512, distributions().at(kind));
    EXPECT_TRUE(screened_out()) << kind;
  }
}

}  // namespace
}  // namespace flopgate::test
