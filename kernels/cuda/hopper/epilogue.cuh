#pragma once
// Takes a warp's sums to C. They pass through shared memory, 128 bytes of 16 columns at a time, so
// that global stores are whole lines. Each warp has its own buffers.

#include "kernels/cuda/hopper/cluster_sum.cuh"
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

  /// Whole pieces that can wait in spare registers, to leave one by one during the next tile. A
  /// wave's results would otherwise reach L2 all at once, while the tensor cores idle.
  static constexpr int kHeld = std::min(kWholePieces, I::kSpareRegisters / 16);

  struct Piece {
    Pair pairs[kChunkRows / 8][2];
  };

  struct Origin {
    int row;
    int column;
  };

 public:
  __device__ Epilogue(const PipelineParams& p, std::byte* stages, int warp)
      : p_(p), stages_(stages), warp_(warp) {}

  /// The block's tile starts at (`tile_row`, `tile_column`) of C. If the block `goes_on`, some
  /// results may be left for trickle().
  __device__ __forceinline__ void operator()(Band (&bands)[I::kBands], int tile_row,
                                             int tile_column, int slice, int rank, bool goes_on) {
    if (p_.scales) {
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
    // A warpgroup's warps must agree on holding: it decides which copy of the products they run.
    const int leader = kHeld > 0 ? warp_ & ~3 : warp_;
    if (origin.row >= p_.output.m || tile_column + I::first_column(leader) >= p_.output.n) return;
    // A piece that is cut short would overwrite the next tile's rows, so it takes ordinary stores.
    int first_plain = 0;
    if (kWholePieces > 0 && p_.tensor_stores) {
      const bool holds = kHeld > 0 && goes_on && p_.buffers < kWholePieces;
      if (holds) {
        copy_out<kWholePieces - kHeld>(bands, origin);
#pragma unroll
        for (int i = 0; i < kHeld; ++i) take(bands, kWholePieces - kHeld + i, held_[i]);
        held_origin_ = origin;
        holding_ = true;
      } else {
        copy_out<kWholePieces>(bands, origin);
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

  /// The short way for a block's last tile, where nothing else hides the time that decisions take.
  /// All consumers come here, and the stages serve as buffers.
  __device__ __forceinline__ void conclude(const Band (&bands)[I::kBands], int tile_row,
                                           int tile_column) const {
    const Origin origin{tile_row + I::first_row(warp_), tile_column + I::first_column(warp_)};
    if constexpr (I::kStoresDirectly) {
      store(bands, origin);
    } else {
      ptx::await_stores<0>();
      ptx::sync_first<32 * I::kWarps>();
#pragma unroll
      for (int piece = 0; piece < kPieces; ++piece) {
        send(bands, origin, piece, 1, stages_ + warp_ * kPieces * kBufferBytes, kPieces);
      }
    }
  }

  /// Sends the pieces that are held, if any, each after a call of `step`.
  template <class Step>
  __device__ __forceinline__ void trickle(Step step) {
    // The vote tells the compiler that a warp agrees on this.
    if (kHeld > 0 && __any_sync(~0U, holding_) != 0) {
#pragma unroll
      for (int i = 0; i < kHeld; ++i) {
        step();
        ptx::await_stores<0>();
        send(held_[i], held_origin_, kWholePieces - kHeld + i, 1, buffer(0), 1);
      }
    }
    // This frees the registers.
    holding_ = false;
#pragma unroll
    for (Piece& piece : held_) piece = {};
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

  /// Sends the first `Count` pieces by tensor copies.
  template <int Count>
  __device__ __forceinline__ void copy_out(const Band (&bands)[I::kBands], Origin origin) const {
    if (p_.buffers >= Count) {
      copy_through<Count, Count>(bands, origin);
    } else if (p_.buffers >= 4) {
      copy_through<Count, 4>(bands, origin);
    } else if (p_.buffers >= 2) {
      copy_through<Count, 2>(bands, origin);
    } else {
      copy_through<Count, 1>(bands, origin);
    }
  }

  /// The first round fills all the buffers behind one fence; after that, each piece waits only for
  /// the buffer that it needs.
  template <int Count, int Buffers>
  __device__ __forceinline__ void copy_through(const Band (&bands)[I::kBands],
                                               Origin origin) const {
    if constexpr (Buffers > 0 && Buffers <= Count) {
      ptx::await_stores<0>();
      send(bands, origin, 0, Buffers, buffer(0), Buffers);
#pragma unroll
      for (int piece = Buffers; piece < Count; ++piece) {
        ptx::await_stores<Buffers - 1>();
        send(bands, origin, piece, 1, buffer(0), Buffers);
      }
    }
  }

  /// Sends `count` pieces of `source`, from `begin` on. They take the `kept` buffers in turn.
  template <class Source>
  __device__ __forceinline__ void send(const Source& source, Origin origin, int begin, int count,
                                       std::byte* buffers, int kept) const {
    const int first = first_byte();
    __syncwarp();
#pragma unroll
    for (int piece = begin; piece < begin + count; ++piece) {
      stage(source, piece, buffers + piece % kept * kBufferBytes, first);
    }
    ptx::fence_shared();
    __syncwarp();
    if (!ptx::elect()) return;
#pragma unroll
    for (int piece = begin; piece < begin + count; ++piece) {
      const Origin at = place(origin, piece);
      ptx::tensor_store(p_.c, at.row, at.column,
                        ptx::shared_address(buffers) + piece % kept * kBufferBytes,
                        ptx::l2_policy(p_.c_passes));
    }
  }

  __device__ __forceinline__ void store(const Band (&bands)[I::kBands], Origin origin) const {
    const int row = origin.row + lane() % 4 * 2;
#pragma unroll
    for (int eight = 0; eight < 2 * I::kBands; ++eight) {
      const int column = origin.column + 8 * eight + lane() / 4;
      Result* target = static_cast<Result*>(p_.output.data) + column * p_.output.ld + row;
      const int rows = column < p_.output.n ? p_.output.m - row : 0;
#pragma unroll
      for (int block = 0; block < I::kRows / 8; ++block) {
        if (8 * block < rows) {
          *reinterpret_cast<Pair*>(target + 8 * block) = bands[eight / 2].pair(block, eight % 2);
        }
      }
    }
  }

  __device__ __forceinline__ static void take(const Band (&bands)[I::kBands], int index,
                                              Piece& piece) {
    const int first = index / I::kBands * kChunkRows;
#pragma unroll
    for (int i = 0; i < kChunkRows / 8; ++i) {
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        if (first + 8 * i < I::kRows)
          piece.pairs[i][half] = bands[index % I::kBands].pair(first / 8 + i, half);
      }
    }
  }

  __device__ __forceinline__ static void stage(const Piece& piece, int index, std::byte* buffer,
                                               int first) {
    const int rows = I::kRows - index / I::kBands * kChunkRows;
#pragma unroll
    for (int i = 0; i < kChunkRows / 8; ++i) {
      std::byte* target = buffer + (first ^ i * 8 * static_cast<int>(sizeof(Result)));
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        if (8 * i < rows)
          *reinterpret_cast<Pair*>(target + 8 * half * kRowBytes) = piece.pairs[i][half];
      }
    }
  }

  __device__ __forceinline__ static void stage(const Band (&bands)[I::kBands], int index,
                                               std::byte* buffer, int first) {
    Piece piece;
    take(bands, index, piece);
    stage(piece, index, buffer, first);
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
  Piece held_[std::max(kHeld, 1)] = {};
  Origin held_origin_ = {};
  bool holding_ = false;
};

}  // namespace flopgate::cuda::hopper
