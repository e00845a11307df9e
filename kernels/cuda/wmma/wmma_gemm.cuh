#pragma once
// The portable tensor-core GEMM: a block's warps each own a WarpTile, fed by asynchronous copies.

#include <algorithm>

#include "kernels/cuda/ptx/grid.cuh"
#include "kernels/cuda/tiled/tilings.hpp"
#include "kernels/cuda/wmma/async_tile.cuh"
#include "kernels/cuda/wmma/warp_tile.cuh"

namespace flopgate::cuda {

/// As many as the architecture's shared memory holds of the largest tile.
constexpr int wmma_stages(int architecture) {
  if (architecture < 80) return 2;
  return architecture == 80 || architecture == 90 || architecture == 100 ? 4 : 3;
}

template <class T, int M, int N, int K, int WarpM, int WarpN, bool AKMajor, bool BKMajor>
struct WmmaBlock {
  static constexpr int kThreads = M / WarpM * (N / WarpN) * 32;
  using TileA = AsyncTile<T, M, K, AKMajor, kThreads, 8>;
  using TileB = AsyncTile<T, N, K, BKMajor, kThreads, 8>;
  /// Sums leave through shared memory, 16 columns at a time, as WMMA hides who holds which.
  static constexpr int kScratchStride = WarpM + 4;

  static int shared_bytes(int stages) {
    return std::max<int>(stages * (TileA::kElements + TileB::kElements) * sizeof(T),
                         kThreads / 32 * 16 * kScratchStride * sizeof(float));
  }

  template <int Stages>
  __device__ static void run(const TileGrid& grid, std::byte* shared) {
    using Warp = WarpTile<T, WarpM, WarpN, AKMajor, BKMajor>;
    const int warp = threadIdx.x / 32;
    const int warp_m = warp % (M / WarpM) * WarpM;
    const int warp_n = warp / (M / WarpM) * WarpN;
    const Tile tile = grid.tiles.at(blockIdx.x);
    const Depths depths = share_of_k<K>(grid);
    TileA a(grid.a, tile.m * M, depths.first);
    TileB b(grid.b, tile.n * N, depths.first);
    ptx::await_previous_kernel();

    Warp sums;
    run_stages<Stages, K>(reinterpret_cast<T*>(shared), a, b, depths.count,
                          [&](const T* tile_a, const T* tile_b, auto copy_next) {
                            typename Warp::Inputs inputs[2];
                            const auto load = [&](int k) {
                              inputs[k / 16 % 2].load(
                                  tile_a + TileA::offset(warp_m, k), TileA::kStride,
                                  tile_b + TileB::offset(warp_n, k), TileB::kStride);
                            };
                            load(0);
#pragma unroll
                            for (int k = 0; k < K; k += 16) {
                              if (k + 16 < K) load(k + 16);
                              sums.multiply_add(inputs[k / 16 % 2]);
                              if (k == 0) copy_next();
                            }
                          });

    float* scratch = reinterpret_cast<float*>(shared) + warp * 16 * kScratchStride;
    const Writer<float> write(grid.c, blockIdx.y);
#pragma unroll
    for (int j = 0; j < WarpN / 16; ++j) {
      sums.store_columns(j, scratch, kScratchStride, false);
      __syncwarp();
#pragma unroll 1
      for (int index = threadIdx.x % 32 * 4; index < 16 * WarpM; index += 128) {
        const int row = index % WarpM;
        const int column = index / WarpM;
        write(tile.m * M + warp_m + row, tile.n * N + warp_n + 16 * j + column,
              *reinterpret_cast<const Pack<float, 4>*>(scratch + column * kScratchStride + row));
      }
      __syncwarp();
    }
  }
};

template <class T, class Block>
__global__ void __launch_bounds__(Block::kThreads)
    wmma_gemm(const __grid_constant__ TileGrid grid) {
#ifdef __CUDA_ARCH__
  extern __shared__ __align__(1024) std::byte shared[];
  if constexpr (__CUDA_ARCH__ >= 800 || std::is_same_v<T, __half>) {
    Block::template run<wmma_stages(__CUDA_ARCH__ / 10)>(grid, shared);
  }
#endif
}

template <class T, TileShape Shape, bool AKMajor, bool BKMajor>
TiledKernel wmma_kernel() {
  using Block =
      WmmaBlock<T, Shape.m, Shape.n, Shape.k, Shape.part_m, Shape.part_n, AKMajor, BKMajor>;
  const int architecture = compiled_for(reinterpret_cast<const void*>(wmma_gemm<T, Block>));
  if (architecture < 80 && !std::is_same_v<T, __half>) {
    throw Refused("bf16 needs a build for compute capability 8.0 or later");
  }
  return {Shape,
          wmma_gemm<T, Block>,
          {Block::kThreads, Block::shared_bytes(wmma_stages(architecture))}};
}

template <class T>
TiledKernel pick_wmma_kernel(Tiling tiling, const GemmProblem& problem) {
  return pick_tiling(tiling, problem, []<class Index, class A, class B>(Index, A, B) {
    return wmma_kernel<T, kWmmaTiles[Index::value], A::value, B::value>();
  });
}

}  // namespace flopgate::cuda
