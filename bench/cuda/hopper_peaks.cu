// The tensor cores' peaks. Their operands are zeros, which draw the least power: real data cannot
// hold this clock for long.
#include "bench/cuda/peaks.hpp"
#include "kernels/cuda/hopper/sums.cuh"
#include "kernels/cuda/ptx/grid.cuh"
#include "kernels/cuda/ptx/hopper.cuh"

namespace flopgate::bench {
namespace {

namespace ptx = cuda::ptx;

constexpr int kRounds = 64;
constexpr int kWidth = 256;

template <Type kType>
__global__ void __launch_bounds__(kPeakThreads) spin_wgmma(float* sink) {
  __shared__ __align__(1024) unsigned tile[kWidth * cuda::hopper::kRowBytes / 4];
  for (unsigned i = threadIdx.x; i < sizeof(tile) / 4; i += kPeakThreads) tile[i] = 0;
  ptx::fence_shared();
  __syncthreads();
  ptx::await_previous_kernel();
  cuda::hopper::Sums<kType, kWidth> sums;
  const std::uint64_t descriptor = ptx::tile_descriptor(ptx::shared_address(tile));
#pragma unroll 1
  for (int round = 0; round < kRounds; ++round) {
    sums.template start<false, false>(descriptor, descriptor, 4, round > 0);
    ptx::wgmma_wait<1>();
  }
  ptx::wgmma_wait<0>();
  ptx::pin(sums.values);
  if (sums.values[0] != 0) *sink = 1;
}

constexpr int kDmmaRounds = 256;
constexpr int kChains = 8;

__global__ void __launch_bounds__(kPeakThreads) spin_dmma(float* sink) {
  ptx::await_previous_kernel();
  const double a[4] = {sink[0], sink[1], sink[2], sink[3]};
  const double b[2] = {sink[4], sink[5]};
  double sums[kChains][4] = {};
#pragma unroll
  for (int i = 0; i < kChains; ++i) sums[i][0] = sink[6 + i];
#pragma unroll 4
  for (int round = 0; round < kDmmaRounds; ++round) {
#pragma unroll
    for (auto& sum : sums) ptx::mma_f64(sum, a, b);
  }
#pragma unroll
  for (const auto& sum : sums) {
    if (sum[0] != 0) *sink = 1;
  }
}

template <Type kType>
Peak wgmma_peak(Type type = kType, double products = 1) {
  const double depth = kType == Type::i8 ? 128 : 64;
  return {"tensor", type, spin_wgmma<kType>,
          2 * (kPeakThreads / 128.0) * 64 * kWidth * depth * kRounds / products};
}

}  // namespace

std::vector<Peak> hopper_peaks() {
  return {wgmma_peak<Type::f16f32>(Type::f32, 3),
          {"tensor", Type::f64, spin_dmma,
           2.0 * (kPeakThreads / 32.0) * 16 * 8 * 8 * kChains * kDmmaRounds},
          wgmma_peak<Type::f16>(),
          wgmma_peak<Type::i8>(),
          wgmma_peak<Type::f16f32>(),
          wgmma_peak<Type::bf16f32>()};
}

}  // namespace flopgate::bench
