#pragma once
// Split-K without a second kernel. Each block of a cluster owns some of the tile's columns. The
// others send it their partial sums of those, and it adds them in rank order and writes them to C.

#include "kernels/cuda/hopper/instance.cuh"
#include "kernels/cuda/hopper/ring.cuh"
#include "kernels/cuda/ptx/grid.cuh"

namespace flopgate::cuda::hopper {

/// The sums land in the place of the stages, so a block that does this takes no further tile.
template <class I>
class ClusterSum {
  using Result = typename I::Result;
  using Pair = typename I::Band::Pair;
  /// Elements in 16 bytes, and in a column as it lands.
  static constexpr int kLength = 16 / sizeof(Result);
  static constexpr int kStride = I::M + kPartialPadding / sizeof(Result);
  static constexpr int kThreads = 32 * I::kWarps;

 public:
  __device__ ClusterSum(const PipelineParams& p, std::byte* stages, int rank)
      : p_(p),
        landing_(reinterpret_cast<Result*>(stages)),
        barrier_(ptx::shared_address(stages) - kHeaderBytes + kLandedOffset),
        part_(rank >> p.sharing.bits()),
        tile_rank_(rank & (p.sharing.blocks() - 1)) {}

  /// Called by all consumers, for the tile at (`row`, `column`).
  __device__ __forceinline__ void operator()(const typename I::Band (&bands)[I::kBands], int warp,
                                             int row, int column,
                                             const Writer<Result>& write) const {
    const int first = part_ * p_.columns_each.value();
    const int owned = max(0, min(p_.columns_each.value(), p_.columns - first));
    const int thread = ptx::fresh_thread_index();
    if (thread == 0) {
      ptx::barrier_expect(barrier_, (p_.cluster_k - 1) * owned * I::M * sizeof(Result));
    }
    ptx::cluster_meet();
    send(bands, I::first_row(warp) + thread % 4 * kLength, I::first_column(warp) + thread % 32 / 4);
    ptx::sync_first<kThreads>();
    ptx::barrier_wait(barrier_, 0);
    constexpr int kRuns = I::M / kLength;
#pragma unroll 2
    for (int run = thread; run < owned * kRuns; run += kThreads) {
      const int down = run % kRuns * kLength;
      write(row + down, column + first + run / kRuns, add(down, run / kRuns));
    }
  }

 private:
  /// A lane sends 16 bytes at a time: its pairs from neighbouring blocks of eight rows.
  __device__ __forceinline__ void send(const typename I::Band (&bands)[I::kBands], int down,
                                       int first_column) const {
    const int each = p_.columns_each.value();
#pragma unroll
    for (int eight = 0; eight < 2 * I::kBands; ++eight) {
      const int across = first_column + 8 * eight;
      if (across >= p_.columns) continue;
      const int owner = p_.columns_each.quotient(across);
      const int rank = owner << p_.sharing.bits() | tile_rank_;
      Result* here = landing_ + (across + (part_ - owner) * each) * kStride + down;
      const unsigned there = ptx::address_in(rank, ptx::shared_address(here));
#pragma unroll
      for (int block = 0; block < I::kRows / 8; block += kLength / 2) {
        Pack<Result, kLength> run;
#pragma unroll
        for (int e = 0; e < kLength; ++e) {
          run.at[e] = bands[eight / 2].pair(block + e / 2, eight % 2).at[e % 2];
        }
        if (owner == part_) {
          *reinterpret_cast<Pack<Result, kLength>*>(here + 8 * block) = run;
        } else if constexpr (std::is_same_v<Result, float>) {
          ptx::send(there + 32 * block, run.at, ptx::address_in(rank, barrier_));
        } else {
          ptx::send(there + 8 * block * sizeof(Result), bits_as<uint4>(run),
                    ptx::address_in(rank, barrier_));
        }
      }
    }
  }

  /// The total for 16 bytes of an owned column, from row `down` on.
  __device__ __forceinline__ Pack<Wide<Result>, kLength> add(int down, int across) const {
    Pack<Wide<Result>, kLength> sum{};
    const Result* source = landing_ + across * kStride;
#pragma unroll 2
    for (int part = 0; part < p_.cluster_k; ++part, source += p_.columns_each.value() * kStride) {
#pragma unroll
      for (int e = 0; e < kLength; e += 2) {
        const int within = (down + e) % (4 * kLength);
        const Pair pair = *reinterpret_cast<const Pair*>(source + down + e - within +
                                                         within % 8 / 2 * kLength + within / 8 * 2);
        sum.at[e] += static_cast<Wide<Result>>(pair.at[0]);
        sum.at[e + 1] += static_cast<Wide<Result>>(pair.at[1]);
      }
    }
    return sum;
  }

  const PipelineParams& p_;
  Result* landing_;
  unsigned barrier_;
  int part_;
  int tile_rank_;
};

}  // namespace flopgate::cuda::hopper
