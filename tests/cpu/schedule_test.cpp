#include "kernels/cpu/schedule.hpp"

#include <gtest/gtest.h>

#include <array>
#include <tuple>

namespace flopgate::cpu {
namespace {

constexpr std::array kIsas{Isa{"wide", 16, 8, 48}, Isa{"narrow", 4, 6, 8}};

Schedule choose(Index m, Index n, Index k, int threads = 1, Index l2_bytes = 1 << 20) {
  return choose_schedule({.layout = kRowMajor, .m = m, .n = n, .k = k, .threads = threads},
                         {kIsas, l2_bytes});
}

TEST(CpuSchedule, FollowsTheShape) {
  EXPECT_EQ(describe(choose(4, 128, 128)), "tiles, wide");
  EXPECT_EQ(describe(choose(8, 4096, 4096)), "stream, wide");
  EXPECT_EQ(describe(choose(1024, 1024, 1024)), "packed, wide");
  EXPECT_EQ(describe(choose(1000, 3, 1000)), "dots, wide");
  EXPECT_EQ(describe(choose(8, 8, 8)), "tiles, narrow");
  EXPECT_EQ(describe(choose(3, 3, 3)), "dots, wide");
}

TEST(CpuSchedule, FollowsTheCache) {
  EXPECT_EQ(choose(4, 1024, 1024, 1, 1 << 20).blocking.method, Method::stream);
  for (const Index l2_bytes : {256 << 10, 512 << 10, 2 << 20}) {
    const Blocking blocking = choose(2048, 2048, 2048, 1, l2_bytes).blocking;
    EXPECT_LT(blocking.depth * blocking.width * 4, l2_bytes);
    EXPECT_GE(blocking.depth * blocking.width * 4, l2_bytes / 4);
  }
}

TEST(CpuSchedule, ReadsAmdsL3InPlaceAndItsL2InOrder) {
  const auto on_amd = [](Index m, Index n, Index k) {
    return choose_schedule({.layout = kRowMajor, .m = m, .n = n, .k = k}, {kIsas, 1 << 20, true})
        .blocking;
  };
  EXPECT_EQ(choose(8, 1024, 1024).blocking.method, Method::stream);
  EXPECT_EQ(on_amd(8, 1024, 1024).method, Method::tiles);
  EXPECT_EQ(choose(2, 256, 256).blocking.method, Method::tiles);
  EXPECT_EQ(on_amd(2, 256, 256).method, Method::stream);
  EXPECT_TRUE(on_amd(4, 1024, 1024).held);
  EXPECT_FALSE(on_amd(4, 4096, 4096).held);
  EXPECT_TRUE(on_amd(4, 4096, 4096).prefetch);
  const Blocking block = on_amd(100, 2000, 1000);
  EXPECT_EQ(block.method, Method::tiles);
  EXPECT_LE(block.depth * block.width * 4, 1 << 19);
  EXPECT_EQ(on_amd(100, 4096, 4096).method, Method::packed);
}

TEST(CpuSchedule, KeepsSumsInRegistersWhereVectorsAreHalved) {
  const auto on_zen4 = [](Index m, Index n, Index k) {
    const Machine machine{kIsas, 1 << 20, true, true};
    return choose_schedule({.layout = kRowMajor, .m = m, .n = n, .k = k}, machine).blocking;
  };
  EXPECT_EQ(on_zen4(1, 512, 512).method, Method::tiles);
  EXPECT_EQ(on_zen4(1, 1024, 1024).method, Method::stream);
  EXPECT_FALSE(on_zen4(4, 4096, 1024).prefetch);
  EXPECT_TRUE(on_zen4(4, 4096, 4096).far);
  EXPECT_FALSE(on_zen4(2, 4096, 4096).held);
  EXPECT_TRUE(on_zen4(16, 4096, 4096).prefetch);
}

TEST(CpuSchedule, CutsTheLargerOperandAmongThreads) {
  const auto grid = [](const Schedule& schedule) {
    return std::tuple{schedule.row_parts, schedule.column_parts, schedule.depth_parts};
  };
  EXPECT_EQ(grid(choose(64, 4096, 4096, 2)), std::tuple(1, 2, 1));
  EXPECT_EQ(grid(choose(8, 4096, 4096, 2)), std::tuple(1, 1, 2));
  EXPECT_EQ(grid(choose(8, 65536, 800, 8)), std::tuple(1, 4, 2));
  EXPECT_EQ(grid(choose(8, 65536, 100, 2)), std::tuple(1, 2, 1));
  EXPECT_EQ(grid(choose(4096, 8, 4096, 2)), std::tuple(2, 1, 1));
  EXPECT_EQ(grid(choose(2048, 2048, 2048, 16)), std::tuple(4, 4, 1));
  EXPECT_EQ(grid(choose(2048, 2048, 2048, 1)), std::tuple(1, 1, 1));
  EXPECT_EQ(grid(choose(16, 16, 16, 8)), std::tuple(1, 1, 1));
}

}  // namespace
}  // namespace flopgate::cpu
