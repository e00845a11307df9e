#include "kernels/cuda/tile_order.hpp"

#include <gtest/gtest.h>

#include <limits>
#include <random>
#include <set>

namespace flopgate::cuda {
namespace {

TEST(Divisor, AgreesWithDivisionUpToTheLargestInt) {
  constexpr int kLargest = std::numeric_limits<int>::max();
  std::mt19937 generator(1);
  for (int round = 0; round < 20000; ++round) {
    const int value = std::uniform_int_distribution(1, kLargest >> round % 31)(generator);
    const int multiple = kLargest / value * value;
    for (const int number : {0, value - 1, value, multiple - 1, multiple, kLargest}) {
      ASSERT_EQ(Divisor(value).quotient(number), number / value) << number << " / " << value;
    }
  }
}

TEST(TileOrder, VisitsEveryTileOnce) {
  for (const int band : {4, 8, 128}) {
    for (int tiles_m = 1; tiles_m < 20; ++tiles_m) {
      for (const int tiles_n : {1, 2, 7}) {
        const TileOrder order(tiles_m, tiles_n, band);
        std::set<int> seen;
        for (int index = 0; index < tiles_m * tiles_n; ++index) {
          const Tile tile = order.at(index);
          ASSERT_TRUE(tile.m >= 0 && tile.m < tiles_m && tile.n >= 0 && tile.n < tiles_n);
          seen.insert(tile.m * tiles_n + tile.n);
        }
        EXPECT_EQ(std::ssize(seen), tiles_m * tiles_n);
      }
    }
  }
}

TEST(Shares, CoverTheStepsAndDifferByAtMostOne) {
  const Shares shares(10, 4);
  int end = 0;
  for (int part = 0; part < 4; ++part) {
    EXPECT_EQ(shares.at(part).begin, end);
    end += part < 2 ? 3 : 2;
    EXPECT_EQ(shares.at(part).end, end);
  }
}

}  // namespace
}  // namespace flopgate::cuda
