#pragma once
// Takes a warp's sums to C. They pass through shared memory, 128 bytes of 16 columns at a time, so
// that global stores are whole lines. Each warp has its own buffers and waits for no other.

#include "kernels/cuda/hopper/cluster_sum.cuh"
#include "kernels/cuda/hopper/sums.cuh"
#include "kernels/cuda/ptx/grid.cuh"

namespace flopgate::cuda::hopper {

template <Type kType, int Width, int Consumers>
class Epilogue {
  using Result = typename Sums<kType, Width>::Result;
  using Pair = typename Sums<kType, Width>::Pair;
  static constexpr int kChunkRows = kRowBytes / sizeof(Result);
  static constexpr int kChunks = ceil_div(Width, kChunkRows);

 public:
  __device__ Epilogue(const PipelineParams& p, std::byte* stages)
      : p_(p),
        stages_(stages) {}

  /// The tile starts at (`row`, `column`) of C.
  __device__ __forceinline__ void operator()(Sums<kType, Width>& sums, int row, int column,
                                             int slice, int rank) {
    if constexpr (kType == Type::f32) unscale(sums, row, column + 16 * warp());
    if (p_.output.alpha != 1) sums.scale(static_cast<Wide<Result>>(p_.output.alpha));
    const Writer<Result> write(p_.output, slice, 1);
    if (p_.cluster_k > 1) {
      add_across_cluster(sums, row, column, rank, write);
      return;
    }
    column += 16 * warp();
    if (column >= p_.output.n) return;
#pragma unroll 1
    for (int chunk = 0; chunk < kChunks && row < p_.output.m; ++chunk, row += kChunkRows) {
      std::byte* buffer = next_buffer();
      const int me = lane();
      const int first = swizzled(me / 4, me % 4 * sizeof(Pair));
      // Registers have no run-time index; this keeps one copy of the code that follows.
#pragma unroll
      for (int known = 0; known < kChunks; ++known) {
        if (known == chunk) stage(sums, known, buffer, first);
      }
      const int rows = min(kChunkRows, Width - chunk * kChunkRows);
      if (p_.tensor_stores && rows == kChunkRows) {
        ptx::publish_shared();
        __syncwarp();
        if (lane() == 0) ptx::tensor_store(p_.c, row, column, ptx::shared_address(buffer));
        ++stores_;
      } else {
        __syncwarp();
        drain(buffer, row, column, rows, write);
      }
    }
  }

  /// Shared memory must outlive the stores that read it.
  __device__ void finish() const {
    if (lane() == 0) ptx::await_stores<0>();
  }

 private:
  __device__ static int warp() { return ptx::fresh_thread_index() / 32; }
  __device__ static int lane() { return ptx::fresh_thread_index() % 32; }

  /// Where the 128-byte swizzle puts a byte of one of a buffer's 16 columns.
  __device__ static int swizzled(int column, int byte) {
    return column * kRowBytes + (byte ^ column % 8 * 16);
  }

  __device__ __forceinline__ std::byte* next_buffer() const {
    if (p_.tensor_stores && lane() == 0) {
      if (p_.buffers == 4) {
        ptx::await_stores<3>();
      } else if (p_.buffers == 2) {
        ptx::await_stores<1>();
      } else {
        ptx::await_stores<0>();
      }
    }
    __syncwarp();
    const int index = warp() * p_.buffers + (stores_ & (p_.buffers - 1));
    return stages_ + p_.stages * p_.stage_bytes + index * kBufferBytes;
  }

  __device__ __forceinline__ static void stage(const Sums<kType, Width>& sums, int chunk,
                                               std::byte* buffer, int first) {
#pragma unroll
    for (int i = 0; i < kChunkRows / 8; ++i) {
      const int block = chunk * (kChunkRows / 8) + i;
      std::byte* target = buffer + (first ^ i * 8 * static_cast<int>(sizeof(Result)));
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        if (block < Width / 8) {
          *reinterpret_cast<Pair*>(target + 8 * half * kRowBytes) =
              sums.pair(block, half);
        }
      }
    }
  }

  /// Ordinary stores, for what a tensor copy cannot do: beta, or a C that is not aligned.
  __device__ __forceinline__ void drain(const std::byte* buffer, int row, int column, int rows,
                                        const Writer<Result>& write) const {
    if (p_.output.aligned) {
      drain_runs<16 / sizeof(Result)>(buffer, row, column, rows, write);
    } else {
      drain_runs<1>(buffer, row, column, rows, write);
    }
  }

  template <int Run>
  __device__ __forceinline__ static void drain_runs(const std::byte* buffer, int row, int column,
                                                    int rows, const Writer<Result>& write) {
    // Lanes run down a column; what is left of the warp takes the next columns.
    constexpr int kDown = kChunkRows / Run < 32 ? kChunkRows / Run : 32;
    constexpr int kStep = 32 / kDown;
    constexpr int kBatch = Run > 1 && fits_twice(kType, Consumers, Width) ? 2 : 4;
#pragma unroll 1
    for (int down = lane() % kDown * Run; down < rows; down += kDown * Run) {
#pragma unroll 1
      for (int first = lane() / kDown; first < 16; first += kBatch * kStep) {
        Pack<Result, Run> before[kBatch];
#pragma unroll
        for (int i = 0; i < kBatch; ++i) {
          before[i] = write.template before<Run>(row + down, column + first + i * kStep);
        }
#pragma unroll
        for (int i = 0; i < kBatch; ++i) {
          const int across = first + i * kStep;
          const auto values = *reinterpret_cast<const Pack<Result, Run>*>(
              buffer + swizzled(across, down * sizeof(Result)));
          write(row + down, column + across, values, before[i]);
        }
      }
    }
  }

  /// The scales are powers of two, and so is their product: nothing is rounded.
  __device__ __forceinline__ void unscale(Sums<kType, Width>& sums, int row, int column) const {
    const float* scale_a = p_.scale_a + row + lane() % 4 * 2;
    const float* scale_b = p_.scale_b + column + lane() / 4;
    const float by_column[2] = {scale_b[0], scale_b[8]};
#pragma unroll
    for (int block = 0; block < Width / 8; ++block) {
      const auto by_row =
          *reinterpret_cast<const Pack<float, 2>*>(scale_a + 8 * block);
#pragma unroll
      for (int i = 0; i < 4; ++i) sums.values[4 * block + i] *= by_row.at[i % 2] * by_column[i / 2];
    }
  }

  __device__ __forceinline__ void add_across_cluster(const Sums<kType, Width>& sums, int row,
                                                     int column, int rank,
                                                     const Writer<Result>& write) const {
    constexpr int kStride = Width + kPartialPadding;
    // The tile takes the place of the stages, which other warps may still be reading.
    ptx::sync_first<128 * Consumers>();
    Result* mine = reinterpret_cast<Result*>(stages_) + (16 * warp() + lane() / 4) * kStride +
                   lane() % 4 * 2;
#pragma unroll
    for (int block = 0; block < Width / 8; ++block) {
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        *reinterpret_cast<Pair*>(mine + 8 * half * kStride + 8 * block) = sums.pair(block, half);
      }
    }
    ClusterSum<Result, Width, 64 * Consumers, kStride, 128 * Consumers>{
        ptx::shared_address(stages_), row, column, p_.output.n - column}(rank, p_.cluster_k, write);
  }

  const PipelineParams& p_;
  std::byte* stages_;
  int stores_ = 0;
};

}  // namespace flopgate::cuda::hopper
