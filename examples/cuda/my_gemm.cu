#include <flopgate/bench.hpp>

constexpr int kTile = 16;

// One thread for each element of a row-major C, with tiles of A and B in shared memory.
__global__ void multiply(flopgate::Gemm<float> g) {
  __shared__ float a[kTile][kTile];
  __shared__ float b[kTile][kTile];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const std::int64_t i = blockIdx.x * kTile + y;
  const std::int64_t j = blockIdx.y * kTile + x;
  float sum = 0;
  for (std::int64_t p = 0; p < g.k; p += kTile) {
    a[y][x] = i < g.m && p + x < g.k ? g.a[i * g.lda + p + x] : 0;
    b[y][x] = p + y < g.k && j < g.n ? g.b[(p + y) * g.ldb + j] : 0;
    __syncthreads();
    for (int q = 0; q < kTile; ++q) sum += a[y][q] * b[q][x];
    __syncthreads();
  }
  if (i >= g.m || j >= g.n) return;
  float& c = g.c[i * g.ldc + j];
  c = g.alpha * sum + (g.beta == 0 ? 0 : g.beta * c);
}

void my_sgemm(const flopgate::Gemm<float>& g) {
  if (g.m == 0 || g.n == 0) return;
  const dim3 grid((g.m + kTile - 1) / kTile, (g.n + kTile - 1) / kTile);
  multiply<<<grid, dim3(kTile, kTile), 0, g.stream>>>(g);
}

int main(int argc, char** argv) {
  using namespace flopgate;
  return bench_main(argc, argv, {cuda_gemm("mine", kRowMajor, my_sgemm)});
}
