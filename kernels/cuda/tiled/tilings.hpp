#pragma once
// The six portable tilings of each type.

#include <array>
#include <cstddef>
#include <utility>

#include "kernels/cuda/kernels.hpp"
#include "kernels/cuda/operands.hpp"
#include "kernels/cuda/runtime.hpp"

namespace flopgate::cuda {

/// A block's tile, and the part of it that one thread owns (one warp, under WMMA).
struct TileShape {
  int m, n, k;
  int part_m, part_n;
  /// Blocks that should fit on an SM, which caps the registers.
  int resident = 1;

  constexpr int parts() const { return m / part_m * (n / part_n); }
};

// In the order of `Tiling`: small, medium, large, tall, wide, huge.
using TileShapes = std::array<TileShape, 6>;
// clang-format off
inline constexpr TileShapes kFloatTiles{{{16, 16, 16, 2, 2}, {32, 32, 8, 4, 4}, {64, 64, 8, 8, 8},
    {128, 32, 8, 8, 4}, {32, 128, 8, 4, 8}, {128, 128, 8, 8, 16, 2}}};
inline constexpr TileShapes kDoubleTiles{{{16, 16, 16, 2, 2}, {32, 32, 16, 4, 4}, {64, 64, 8, 4, 4},
    {128, 32, 8, 8, 4}, {32, 128, 8, 4, 8}, {128, 128, 8, 8, 8}}};
inline constexpr TileShapes kHalfTiles{{{16, 16, 32, 2, 2}, {32, 32, 16, 4, 4}, {64, 64, 16, 8, 8},
    {128, 32, 16, 8, 4}, {32, 128, 16, 4, 8}, {128, 128, 16, 16, 8, 2}}};
inline constexpr TileShapes kInt8Tiles{{{16, 32, 32, 2, 4}, {32, 32, 32, 4, 4}, {64, 64, 32, 8, 4},
    {128, 64, 64, 8, 4}, {64, 128, 64, 4, 8}, {128, 128, 32, 8, 8, 2}}};
inline constexpr TileShapes kWmmaTiles{{{16, 16, 16, 16, 16}, {32, 32, 32, 32, 32},
    {64, 64, 32, 32, 32}, {128, 64, 32, 64, 32}, {64, 128, 32, 32, 64}, {128, 256, 32, 64, 64}}};
// clang-format on

/// One compiled kernel: a tiling for a type and a layout.
struct TiledKernel {
  TileShape shape;
  void (*function)(TileGrid);
  Geometry geometry;
};

/// Picks from a table; `make` gets the shape's index and both inputs' majors as types.
template <class Make>
TiledKernel pick_tiling(Tiling tiling, const GemmProblem& problem, Make make) {
  return with_flags(input_a(problem).k_major, input_b(problem).k_major, [&](auto a, auto b) {
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      TiledKernel kernel{};
      ((static_cast<std::size_t>(tiling) == Index
            ? void(kernel = make(std::integral_constant<std::size_t, Index>{}, a, b))
            : void()),
       ...);
      return kernel;
    }(std::make_index_sequence<std::tuple_size_v<TileShapes>>{});
  });
}

// Each type is compiled in a unit of its own.
template <Type>
TiledKernel tiled_kernel(Tiling tiling, const GemmProblem& problem);

GemmPlan plan_tiled(const TiledKernel& kernel, const GemmProblem& problem);

/// The tiling that `auto` takes where there is nothing better.
Tiling best_tiling(const GemmProblem& problem, const Device& device);

}  // namespace flopgate::cuda
