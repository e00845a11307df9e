#include "bench/cuda/peaks.hpp"
#include "kernels/cuda/ptx/grid.cuh"
#include "kernels/cuda/tile.cuh"
#include "kernels/cuda/tiled/units.cuh"

namespace flopgate::bench {
namespace {

constexpr int kRounds = 64;
constexpr int kSteps = 16;
constexpr int kChains = 16;

/// Independent chains of one instruction. The sink holds zeros, which the compiler cannot know.
template <class Unit>
__global__ void __launch_bounds__(kPeakThreads) spin(float* sink) {
  using Word = typename Unit::Word;
  cuda::ptx::await_previous_kernel();
  const auto* words = reinterpret_cast<const Word*>(sink) + threadIdx.x % 2;
  const Word a = words[kChains];
  Word sums[kChains];
#pragma unroll
  for (int i = 0; i < kChains; ++i) sums[i] = words[i];
#pragma unroll 1
  for (int round = 0; round < kRounds; ++round) {
#pragma unroll
    for (int i = 0; i < kSteps * kChains; ++i) {
      sums[i % kChains] = Unit::step(sums[i % kChains], a, sums[i % kChains]);
    }
  }
  float total = 0;
#pragma unroll
  for (const Word sum : sums) total += static_cast<float>(Unit::finish(sum));
  if (total != 0) *sink = total;
}

template <class Unit>
Peak peak(const char* unit, Type type) {
  constexpr int kPerWord = sizeof(typename Unit::Word) / sizeof(typename Unit::Element);
  return {unit, type, spin<Unit>, 2.0 * kPerWord * kRounds * kSteps * kChains * kPeakThreads};
}

}  // namespace

std::vector<Peak> portable_peaks() {
  return {peak<cuda::FmaUnit<float>>("fma", Type::f32),
          peak<cuda::FmaUnit<double>>("fma", Type::f64), peak<cuda::Half2Unit>("half2", Type::f16),
          peak<cuda::Dp4aUnit>("dp4a", Type::i8)};
}

}  // namespace flopgate::bench
