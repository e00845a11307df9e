#pragma once
// Split-K without a second kernel: the blocks of a cluster leave partial tiles in their own shared
// memory, and each adds up a share of the tile, in rank order, and writes it to C.

#include "kernels/cuda/ptx/grid.cuh"
#include "kernels/cuda/ptx/hopper.cuh"
#include "kernels/cuda/tile.cuh"

namespace flopgate::cuda::hopper {

/// The tile has `N` columns of `M` rows, `Stride` elements apart, and lies at (`row`, `column`).
template <class Partial, int M, int N, int Stride, int Threads>
struct ClusterSum {
  unsigned tile;
  int row;
  int column;
  int rows_left;
  int columns_left;

  /// Called by the block's first `Threads` threads once they have stored their partial sums; the
  /// others must have exited.
  template <class Write>
  __device__ __forceinline__ void operator()(int rank, int size, const Write& write) const {
    ptx::cluster_sync();
    if (size <= 2) {
      add<2>(rank, size, write);
    } else if (size <= 4) {
      add<4>(rank, size, write);
    } else {
      add<8>(rank, size, write);
    }
    // A block's shared memory must outlive the others' reads of it.
    ptx::cluster_meet();
  }

 private:
  static constexpr int kRun = 16 / sizeof(Partial);
  static constexpr int kRunsInColumn = M / kRun;

  /// Keeps eight remote loads in flight, whatever the cluster's size.
  template <int Most, class Write>
  __device__ __forceinline__ void add(int rank, int size, const Write& write) const {
    constexpr int kBatch = 8 / Most;
    const int runs = kRunsInColumn * min(N, columns_left);
    // Only what will be stored is read, so no read is still in flight when the blocks part.
    const auto wanted = [&](int run) {
      return run < runs && run % kRunsInColumn * kRun < rows_left;
    };
    const int step = size * Threads;
    const unsigned thread = ptx::fresh_thread_index();
#pragma unroll 1
    for (int first = (thread / 32 * size + rank) * 32 + thread % 32; first < runs;
         first += kBatch * step) {
      uint4 parts[kBatch][Most] = {};
#pragma unroll
      for (int i = 0; i < kBatch; ++i) {
        const int run = first + i * step;
        const unsigned address =
            tile + run / kRunsInColumn * Stride * sizeof(Partial) + run % kRunsInColumn * 16;
#pragma unroll
        for (int block = 0; block < Most; ++block) {
          if (wanted(run) && block < size)
            parts[i][block] = ptx::load_remote(ptx::address_in(block, address));
        }
      }
#pragma unroll
      for (int i = 0; i < kBatch; ++i) {
        Pack<Wide<Partial>, kRun> sum{};
#pragma unroll
        for (const uint4& bits : parts[i]) {
          const auto part = bits_as<Pack<Partial, kRun>>(bits);
#pragma unroll
          for (int e = 0; e < kRun; ++e) sum.at[e] += static_cast<Wide<Partial>>(part.at[e]);
        }
        const int run = first + i * step;
        if (wanted(run)) write(row + run % kRunsInColumn * kRun, column + run / kRunsInColumn, sum);
      }
    }
  }
};

}  // namespace flopgate::cuda::hopper
