// What the emulated intrinsics compute.
#include <cmath>
#include <numeric>
#include <random>

#include "kernels/mlu/emulator/memory.hpp"
#include "tests/mlu/emulated.hpp"

namespace flopgate::mlu::emulator {
namespace {

using testing::ElementsAre;

__nram__ half h[128];
__nram__ float x[256];
__nram__ float y[256];
__nram__ float z[256];

template <class T>
std::vector<float> first(const T* values, int n) {
  return {values, values + n};
}

half from_bits(unsigned bits) { return std::bit_cast<half>(static_cast<std::uint16_t>(bits)); }

TEST(MluHalf, EveryValueAndEveryTieRoundsAsItsModeSays) {
  for (unsigned bits = 0; bits < 0x7bff; ++bits) {
    const double value = bits < 1024
                             ? std::ldexp(bits, -24)
                             : std::ldexp(1024 + bits % 1024, static_cast<int>(bits / 1024) - 25);
    ASSERT_EQ(from_bits(bits), value);
    ASSERT_EQ(half(-value).bits, bits | 0x8000);
    const double next = from_bits(bits + 1);
    const double tie = (value + next) / 2;
    ASSERT_EQ(half(tie).bits, bits + bits % 2);
    ASSERT_EQ(half(std::nextafter(tie, 0)).bits, bits);
    ASSERT_EQ(half(std::nextafter(tie, next)).bits, bits + 1);
    ASSERT_EQ(half(tie, Rounding::ties_away).bits, bits + 1);
    ASSERT_EQ(half(std::nextafter(next, 0), Rounding::toward_zero).bits, bits);
  }
  EXPECT_TRUE(std::isnan(half(std::nan(""))));
  EXPECT_EQ(half(1e-300).bits, 0);
}

TEST(MluHalf, ArithmeticRoundsAsHalf) {
  half sum = 2048;
  sum += 1;
  EXPECT_EQ(sum, 2048);
  EXPECT_EQ(sum + 1.0F, 2049);
  EXPECT_EQ(half(1025) * half(3), 3076);
  EXPECT_EQ(__float2half(2051), 2050);
  run([] {
    __bang_write_value(h, 64, half(2048));
    __bang_write_value(h + 64, 64, half(1));
    __bang_add(h, h, h + 64, 64);
    EXPECT_EQ(h[63], 2048);
    h[64] = 2048;
    __bang_sumpool(h, h + 64, 1, 64, 1, 64, 1, 1, 1);
    EXPECT_EQ(h[0], 2048);
  });
}

TEST(MluIntrinsics, OverflowSaturatesOnlyOn2xx) {
  for (const Profile& card : kProfiles) {
    const OnCard on(card);
    run([&] {
      __bang_write_value(h, 64, half(-300));
      __bang_mul_scalar(h, h, 300, 64);
      EXPECT_EQ(h[0], card.is_2xx() ? -65504 : -INFINITY);
      __bang_write_value(x, 32, 1e30F);
      __bang_mul(x, x, x, 32);
      EXPECT_EQ(x[0], card.is_2xx() ? std::numeric_limits<float>::max() : INFINITY);
    });
  }
}

TEST(MluIntrinsics, FreshMemoryAndUnfinishedCopiesReadAsNan) {
  const OnDevice<float> ones(std::vector<float>(1, 1));
  run(
      [&] {
        __nram__ half local[8];
        EXPECT_TRUE(std::isnan(x[0]) && std::isnan(local[7]));
        x[0] = local[7] = 0;
        __memcpy_async(x, ones.get(), 4, GDRAM2NRAM);
        EXPECT_TRUE(std::isnan(x[0]));
        __sync();
        EXPECT_EQ(x[0], 1);
        __memcpy(local, x, 2, NRAM2NRAM);
      },
      {2, 1, 1});
}

TEST(MluIntrinsics, Copies) {
  const OnDevice<float> dram({1, 2, 3, 4, 5, 6});
  const OnCard on(kMlu370);
  run([&] {
    __ldram__ float local[4];
    __wram__ float weights[4];
    __bang_write_zero(x, 8);
    __memcpy(x, dram.get() + 4, 4, GDRAM2NRAM, 8, -8, 2);
    EXPECT_THAT(first(x, 6), ElementsAre(5, 0, 3, 0, 1, 0));
    __memcpy(weights, x, 16, NRAM2WRAM);
    __memcpy(local, weights, 16, WRAM2LDRAM);
    __memcpy_async(dram.get(), local, 16, LDRAM2GDRAM);
  });
  EXPECT_THAT(dram.read(), ElementsAre(5, 0, 3, 0, 5, 6));
  const Counts counted = take_counts();
  EXPECT_EQ(counted.calls, 5);
  EXPECT_EQ(counted.elements, 8);
  EXPECT_EQ(counted.bytes(Space::gdram, Space::nram), 12);
  EXPECT_EQ(counted.bytes(Space::nram, Space::wram), 16);
  EXPECT_EQ(counted.bytes(Space::nram, Space::gdram), 0);
  EXPECT_EQ(counted.exposed_bytes, 12 + 16 + 16);
  EXPECT_EQ(counted.peak_nram_bytes, sizeof(x));
}

TEST(MluIntrinsics, Elementwise) {
  const OnCard on(kMlu370);
  run([] {
    std::iota(x, x + 8, 1.0F);
    std::iota(y, y + 8, 10.0F);
    __bang_add(z, x, y, 3);
    EXPECT_THAT(first(z, 3), ElementsAre(11, 13, 15));
    __bang_mul(z, x, y, 2);
    EXPECT_THAT(first(z, 3), ElementsAre(10, 22, 15));
    __bang_cycle_mul(z, x, y, 4, 2);
    EXPECT_THAT(first(z, 4), ElementsAre(10, 22, 30, 44));
    __bang_fusion(FUSION_FMA, z, x, y, 0.5F, 4, 2);
    EXPECT_THAT(first(z, 4), ElementsAre(10.5, 22.5, 30.5, 44.5));
    std::vector<float> fused;
    for (const auto code :
         {FUSION_FMS, FUSION_FAM, FUSION_FSM, FUSION_FAA, FUSION_FAS, FUSION_FSS, FUSION_FSA}) {
      __bang_fusion(code, z, y, 3, 2, 1);
      fused.push_back(z[0]);
    }
    EXPECT_THAT(fused, ElementsAre(28, 26, 14, 15, 11, 5, 9));
  });
  EXPECT_EQ(take_counts().multiplies, 2 + 4 + 4 + 3);
}

TEST(MluIntrinsics, Conversions) {
  run([] {
    std::iota(x, x + 4, 2048.0F);
    __bang_float2half_rd(h, x, 4);
    __bang_half2float(y, h, 4);
    EXPECT_THAT(first(y, 4), ElementsAre(2048, 2050, 2050, 2052));
    __bang_float2half_rn(reinterpret_cast<half*>(x), x, 4);
    __bang_half2float(y, reinterpret_cast<half*>(x), 4);
    EXPECT_THAT(first(y, 4), ElementsAre(2048, 2048, 2050, 2052));
  });
}

TEST(MluIntrinsics, TransposeAndSums) {
  const OnCard on(kMlu590);
  run([] {
    std::iota(x, x + 64, 0.0F);
    __bang_transpose(y, x, 2, 3);
    EXPECT_THAT(first(y, 6), ElementsAre(0, 3, 1, 4, 2, 5));
    EXPECT_EQ(__bang_sum(x, 5), 10);
    // 2 channels of 3 x 5, in windows 2 high and 2 wide that step 2 across and 1 down.
    __bang_sumpool(y, x, 2, 3, 5, 2, 2, 2, 1);
    EXPECT_THAT(first(y, 8), ElementsAre(24, 28, 40, 44, 64, 68, 80, 84));
  });
}

TEST(MluIntrinsics, ReduceSumLeavesTheRestOfABlockAsEachCardDoes) {
  std::vector<float> rest;
  for (const Profile& card : kProfiles) {
    const OnCard on(card);
    run([&] {
      std::iota(x, x + 64, 0.0F);
      __bang_reduce_sum(x, x, 64);
      EXPECT_EQ(x[0], 496);
      EXPECT_EQ(x[32], 1520);
      rest.push_back(x[33]);
    });
  }
  EXPECT_THAT(rest, ElementsAre(0, 33, testing::IsNan()));
}

TEST(MluRegions, OverlapAgreesWithMarkingEveryByte) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 5000; ++trial) {
    std::array<std::byte, 256> marks{};
    const auto draw = [&](std::byte mark) {
      const auto below = [&](unsigned limit) {
        return static_cast<std::int64_t>(random() % limit);
      };
      const Region region{&marks[100 + below(30)], 1 + below(6), below(25) - 12, 1 + below(5)};
      for (int piece = 0; piece < region.pieces; ++piece) {
        for (std::byte& byte : region.piece(piece)) byte |= mark;
      }
      return region;
    };
    const Region a = draw(std::byte{1});
    const Region b = draw(std::byte{2});
    ASSERT_EQ(a.overlaps(b), std::count(marks.begin(), marks.end(), std::byte{3}) > 0) << trial;
  }
}

}  // namespace
}  // namespace flopgate::mlu::emulator
