#include "bench/cpu/probes.hpp"

#include "kernels/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/cpu/probes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace flopgate::bench::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<float> kTag;
constexpr std::size_t kLanes = hn::MaxLanes(kTag);
using Vector = decltype(hn::Zero(kTag));

/// Enough independent chains for the latency of every FMA unit: x86 has two and Arm up to four.
constexpr int kChains = HWY_ARCH_ARM_A64 ? 16 : 12;

template <std::size_t Count>
HWY_INLINE float total(const Vector (&parts)[Count]) {
  Vector sum = hn::Zero(kTag);
  FLOPGATE_UNROLL for (const Vector& part : parts) sum = hn::Add(sum, part);
  return hn::GetLane(hn::SumOfLanes(kTag, sum));
}

float multiply_add(std::int64_t rounds, float factor) {
  Vector chains[kChains];
  FLOPGATE_UNROLL for (int i = 0; i < kChains; ++i) chains[i] =
      hn::Set(kTag, static_cast<float>(i));
  const Vector factors = hn::Set(kTag, factor);
  for (std::int64_t round = 0; round < rounds; ++round) {
    FLOPGATE_UNROLL for (Vector& chain : chains) chain = hn::MulAdd(chain, factors, chain);
  }
  return total(chains);
}

/// Reads four streams at once, which keeps more misses in flight than one does.
float sum(std::span<const float> data) {
  constexpr std::size_t kStreams = 4;
  const std::size_t length = data.size() / kStreams;
  Vector sums[2 * kStreams];
  FLOPGATE_UNROLL for (Vector& part : sums) part = hn::Zero(kTag);
  for (std::size_t i = 0; i < length; i += 2 * kLanes) {
    FLOPGATE_UNROLL for (std::size_t j = 0; j < 2 * kStreams; ++j) {
      sums[j] = hn::Add(sums[j], hn::LoadU(kTag, &data[j / 2 * length + i + j % 2 * kLanes]));
    }
  }
  return total(sums);
}

CpuProbes probes() {
  return {hwy::TargetName(HWY_TARGET), 2.0 * kChains * kLanes, multiply_add, sum};
}

}  // namespace flopgate::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flopgate::bench {

CpuProbes cpu_probes() { return FLOPGATE_RUNNABLE(probes).front()(); }

}  // namespace flopgate::bench
#endif
