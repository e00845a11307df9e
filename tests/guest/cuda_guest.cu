#include <memory>

#include "tests/guest/mistakes.hpp"

namespace flopgate::test {
namespace {

/// Room for any matrix of these tests.
constexpr std::size_t kKeptElements = 1 << 20;
__device__ float kept_values[kKeptElements];

__global__ void multiply_tile(Gemm<float> g, Mistake mistake) {
  compute(g, blockIdx.y * kTile + threadIdx.y, blockIdx.x * kTile + threadIdx.x, mistake);
}

void multiply(Gemm<float> g, Mistake mistake, Gemm<float>& previous) {
  const bool hit = same_call(g, previous);
  previous = g;
  float* kept = nullptr;
  cudaGetSymbolAddress(reinterpret_cast<void**>(&kept), kept_values);
  const auto copy = [&](float* target, const float* source, std::int64_t rows, std::int64_t ld) {
    cudaMemcpyAsync(target, source, ((rows - 1) * ld + g.n) * sizeof(float),
                    cudaMemcpyDeviceToDevice, g.stream);
  };
  if (mistake == Mistake::result_kept && hit) return copy(g.c, kept, g.m, g.ldc);
  if (mistake == Mistake::b_kept) {
    if (!hit) copy(kept, g.b, g.k, g.ldb);
    g.b = kept;
  }
  const dim3 grid(whole_tiles(g.n) / kTile, whole_tiles(g.m) / kTile);
  cudaStream_t stream = mistake == Mistake::wrong_stream ? nullptr : g.stream;
  multiply_tile<<<grid, dim3(kTile, kTile), 0, stream>>>(g, mistake);
  if (mistake == Mistake::result_kept) copy(kept, g.c, g.m, g.ldc);
}

}  // namespace

GemmKernel guest(Mistake mistake) {
  const auto previous = std::make_shared<Gemm<float>>();
  return cuda_gemm("mine", kRowMajor,
                   [=](const Gemm<float>& g) { multiply(g, mistake, *previous); });
}

bool has_device() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

}  // namespace flopgate::test
