#pragma once
// GEMM on the double-precision tensor cores. They serve f64, and f32 as well: every product of two
// floats is exact in a double, so that path is right on any data.

#include <array>

#include "kernels/cuda/hopper/choice.hpp"
#include "kernels/cuda/hopper/screen.hpp"
#include "kernels/cuda/split_k.hpp"

namespace flopgate::cuda::hopper {

struct DmmaShape {
  int m, n, k;
  int warp_m, warp_n;
  int stages;
  /// Blocks that fit on an SM.
  int resident;
};

inline constexpr std::array<DmmaShape, 7> kDmmaShapes{{{128, 128, 32, 64, 32, 3, 1},
                                                       {128, 64, 16, 64, 32, 3, 2},
                                                       {64, 64, 16, 32, 32, 3, 3},
                                                       {64, 32, 32, 32, 16, 3, 2},
                                                       {32, 32, 32, 16, 16, 4, 3},
                                                       {16, 32, 32, 8, 16, 4, 4},
                                                       {64, 16, 32, 16, 16, 4, 2}}};

struct DmmaParams {
  TileGrid grid;
  int cluster;
  /// If set, the kernel works only where the screen found the inputs unfit for halves.
  Screen screen;
};

struct DmmaKernel {
  void (*function)(DmmaParams) = nullptr;
  Geometry geometry;
};

template <class T>
DmmaKernel dmma_kernel(const GemmProblem& problem, const Choice& choice);

class Dmma {
 public:
  Dmma(const GemmProblem& problem, const Choice& choice);

  void launch(const GemmArgs& args, const Output& output, Screen screen = {}) const;

 private:
  DmmaParams params_;
  Launcher<DmmaParams> launcher_;
  dim3 grid_;
  unsigned resident_blocks_;
};

}  // namespace flopgate::cuda::hopper
