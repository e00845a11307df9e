// Compiles the vector code of `auto` for each instruction set: Highway includes this file again
// for every target, each time in another namespace and with other compiler attributes.
#include "kernels/cpu/isa.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "kernels/arithmetic.hpp"
#include "kernels/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/isa.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();

// Each of these builds on those before it.
// clang-format off
#include "kernels/cpu/vectors-inl.hpp"
#include "kernels/cpu/registers-inl.hpp"
#include "kernels/cpu/tiles-inl.hpp"
#include "kernels/cpu/packed-inl.hpp"
#include "kernels/cpu/stream-inl.hpp"
#include "kernels/cpu/dots-inl.hpp"
// clang-format on

namespace flopgate::cpu::HWY_NAMESPACE {

void multiply(const Operands& x, const Blocking& blocking) {
  if (blocking.method == Method::stream) return multiply_stream(x, blocking);
  if (blocking.method == Method::dots) return multiply_dots(x, blocking);
  if (blocking.method == Method::packed) return multiply_packed(x, blocking);
  multiply_tiles(x, blocking);
}

Index workspace(Index m, const Blocking& blocking) {
  const Index widest = blocking.width + kThinnestBlock + kLanes;
  switch (blocking.method) {
    case Method::packed:
      return kTileRows * strip_stride(blocking.depth) + blocking.depth * widest;
    case Method::stream:
      return weight_floats(m) + kPageFloats + sum_floats(m, widest);
    case Method::dots:
      return round_up(blocking.depth, kLine) * blocking.width;
    default:
      return 0;
  }
}

Isa describe() {
  return {.name = hwy::TargetName(HWY_TARGET),
          .lanes = kLanes,
          .tile_rows = kTileRows,
          .tile_columns = widths(kTileRows).usual * kLanes,
          .multiply = multiply,
          .workspace = workspace};
}

}  // namespace flopgate::cpu::HWY_NAMESPACE

HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flopgate::cpu {

std::span<const Isa> isas() {
  static const std::vector<Isa> kIsas = [] {
    std::vector<Isa> found;
    for (const auto copy : FLOPGATE_RUNNABLE(describe)) found.push_back(copy());
    return found;
  }();
  return kIsas;
}

}  // namespace flopgate::cpu
#endif
