#pragma once
// A warp's sums on the double-precision tensor cores, read from the same swizzled stages as
// wgmma's. Inputs are doubles or floats; every product of two floats is exact in a double.

#include "kernels/cuda/hopper/pipeline.hpp"
#include "kernels/cuda/ptx/grid.cuh"
#include "kernels/cuda/ptx/hopper.cuh"
#include "kernels/cuda/tile.cuh"

namespace flopgate::cuda::hopper {

/// One input's part of a stage, as one lane reads it.
///
/// The order of k is free so long as both inputs agree on it. A lane takes two of a row's eight
/// 16-byte pieces, chosen so that neither major meets a bank conflict in doubles.
template <class T, bool MnMajor>
class DmmaTile {
 public:
  static constexpr int kRun = 16 / sizeof(T);

  /// The tile lies `offset` bytes into a stage. The warp's rows start at `first`, and either start
  /// a slab or stay within one.
  __device__ DmmaTile(const std::byte* shared, unsigned offset, unsigned first) : shared_(shared) {
    const unsigned thread = ptx::fresh_thread_index();
    const unsigned member = thread % 4;
    const unsigned row = first + thread % 32 / 4;
#pragma unroll
    for (int which = 0; which < 2; ++which) {
      const unsigned piece = (2 * member + (member ^ member / 2) % 2) ^ which;
      const unsigned line = MnMajor ? row / kSide * kSide + piece * kRun : row;
      const unsigned byte = MnMajor ? row % kSide * sizeof(T) : piece * 16;
      starts_[which] = offset + line * kRowBytes + (byte ^ line % 8 * 16);
    }
  }

  /// One of the lane's two pieces of k, for row lane / 4 of the warp's `block`th eight. Every
  /// address is a constant away from a start, by sum and exclusive-or, so none needs a register.
  __device__ __forceinline__ Pack<T, kRun> load(unsigned stage, int block, int which) const {
    const unsigned start = stage + (which == 0 ? starts_[0] : starts_[1]);
    if constexpr (MnMajor) {
      Pack<T, kRun> values;
#pragma unroll
      for (int i = 0; i < kRun; ++i) {
        const unsigned flip = 8 * block % kSide * sizeof(T) ^ 16 * i;
        values.at[i] = *reinterpret_cast<const T*>(shared_ + (start ^ flip) +
                                                   (8 * block / kSide * kSide + i) * kRowBytes);
      }
      return values;
    } else {
      return *reinterpret_cast<const Pack<T, kRun>*>(shared_ + start + 8 * block * kRowBytes);
    }
  }

 private:
  static constexpr unsigned kSide = kRowBytes / sizeof(T);

  const std::byte* shared_;
  unsigned starts_[2];
};

/// `Rows` of C, in `Bands` of 16 columns, each laid out as wgmma's sums are.
template <class T, int Rows, int Bands>
struct DmmaSums {
  double values[Bands][Rows / 8][4];

  template <bool AMnMajor, bool BMnMajor>
  __device__ __forceinline__ void add(unsigned stage, const DmmaTile<T, AMnMajor>& a,
                                      const DmmaTile<T, BMnMajor>& b) {
    constexpr int kRun = 16 / sizeof(T);
    // The widest sums leave no registers for the compiler to load ahead into.
#pragma unroll(Rows* Bands > 160 ? 1 : 2)
    for (int which = 0; which < 2; ++which) {
      double left[kRun / 2][Bands][4];
#pragma unroll
      for (int block = 0; block < 2 * Bands; ++block) {
        const auto piece = b.load(stage, block, which);
#pragma unroll
        for (int e = 0; e < kRun; ++e) {
          double value = piece.at[e];
          // These doubles arrive in the wrong registers. Unless an instruction that it cannot see
          // through moves them, the compiler moves them afresh for every product.
          if constexpr (kRun == 2 && !BMnMajor) {
            const auto zero = static_cast<int>(stage >> 24);
            value = __hiloint2double(__double2hiint(value) ^ zero, __double2loint(value) ^ zero);
          }
          left[e / 2][block / 2][block % 2 + e % 2 * 2] = value;
        }
      }
#pragma unroll
      for (int block = 0; block < Rows / 8; ++block) {
        const auto piece = a.load(stage, block, which);
#pragma unroll
        for (int e = 0; e < kRun; e += 2) {
          const double right[2] = {piece.at[e], piece.at[e + 1]};
#pragma unroll
          for (int band = 0; band < Bands; ++band) {
            ptx::mma_f64(values[band][block], left[e / 2][band], right);
          }
        }
      }
    }
  }
};

}  // namespace flopgate::cuda::hopper
