#pragma once
// Takes a warp's sums to C. They pass through shared memory, 128 bytes of 16 columns at a time, so
// that global stores are whole lines. Each warp has its own buffers and waits for no other.

#include "kernels/cuda/hopper/cluster_sum.cuh"
#include "kernels/cuda/hopper/halves.cuh"
#include "kernels/cuda/hopper/instance.cuh"
#include "kernels/cuda/ptx/grid.cuh"

namespace flopgate::cuda::hopper {

template <class I>
class Epilogue {
  using Band = typename I::Band;
  using Result = typename I::Result;
  using Pair = typename Band::Pair;
  static constexpr int kChunkRows = kRowBytes / sizeof(Result);
  static constexpr int kChunks = ceil_div(I::kRows, kChunkRows);
  /// A piece is one chunk of one band: what a buffer holds. Whole pieces come first.
  static constexpr int kPieces = kChunks * I::kBands;
  static constexpr int kWholePieces = I::kRows / kChunkRows * I::kBands;

  struct Origin {
    int row;
    int column;
  };

 public:
  __device__ Epilogue(const PipelineParams& p, std::byte* stages, int warp)
      : p_(p), stages_(stages), warp_(warp) {}

  /// The block's tile starts at (`tile_row`, `tile_column`) of C.
  __device__ __forceinline__ void operator()(Band (&bands)[I::kBands], int tile_row,
                                             int tile_column, int slice, int rank) {
    if (p_.output.alpha != 1) {
#pragma unroll
      for (Band& band : bands) band.scale(static_cast<Wide<Result>>(p_.output.alpha));
    }
    const Writer<Result> write(p_.output, slice, 1);
    if constexpr (I::kSumsInCluster) {
      if (p_.cluster_k > 1) {
        ClusterSum<I>(p_, stages_, rank)(bands, warp_, tile_row, tile_column, write);
        return;
      }
    }
    const Origin origin{tile_row + I::first_row(warp_), tile_column + I::first_column(warp_)};
    if (origin.row >= p_.output.m || origin.column >= p_.output.n) return;
    // A piece that is cut short would overwrite the next tile's rows, so it takes ordinary stores.
    int first_plain = 0;
    if (kWholePieces > 0 && p_.tensor_stores) {
      if (p_.buffers >= kWholePieces) {
        copy_out<kWholePieces>(bands, origin);
      } else if (p_.buffers >= 4) {
        copy_out<4>(bands, origin);
      } else if (p_.buffers >= 2) {
        copy_out<2>(bands, origin);
      } else {
        copy_out<1>(bands, origin);
      }
      if (kWholePieces == kPieces) return;
      first_plain = kWholePieces;
      if (p_.buffers < kPieces) ptx::await_stores<0>();
    }
    std::byte* buffer = this->buffer(p_.buffers - 1);
#pragma unroll 1
    for (int piece = first_plain; piece < kPieces; ++piece) {
      const Origin at = place(origin, piece);
      __syncwarp();
      const int first = first_byte();
      // Registers have no run-time index; this keeps one copy of the code that follows.
#pragma unroll
      for (int known = 0; known < kPieces; ++known) {
        if (known == piece) stage(bands, known, buffer, first);
      }
      __syncwarp();
      drain(buffer, at.row, at.column, min(kChunkRows, origin.row + I::kRows - at.row), write);
    }
  }

  /// Undoes the scaling of split floats, given that of the tile's rows and columns. The scales are
  /// powers of two: nothing is rounded.
  __device__ __forceinline__ void unscale(Band& sums, const Unscale* rows,
                                          const Unscale* columns) const {
    rows += lane() % 4 * 2;
    columns += I::first_column(warp_) + lane() / 4;
    const float by_column[2] = {as_float(columns[0]), as_float(columns[8])};
#pragma unroll
    for (int block = 0; block < I::kRows / 8; ++block) {
      const auto by_row = *reinterpret_cast<const Pack<Unscale, 2>*>(rows + 8 * block);
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        sums.values[4 * block + i] *= as_float(by_row.at[i % 2]) * by_column[i / 2];
      }
    }
  }

  /// Shared memory must outlive the stores that read it.
  __device__ void finish() const { ptx::await_stores<0>(); }

 private:
  __device__ static int lane() { return ptx::fresh_thread_index() % 32; }

  __device__ static int first_byte() {
    const int me = lane();
    return swizzled(me / 4, me % 4 * sizeof(Pair));
  }

  __device__ static Origin place(Origin origin, int piece) {
    return {origin.row + piece / I::kBands * kChunkRows, origin.column + piece % I::kBands * 16};
  }

  __device__ std::byte* buffer(int index) const {
    return stages_ + p_.stages * p_.stage_bytes + (warp_ * p_.buffers + index) * kBufferBytes;
  }

  /// Sends the whole pieces by tensor copies, through `Buffers` buffers. The first round fills them
  /// all behind one fence; after that, each piece waits only for the buffer that it needs.
  template <int Buffers>
  __device__ __forceinline__ void copy_out(const Band (&bands)[I::kBands], Origin origin) const {
    if constexpr (Buffers > 0 && Buffers <= kWholePieces) {
      const int first = first_byte();
      std::byte* buffers = buffer(0);
      const auto send = [&](int begin, int end) {
        __syncwarp();
#pragma unroll
        for (int piece = begin; piece < end; ++piece) {
          stage(bands, piece, buffers + piece % Buffers * kBufferBytes, first);
        }
        ptx::fence_shared();
        __syncwarp();
        if (!ptx::elect()) return;
#pragma unroll
        for (int piece = begin; piece < end; ++piece) {
          const Origin at = place(origin, piece);
          ptx::tensor_store(p_.c, at.row, at.column,
                            ptx::shared_address(buffers) + piece % Buffers * kBufferBytes);
        }
      };
      ptx::await_stores<0>();
      send(0, Buffers);
#pragma unroll
      for (int piece = Buffers; piece < kWholePieces; ++piece) {
        ptx::await_stores<Buffers - 1>();
        send(piece, piece + 1);
      }
    }
  }

  __device__ __forceinline__ static void stage(const Band (&bands)[I::kBands], int piece,
                                               std::byte* buffer, int first) {
    const Band& sums = bands[piece % I::kBands];
    const int chunk = piece / I::kBands;
#pragma unroll
    for (int i = 0; i < kChunkRows / 8; ++i) {
      const int block = chunk * (kChunkRows / 8) + i;
      std::byte* target = buffer + (first ^ i * 8 * static_cast<int>(sizeof(Result)));
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        if (block < I::kRows / 8) {
          *reinterpret_cast<Pair*>(target + 8 * half * kRowBytes) = sums.pair(block, half);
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
    constexpr int kBatch = Run > 1 && I::kFitsTwice ? 2 : 4;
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

  const PipelineParams& p_;
  std::byte* stages_;
  int warp_;
};

}  // namespace flopgate::cuda::hopper
