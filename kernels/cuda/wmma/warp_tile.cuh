#pragma once
// One warp's M x N tile of float sums, built from 16 x 16 x 16 WMMA products.

#include <mma.h>

#include <type_traits>

namespace flopgate::cuda {

template <class T, int M, int N, bool AKMajor, bool BKMajor>
class WarpTile {
  template <bool RowMajor>
  using Major = std::conditional_t<RowMajor, nvcuda::wmma::row_major, nvcuda::wmma::col_major>;
  template <class Use, class Element, class Order = void>
  using Fragment = nvcuda::wmma::fragment<Use, 16, 16, 16, Element, Order>;

 public:
  /// 16 steps of k from each input.
  struct Inputs {
    Fragment<nvcuda::wmma::matrix_a, T, Major<AKMajor>> a[M / 16];
    Fragment<nvcuda::wmma::matrix_b, T, Major<!BKMajor>> b[N / 16];

    /// The pointers are 32-byte aligned, and the strides multiples of 8.
    __device__ __forceinline__ void load(const T* source_a, int lda, const T* source_b, int ldb) {
#pragma unroll
      for (int i = 0; i < M / 16; ++i) {
        nvcuda::wmma::load_matrix_sync(a[i], source_a + 16 * i * (AKMajor ? lda : 1), lda);
      }
#pragma unroll
      for (int j = 0; j < N / 16; ++j) {
        nvcuda::wmma::load_matrix_sync(b[j], source_b + 16 * j * (BKMajor ? ldb : 1), ldb);
      }
    }
  };

  __device__ WarpTile() {
#pragma unroll
    for (int i = 0; i < M / 16 * (N / 16); ++i) nvcuda::wmma::fill_fragment(sums_[i], 0.0F);
  }

  __device__ __forceinline__ void multiply_add(const Inputs& inputs) {
#pragma unroll
    for (int j = 0; j < N / 16; ++j) {
#pragma unroll
      for (int i = 0; i < M / 16; ++i) {
        auto& sum = sums_[j * (M / 16) + i];
        nvcuda::wmma::mma_sync(sum, inputs.a[i], inputs.b[j], sum);
      }
    }
  }

  /// Stores columns 16 j to 16 j + 15, with the first of them at `target`.
  __device__ __forceinline__ void store_columns(int j, float* target, int ld,
                                                bool row_major) const {
#pragma unroll
    for (int i = 0; i < M / 16; ++i) {
      nvcuda::wmma::store_matrix_sync(
          target + 16 * i * (row_major ? ld : 1), sums_[j * (M / 16) + i], ld,
          row_major ? nvcuda::wmma::mem_row_major : nvcuda::wmma::mem_col_major);
    }
  }

 private:
  Fragment<nvcuda::wmma::accumulator, float> sums_[M / 16 * (N / 16)];
};

}  // namespace flopgate::cuda
