#pragma once
// Steers ptxas in the largest half2 kernel. Registers lie in two banks, by parity, and a product
// stalls when its operands crowd one bank. Left alone, ptxas places half2 sums without regard to
// banks and moves them from register to register. The largest double kernel borrows `Always`.
// Nothing here changes a result.

#include "kernels/cuda/tile.cuh"

namespace flopgate::cuda::steering {

/// The words of k in a steered tile.
inline constexpr int kWords = 8;

/// True of every word in a block that runs, which the compiler cannot know. Products under this
/// condition must leave each sum in the register where they found it.
class Always {
 public:
  __device__ explicit Always(const TileGrid& grid) : words_(min(grid.c.m, 1) * kWords) {}
  __device__ bool operator()(int word) const { return word < words_; }

 private:
  int words_;
};

/// Calls `step` for each word of a tile. ptxas schedules nothing across a point where paths join,
/// so the cases, which nothing reaches, keep loads and sums in place without the cost of a branch.
template <class Step>
__device__ __forceinline__ void each_word(const TileGrid& grid, Always always, Step step) {
  if (always(0)) [[likely]] {
    goto first;
  }
  switch (grid.c.n) {
    default:
    first:
      step(0);
      step(1);
      [[fallthrough]];
    case 2:
      step(2);
      step(3);
      [[fallthrough]];
    case 4:
      step(4);
      step(5);
      [[fallthrough]];
    case 6:
      step(6);
      step(7);
  }
}

/// A vector store needs consecutive registers, as does the vector load of A. These stores never
/// run, but by swapping neighbours they put each sum in the bank that its word of A is not in.
template <class Word, int Columns, int Rows>
__device__ __forceinline__ void pin_banks(const TileGrid& grid, Always always,
                                          const Word (&sums)[Columns][Rows]) {
  if (always(0)) return;
#pragma unroll
  for (int n = 0; n < Columns * Rows; n += 4) {
    const Word* run = sums[n / Rows] + n % Rows;
    const auto bits = bits_as<uint4>(Pack<Word, 4>{run[1], run[0], run[3], run[2]});
    uint4* target = static_cast<uint4*>(grid.c.data) + n / 4;
    asm("st.global.cg.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(target), "r"(bits.x), "r"(bits.y),
        "r"(bits.z), "r"(bits.w)
        : "memory");
  }
}

/// The row that a column multiplies at `step`. Two pipes take the products in turn, and each can
/// reuse only its own last operands. So a column starts on the two rows that ended the one before,
/// whose words of A are reused and whose sums avoid the bank of the new word of B.
template <int Rows>
__device__ constexpr int row(int column, int step) {
  if (step < 2) return 2 * step + column % 2;
  if (step < Rows - 2) return step + 2;
  return 2 * (step % 2) + 1 - column % 2;
}

}  // namespace flopgate::cuda::steering
