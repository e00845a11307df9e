#pragma once
// As in the wgmma pipeline, B supplies the instruction's rows and A its columns, so that a thread
// ends with neighbouring rows of C.

#include <algorithm>
#include <utility>

#include "kernels/cuda/async_tile.cuh"
#include "kernels/cuda/hopper/cluster_sum.cuh"
#include "kernels/cuda/hopper/dmma.hpp"
#include "kernels/cuda/ptx/grid.cuh"

namespace flopgate::cuda::hopper {

template <class T, int Index, bool AKMajor, bool BKMajor>
struct DmmaBlock {
  static constexpr int M = kDmmaShapes[Index].m;
  static constexpr int N = kDmmaShapes[Index].n;
  static constexpr int K = kDmmaShapes[Index].k;
  static constexpr int kBlocksM = kDmmaShapes[Index].warp_m / 8;
  static constexpr int kBlocksN = kDmmaShapes[Index].warp_n / 16;
  static constexpr int kStages = kDmmaShapes[Index].stages;
  static constexpr int kResident = kDmmaShapes[Index].resident;
  static constexpr int kWarpsM = M / (8 * kBlocksM);
  static constexpr int kThreads = 32 * kWarpsM * (N / (16 * kBlocksN));
  static constexpr int kPartialStride = M + 8;

  // A fragment is 8 across by 4 deep; these paddings give each lane its own bank.
  template <int Extent, bool KMajor>
  using TileOf = AsyncTile<T, Extent, K, KMajor, kThreads, KMajor ? 4 : 32 / sizeof(T)>;
  using TileA = TileOf<M, AKMajor>;
  using TileB = TileOf<N, BKMajor>;
  using Sums = double[kBlocksN][kBlocksM][4];

  static int shared_bytes(int cluster) {
    return std::max<int>(kStages * (TileA::kElements + TileB::kElements) * sizeof(T),
                         cluster > 1 ? N * kPartialStride * sizeof(double) : 0);
  }

  __device__ static int warp_m() { return threadIdx.x / 32 % kWarpsM * 8 * kBlocksM; }
  __device__ static int warp_n() { return threadIdx.x / 32 / kWarpsM * 16 * kBlocksN; }
  __device__ static int group() { return threadIdx.x % 32 / 4; }
  __device__ static int member() { return threadIdx.x % 4; }

  /// Eight steps of k.
  __device__ __forceinline__ static void multiply(const T* tile_a, const T* tile_b, Sums& sums) {
    double rows[kBlocksN][4];
#pragma unroll
    for (int j = 0; j < kBlocksN; ++j) {
#pragma unroll
      for (int e = 0; e < 4; ++e) rows[j][e] = tile_b[TileB::offset(16 * j + e % 2 * 8, e / 2 * 4)];
    }
#pragma unroll
    for (int i = 0; i < kBlocksM; ++i) {
      const double columns[2] = {tile_a[TileA::offset(8 * i, 0)], tile_a[TileA::offset(8 * i, 4)]};
#pragma unroll
      for (int j = 0; j < kBlocksN; ++j) ptx::mma_f64(sums[j][i], rows[j], columns);
    }
  }

  /// Calls `visit(row, column, two sums)` with places in the block's tile.
  template <class Visit>
  __device__ __forceinline__ static void for_each_pair(const Sums& sums, Visit visit) {
#pragma unroll
    for (int j = 0; j < 2 * kBlocksN; ++j) {
#pragma unroll
      for (int i = 0; i < kBlocksM; ++i) {
        const double* pair = &sums[j / 2][i][j % 2 * 2];
        visit(warp_m() + 8 * i + 2 * member(), warp_n() + 8 * j + group(),
              Pack<double, 2>{pair[0], pair[1]});
      }
    }
  }

  __device__ __forceinline__ static void run(const DmmaParams& p, Tile tile, int rank, Depths depths,
                                             std::byte* shared) {
    const int row = tile.m * M;
    const int column = tile.n * N;
    TileA a(p.grid.a, row, depths.first);
    TileB b(p.grid.b, column, depths.first);
    Sums sums = {};
    run_stages<kStages, K>(reinterpret_cast<T*>(shared), a, b, depths.count,
                           [&](const T* tile_a, const T* tile_b, auto copy_next) {
#pragma unroll
                             for (int k = 0; k < K; k += 8) {
                               multiply(tile_a + TileA::offset(warp_m() + group(), k + member()),
                                        tile_b + TileB::offset(warp_n() + group(), k + member()),
                                        sums);
                               if (k == 0) copy_next();
                             }
                           });

    const Writer<T, double> write(p.grid.c, blockIdx.y);
    if (p.cluster == 1) {
      for_each_pair(sums, [&](int down, int across, const Pack<double, 2>& pair) {
        write(row + down, column + across, pair);
      });
      return;
    }
    for_each_pair(sums, [&](int down, int across, const Pack<double, 2>& pair) {
      reinterpret_cast<Pack<double, 2>*>(shared)[(across * kPartialStride + down) / 2] = pair;
    });
    ClusterSum<double, M, N, kPartialStride, kThreads>{
        ptx::shared_address(shared), row, column, p.grid.c.n - column}(rank, p.cluster, write);
  }
};

template <class Block>
__global__ void __launch_bounds__(Block::kThreads, Block::kResident)
    dmma(const __grid_constant__ DmmaParams p) {
  extern __shared__ __align__(1024) std::byte shared[];
  const TileGrid& grid = p.grid;
  const int rank = blockIdx.x % p.cluster;
  const int step = gridDim.x / p.cluster;
  const Depths depths =
      share_of_k<Block::K>(grid.a.k, blockIdx.y * p.cluster + rank, gridDim.y * p.cluster);
  int index = blockIdx.x / p.cluster;
  Tile tile = tile_at(index, grid.tiles_m, grid.tiles_n, 1536 / Block::M);
  ptx::await_previous_kernel();
  if (p.screen.flags != nullptr && !p.screen.unfit()) return;
  while (true) {
    Block::run(p, tile, rank, depths, shared);
    if (step >= grid.tiles_m * grid.tiles_n - index) return;
    index += step;
    tile = tile_at(index, grid.tiles_m, grid.tiles_n, 1536 / Block::M);
  }
}

template <class T>
DmmaKernel dmma_kernel(const GemmProblem& problem, const Choice& choice) {
  DmmaKernel found;
  const auto consider = [&]<int Index>(std::integral_constant<int, Index>) {
    if (kDmmaShapes[Index].m != choice.tile_m || kDmmaShapes[Index].n != choice.tile_n) return;
    with_flags(input_a(problem).k_major, input_b(problem).k_major, [&]<class A, class B>(A, B) {
      using Block = DmmaBlock<T, Index, A::value, B::value>;
      found = {dmma<Block>,
               {Block::kThreads, Block::shared_bytes(choice.cluster_k), choice.cluster_k}};
    });
  };
  [&]<int... Index>(std::integer_sequence<int, Index...>) {
    (consider(std::integral_constant<int, Index>{}), ...);
  }(std::make_integer_sequence<int, kDmmaShapes.size()>{});
  return found;
}

}  // namespace flopgate::cuda::hopper
