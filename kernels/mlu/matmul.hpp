#pragma once
// What the host and the BANG C kernels agree on. cncc compiles this too, so it is C++17.

#include <cnrt.h>

#include <cstdint>

namespace flopgate::mlu {

/// Row-major C = alpha * A * B + beta * C on halves, with m and n positive.
struct Matmul {
  std::int64_t m, n, k;
  std::int64_t lda, ldb, ldc;
  float alpha, beta;
};

/// The smallest NRAM of any card, less the 128 KiB that cncc may want for itself.
constexpr int kNramBudget = (512 - 128) * 1024;

/// classic holds whole matrices: these are the most elements of A or C, of B, and of one row of A.
constexpr int kClassicAc = 16384;
constexpr int kClassicB = 65536;
constexpr int kClassicK = 2048;

/// auto works on tiles of C this large, and takes this much of K at a step.
constexpr int kTileM = 8;
constexpr int kTileN = 64;
constexpr int kTileK = 256;

/// Both only enqueue. The pointers come from cnrtMalloc.
void launch_classic(const Matmul& shape, const void* a, const void* b, void* c, cnrtQueue_t queue);
void launch_auto(const Matmul& shape, const void* a, const void* b, void* c, unsigned tasks,
                 cnrtQueue_t queue);

}  // namespace flopgate::mlu
