// The ways to run a problem on Hopper, including those that the model would not choose for it.
#include "kernels/cuda/hopper/choice.hpp"
#include "kernels/cuda/hopper/lookahead.hpp"
#include "tests/cuda/gpu_test.hpp"

namespace flopgate::test {
namespace {

namespace hopper = cuda::hopper;

constexpr cuda::Device kH100{90, 132, 50 << 20, 228 << 10};

class Hopper : public GpuTest, public testing::WithParamInterface<Type> {
 protected:
  /// A smaller device makes small problems eligible for pairs of blocks.
  void try_choices(int problems, std::int64_t side, std::int64_t depth, int sms) {
    cuda::Device device = cuda::current_device();
    if (device.capability != 90) GTEST_SKIP() << "not a Hopper GPU";
    device.sms = sms;
    for (int round = 0; round < problems; ++round) {
      const GemmProblem problem = draw_problem(GetParam(), kLayouts.at(round % 4), side, depth);
      const std::vector<hopper::Choice> list = hopper::choices(problem, device);
      for (int i = 0; i < 3; ++i) {
        const hopper::Choice choice = list.at(draw(0, std::ssize(list) - 1));
        EXPECT_TRUE(
            is_right(problem, [&](const GemmProblem& p) { return hopper::plan(p, choice); }));
      }
    }
  }

