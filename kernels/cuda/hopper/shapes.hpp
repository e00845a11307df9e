#pragma once
// The tile shapes that the pipeline is compiled for.

#include <algorithm>
#include <array>

#include "flopgate/gemm.hpp"
#include "kernels/arithmetic.hpp"

namespace flopgate::cuda::hopper {

enum class Engine {
  /// Warpgroup products of 8- and 16-bit inputs. f32 goes through them as pairs of halves.
  wgmma,
  /// Warp products in double precision: f64, and f32 where splitting it would not pay.
  dmma,
  /// Warpgroup products of floats, which the block splits into halves as they arrive.
  splitter,
};

/// What each thread has once the warpgroups have traded registers, or zeros if they do not.
struct Registers {
  int consumer = 0;
  int producer = 0;
  int splitter = 0;

  constexpr bool moved() const { return consumer > 0; }
};

/// Every tile row in shared memory is this long, and swizzled.
inline constexpr int kRowBytes = 128;

/// Where the swizzle puts a byte of a row.
constexpr int swizzled(int row, int byte) { return row * kRowBytes + (byte ^ (row & 7) * 16); }

/// Elements of k in one stage.
constexpr int depth_of(Type type) {
  if (type == Type::f32 || type == Type::f64) return kRowBytes / (type == Type::f32 ? 4 : 8);
  return type == Type::i8 ? kRowBytes : kRowBytes / 2;
}

struct Shape {
  Engine engine = Engine::wgmma;
  /// A block's tile of C.
  int m = 0;
  int n = 0;
  /// Consumer warps along m and n. Under wgmma each has 16 columns of the tile.
  int warps_m = 1;
  int warps_n = n / 16;

  constexpr int warps() const { return warps_m * warps_n; }

  int result_bytes(Type type) const {
    return m * n * static_cast<int>(size_of(output_scalar(type)));
  }
  /// Registers that a consumer thread spends on sums. Split floats need two sets.
  constexpr int sum_registers(Type type) const {
    const int count = m * n / (32 * warps());
    if (type == Type::f32 || type == Type::f64) return 2 * count;
    return type == Type::f16 ? count / 2 : count;
  }
  /// Whether the registers of two blocks fit on an SM, and three stages for each.
  constexpr bool fits_twice(Type type) const {
    if (engine == Engine::splitter) return m <= 64 && n == 64;
    const bool doubles = type == Type::f32 || type == Type::f64;
    return sum_registers(type) <= (warps() == 4 ? 96
                                   : doubles    ? 48
                                                : 64) &&
           m + n <= 256 && warps() <= 8;
  }
  /// Whether the consumers have the registers to turn a stage of bytes around.
  constexpr bool can_transpose(Type type) const {
    return type == Type::i8 && n <= 128 && m <= (n == 64 ? 128 : 256);
  }
  /// Whether the tile is done sooner by stores from the registers, though its lines go in parts.
  constexpr bool stores_directly(Type type) const {
    return type != Type::f16 && m <= 64 && n <= 64;
  }
  /// Whether a lane has 16 bytes of a column to send to another block.
  constexpr bool can_sum_in_cluster(Type type) const {
    return type != Type::f32 || m / warps_m > 8;
  }
  /// Wide sums need the producers' registers, which only a whole warpgroup can hand over.
  constexpr Registers registers(Type type) const {
    if (engine == Engine::splitter) {
      if (fits_twice(type)) return {136, 32, 72};
      if (warps() == 4) return {248, 32, 128};
      return m < 128 ? Registers{192, 32, 96} : Registers{200, 32, 80};
    }
    if (warps() == 4 || sum_registers(type) < (warps() == 8 ? 96 : 64)) return {};
    return warps() == 8 ? Registers{232, 40} : Registers{160, 32};
  }
  /// What the plain wgmma loop leaves over of a consumer thread's registers.
  constexpr int spare_registers(Type type) const {
    if (engine != Engine::wgmma || type == Type::f32 || fits_twice(type)) return 0;
    const int whole_share = std::min(248, 512 / ceil_div(threads(type), 128) / 8 * 8);
    const int all = registers(type).moved() ? registers(type).consumer : whole_share;
    return all - sum_registers(type) - 38;
  }
  constexpr int threads(Type type) const {
    return 32 * warps() + (registers(type).moved() ? 128 : 64) +
           (engine == Engine::splitter ? 128 : 0);
  }
  bool operator==(const Shape&) const = default;
};

inline constexpr auto kShapes = std::to_array<Shape>({
    {Engine::dmma, 128, 128, 2, 4}, {Engine::dmma, 96, 128, 2, 4}, {Engine::dmma, 128, 64, 4, 2},
    {Engine::dmma, 64, 64, 2, 2},   {Engine::dmma, 64, 32, 4, 1},  {Engine::dmma, 32, 64, 2, 2},
    {Engine::dmma, 32, 32, 2, 2},   {Engine::dmma, 64, 16, 4, 1},  {Engine::dmma, 32, 16, 4, 1},
    {Engine::dmma, 128, 96, 4, 2},  {Engine::dmma, 96, 64, 2, 2},  {Engine::dmma, 64, 96, 2, 2},
    {Engine::dmma, 96, 32, 2, 2},   {Engine::dmma, 64, 48, 4, 1},

    {Engine::wgmma, 32, 64},        {Engine::wgmma, 64, 64},       {Engine::wgmma, 96, 64},
    {Engine::wgmma, 128, 64},       {Engine::wgmma, 192, 64},      {Engine::wgmma, 32, 128},
    {Engine::wgmma, 64, 128},       {Engine::wgmma, 96, 128},      {Engine::wgmma, 128, 128},
    {Engine::wgmma, 160, 128},      {Engine::wgmma, 192, 128},     {Engine::wgmma, 224, 128},
    {Engine::wgmma, 256, 128},      {Engine::wgmma, 64, 192},      {Engine::wgmma, 128, 192},
    {Engine::wgmma, 160, 192},      {Engine::wgmma, 192, 192},

    {Engine::splitter, 32, 64},     {Engine::splitter, 64, 64},    {Engine::splitter, 96, 64},
    {Engine::splitter, 128, 64},    {Engine::splitter, 32, 128},   {Engine::splitter, 64, 128},
    {Engine::splitter, 96, 128},    {Engine::splitter, 128, 128},
});

constexpr bool serves(const Shape& shape, Type type) {
  if (shape.engine == Engine::splitter) return type == Type::f32;
  // Split floats need two sets of sums, and large f32 problems are always split.
  if (type == Type::f32)
    return shape.engine == Engine::wgmma ? shape.m <= 192 && shape.n <= 128
                                         : shape.n <= 64 && shape.m % 48 != 0 && shape.n != 48;
  return (shape.engine == Engine::dmma) == (type == Type::f64);
}

}  // namespace flopgate::cuda::hopper
