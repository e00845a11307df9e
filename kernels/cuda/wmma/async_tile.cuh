#pragma once
// Copies an input's tiles to shared memory as they lie, without passing through registers. What
// falls outside the input arrives as zeros.

#include <cuda_pipeline_primitives.h>

#include "kernels/cuda/tile.cuh"

namespace flopgate::cuda {

/// `Padding` elements after each line keep fragment loads free of bank conflicts.
template <class T, int Extent, int Depth, bool KMajor, int Threads, int Padding>
class AsyncTile {
  static constexpr int kInner = KMajor ? Depth : Extent;
  static constexpr int kOuter = KMajor ? Extent : Depth;
  static constexpr int kChunk = 16 / sizeof(T);
  static constexpr int kPerLine = kInner / kChunk;
  static constexpr int kLinesAtOnce = Threads / kPerLine;
  static_assert(Threads % kPerLine == 0 && kOuter % kLinesAtOnce == 0);

 public:
  static constexpr int kStride = kInner + Padding;
  static constexpr int kElements = kOuter * kStride;

  __device__ static constexpr int offset(int across, int k) {
    return KMajor ? across * kStride + k : k * kStride + across;
  }

  __device__ AsyncTile(const Input& input, int origin, int first_k)
      : input_(input),
        room_(input.extent - origin),
        source_(static_cast<const T*>(input.data) +
                (std::int64_t{KMajor ? origin : first_k} + line()) * input.ld +
                (KMajor ? first_k : origin) + start()) {}

  /// Starts the copy of the next tile, with `k_left` elements of k remaining from its start.
  __device__ __forceinline__ void copy(T* tile, int k_left) {
    T* target = tile + line() * kStride + start();
    if (input_.aligned && room_ >= Extent && k_left >= Depth) {
#pragma unroll
      for (int i = 0; i < kOuter; i += kLinesAtOnce) {
        __pipeline_memcpy_async(target + i * kStride, source_ + i * input_.ld, 16);
      }
    } else {
      const int lines = (KMajor ? room_ : k_left) - line();
      const int valid = (KMajor ? k_left : room_) - start();
#pragma unroll 2
      for (int i = 0; i < kOuter; i += kLinesAtOnce) {
        copy_edge(target + i * kStride, source_ + i * input_.ld, i < lines ? valid : 0);
      }
    }
    source_ += KMajor ? Depth : Depth * input_.ld;
  }

 private:
  __device__ static int line() { return threadIdx.x / kPerLine; }
  __device__ static int start() { return threadIdx.x % kPerLine * kChunk; }

  __device__ __forceinline__ void copy_edge(T* target, const T* source, int valid) const {
    if (input_.aligned && valid >= kChunk) {
      __pipeline_memcpy_async(target, source, 16);
    } else {
      *reinterpret_cast<Pack<T, kChunk>*>(target) = load_some<kChunk>(source, valid, false);
    }
  }

  const Input& input_;
  int room_;
  const T* source_;
};

/// Runs `multiply(a_tile, b_tile, copy_next)` on each step of k, with `Stages` - 1 steps being
/// copied meanwhile. On return the shared memory is free for other use.
template <int Stages, int Depth, class T, class TileA, class TileB, class Multiply>
__device__ __forceinline__ void run_stages(T* shared, TileA& a, TileB& b, int k_left,
                                           Multiply multiply) {
  constexpr int kStage = TileA::kElements + TileB::kElements;
  int k_uncopied = k_left;
  const auto copy = [&](int stage) {
    if (k_uncopied > 0) {
      a.copy(shared + stage * kStage, k_uncopied);
      b.copy(shared + stage * kStage + TileA::kElements, k_uncopied);
      k_uncopied -= Depth;
    }
    __pipeline_commit();
  };
#pragma unroll 1
  for (int stage = 0; stage < Stages - 1; ++stage) copy(stage);
  for (int stage = 0; k_left > 0; k_left -= Depth) {
    __pipeline_wait_prior(Stages - 2);
    __syncthreads();
    // The copy is issued in the shadow of the first products.
    multiply(shared + stage * kStage, shared + stage * kStage + TileA::kElements,
             [&] { copy(stage == 0 ? Stages - 1 : stage - 1); });
    stage = stage + 1 == Stages ? 0 : stage + 1;
  }
  __syncthreads();
}

}  // namespace flopgate::cuda