  /// Checks every choice after that many launches of it in a row.
  void try_every_choice(const GemmProblem& problem, int launches) {
    const cuda::Device device = cuda::current_device();
    if (device.capability != 90) GTEST_SKIP() << "not a Hopper GPU";
    const bench::Operands operands = bench::place_operands(memory_, problem);
    bench::GemmCheck check(memory_, problem, operands, bench::random_inputs(problem.type));
    for (const hopper::Choice& choice : hopper::choices(problem, device)) {
      const bench::Launch launch = bench::bind(hopper::plan(problem, choice), operands);
      void* workspace = memory_.workspace(launch.workspace_bytes);
      check.reset_output();
      for (int i = 0; i < launches; ++i) launch.enqueue(0, workspace, memory_.stream());
      ASSERT_NO_THROW(check.verify()) << hopper::describe(choice);
    }
  }
};

TEST_P(Hopper, RandomChoices) {
  try_choices(4, 500, 400, 4);
  try_choices(4, 200, 1500, 132);
}

/// Sparse data makes the screen turn the halves down, in every shape, layout and alignment.
TEST_F(GpuTest, HopperFallsBackFromHalvesInEveryChoice) {
  cuda::Device device = cuda::current_device();
  if (device.capability != 90) GTEST_SKIP() << "not a Hopper GPU";
  device.sms = 8;
  for (int round = 0; round < 24; ++round) {
    GemmProblem problem;
    do {
      problem = draw_problem(Type::f32, kLayouts.at(round % 4), 450, 400);
    } while (problem.k < 64);
    std::vector<hopper::Choice> list = hopper::choices(problem, device);
    std::erase_if(list, [](const auto& c) { return c.shape.engine == hopper::Engine::dmma; });
    const GemmPlan plan = hopper::plan(problem, list.at(draw(0, std::ssize(list) - 1)));
    bench::GemmInputs inputs = bench::random_inputs(Type::f32);
    inputs.a.period = 3;
    EXPECT_NO_THROW(bench::run_checked(memory_, problem, plan, inputs, {})) << plan.choice;
  }
}

/// With one step of k and tiles that overhang C, blocks of a cluster finish far apart. None may
/// exit while another still signals it, and no stage may be refilled while it is still being read.
TEST_P(Hopper, LargeRunsOfShortTilesStayRight) {
  try_every_choice({GetParam(), kLayouts[0], 640, 14720, 64}, 20);
}

/// Several waves of tiles, with enough steps for one's results to wait during the next, and for k
/// to run backwards. Both edges of C cut through a tile.
TEST_P(Hopper, LargeRunsOfLongTilesStayRight) {
  const int k = 7 * hopper::depth_of(GetParam());
  for (const Layout layout : kLayouts) try_every_choice({GetParam(), layout, 4400, 2320, k}, 1);
}

/// Only B's own rows are copied, and some blocks of a cluster have no column to sum.
TEST_P(Hopper, FewColumnsStayRight) {
  const int k = 8 * hopper::depth_of(GetParam());
  for (const int n : {1, 21}) try_every_choice({GetParam(), kLayouts[0], 32, n, k}, 1);
}

/// Each launch looks ahead at the input that the one before is passing through L2.
TEST_P(Hopper, LargeStreamsStayRight) {
  const int k = 80 * hopper::depth_of(GetParam());
  try_every_choice({GetParam(), {Order::t, Order::n}, 4200, 3, k}, 2);
  try_every_choice({GetParam(), {Order::n, Order::t}, 16, 4208, k}, 2);
}

/// Later launches find the parcels of earlier ones in the workspace, and must not take them.
TEST_P(Hopper, RelaysHandOverAfreshInEachLaunch) {
  const cuda::Device device = cuda::current_device();
  if (device.capability != 90) GTEST_SKIP() << "not a Hopper GPU";
  const GemmProblem problem{GetParam(), kLayouts.at(draw(0, 3)), 600, 520,
                            std::int64_t{40} * hopper::depth_of(GetParam()) - 16};
  std::vector<hopper::Choice> list = hopper::choices(problem, device);
  std::erase_if(list, [](const auto& choice) { return !choice.relays; });
  ASSERT_FALSE(list.empty());
  for (int round = 0; round < 3; ++round) {
    const GemmPlan plan = hopper::plan(problem, list.at(draw(0, std::ssize(list) - 1)));
    for (const std::uint64_t seed : {11, 12}) {
      bench::GemmInputs inputs = bench::random_inputs(problem.type);
      inputs.a.seed = seed;
      EXPECT_NO_THROW(bench::run_checked(memory_, problem, plan, inputs, {})) << plan.choice;
    }
  }
}

TEST_P(Hopper, LargeRandomChoices) {
  try_choices(40, 600, 900, 8);
  try_choices(40, 300, 6000, 132);
  try_choices(24, 5000, 500, 132);
}

INSTANTIATE_TEST_SUITE_P(Types, Hopper, testing::ValuesIn(kTypes),
                         [](const auto& test) { return std::string(name(test.param)); });

TEST(Relay, CoversEachStepOnceAndWaitsOnlyForEarlierClusters) {
  std::mt19937 generator(1);
  const auto up_to = [&](int most) { return std::uniform_int_distribution(1, most)(generator); };
  int helped = 0;
  for (int round = 0; round < 2000; ++round) {
    const int clusters = up_to(264);
    const int units = up_to(3 * clusters);
    const int steps = up_to(300);
    const hopper::Relay relay(units, clusters, steps);
    if (relay.legs() == 1) continue;
    helped += relay.helped() > 0 ? 1 : 0;
    ASSERT_LE(relay.runners(), clusters);
    ASSERT_EQ(relay.whole() % clusters, 0);
    ASSERT_EQ(relay.whole() + relay.relayed(), units);
    // In the order of the grid, each unit must meet its legs one after another.
    std::vector<std::pair<int, int>> legs_and_steps(relay.relayed());
    for (int cluster = 0; cluster < relay.runners(); ++cluster) {
      const hopper::Relay::Leg leg = relay.first(cluster);
      ASSERT_LT(leg.steps.begin, leg.steps.end);
      for (int unit = leg.unit; unit >= 0; unit = relay.after(cluster, unit)) {
        ASSERT_EQ(legs_and_steps.at(unit), std::pair(leg.index, leg.steps.begin));
        legs_and_steps.at(unit) = {leg.index + 1, leg.steps.end};
      }
    }
    ASSERT_EQ(std::ranges::count(legs_and_steps, std::pair(relay.legs(), steps)), relay.relayed());
  }
  EXPECT_GT(helped, 500);
}

TEST(HopperChoice, EveryProblemHasOneThatFitsItsDepth) {
  for (const Type type : kTypes) {
    for (const std::int64_t m : {1, 33, 4096, 1 << 20}) {
      for (const std::int64_t n : {1, 65, 4096}) {
        for (const std::int64_t k : {1, 100, 4096, 500000}) {
          const GemmProblem problem{type, kLayouts[0], m, n, k};
          ASSERT_TRUE(hopper::accepts(problem, kH100));
          const hopper::Choice choice = hopper::choose(problem, kH100);
          const int depth = hopper::depth_of(type);
          EXPECT_LE(choice.cuts(), (k + depth - 1) / depth);
        }
      }
    }
  }
}

/// Such grids ran at two speeds, which a gate cannot tell from a regression.
TEST(HopperChoice, LongStreamsNeverLeaveHalfOfTheDeviceFree) {
  for (const std::int64_t m : {1, 64, 2112, 6144, 7168}) {
    const GemmProblem problem{Type::f16f32, {Order::t, Order::n}, m, 8, (64 << 20) / m / 64 * 64};
    ASSERT_TRUE(hopper::is_streamed(problem, kH100));
    const std::vector<hopper::Choice> list = hopper::choices(problem, kH100);
    ASSERT_FALSE(list.empty());
    for (const hopper::Choice& choice : list) {
      if (choice.relays) continue;
      EXPECT_GT(2 * hopper::block_count(problem, choice) * choice.cuts(),
                hopper::usable_sms(kH100, choice) * choice.resident);
    }
  }
}

TEST(HopperChoice, ShortStreamsLeaveHalfOfTheDeviceFreeOnlyInClustersOfWholeSms) {
  for (const Type type : kTypes) {
    const std::int64_t k = 24 * std::int64_t{hopper::depth_of(type)};
    const GemmProblem problem{type, {Order::t, Order::n}, 16384, 2, k};
    ASSERT_TRUE(hopper::is_streamed(problem, kH100));
    for (const hopper::Choice& choice : hopper::choices(problem, kH100)) {
      if (choice.relays || (choice.cluster() > 1 && choice.resident == 1)) continue;
      EXPECT_GT(2 * hopper::block_count(problem, choice) * choice.cuts(),
                hopper::usable_sms(kH100, choice) * choice.resident);
    }
  }
}

/// A stream's steps are so short that such a helper finishes last, by up to a fifth of the time.
TEST(HopperChoice, ShortStreamsNeverGiveAHelperOverSixteenLegs) {
  for (const Type type : {Type::f16, Type::f16f32, Type::i8}) {
    for (std::int64_t m = 4096; m <= 8448; m += 64) {
      const std::int64_t k = 200 * std::int64_t{hopper::depth_of(type)};
      const GemmProblem problem{type, {Order::t, Order::n}, m, 16, k};
      ASSERT_TRUE(hopper::is_streamed(problem, kH100));
      const hopper::Choice choice = hopper::choose(problem, kH100);
      EXPECT_LE(hopper::relay_of(problem, choice, kH100).helped(), 16) << name(type) << " " << m;
    }
  }
}

TEST(HopperChoice, OtherGpusAreLeftToTheTilings) {
  for (const int capability : {75, 80, 89, 100, 120}) {
    EXPECT_FALSE(hopper::accepts({Type::f32, kLayouts[0], 64, 64, 64}, {capability, 100}));
  }
}

}  // namespace
}  // namespace flopgate::test
