#pragma once

#include "kernels/cuda/hopper/pipeline.hpp"
#include "kernels/cuda/hopper/sums.cuh"

namespace flopgate::cuda::hopper {

/// One instance of the pipeline: a type, and a row of the table of shapes.
template <Type kTypeValue, int Index>
struct Instance {
  static constexpr Type kType = kTypeValue;
  static constexpr Engine kEngine = kShapes[Index].engine;
  static constexpr int M = kShapes[Index].m;
  static constexpr int N = kShapes[Index].n;
  static constexpr int kWarps = kShapes[Index].warps();
  static constexpr int kWarpsM = kShapes[Index].warps_m;
  /// A warp has this many rows of C, in bands of 16 columns.
  static constexpr int kRows = M / kWarpsM;
  static constexpr int kBands = N / kShapes[Index].warps_n / 16;
  static constexpr int kThreads = kShapes[Index].threads(kType);
  static constexpr bool kFitsTwice = kShapes[Index].fits_twice(kType);
  static constexpr Registers kRegisters = kShapes[Index].registers(kType);
  static constexpr int kSpareRegisters = kShapes[Index].spare_registers(kType);
  static constexpr bool kStoresDirectly = kShapes[Index].stores_directly(kType);
  static constexpr bool kTransposes = kShapes[Index].can_transpose(kType);
  static constexpr bool kSumsInCluster = kShapes[Index].can_sum_in_cluster(kType);
  static constexpr bool kTakesHalves = kType == Type::f32 && kEngine == Engine::wgmma;
  /// What a warp counts for at a barrier. A splitter's lanes arrive one by one once they have
  /// touched a tile's scales, as racecheck does not let one lane speak for the others.
  static constexpr int kArrivals = kEngine == Engine::splitter ? 32 : 1;
  /// Elements of k in a stage.
  static constexpr int kDepth = depth_of(kType);

  using Band = Sums<kType, kRows>;
  using Result = typename Band::Result;

  __device__ static int first_row(int warp) { return warp % kWarpsM * kRows; }
  __device__ static int first_column(int warp) { return warp / kWarpsM * 16 * kBands; }
};

}  // namespace flopgate::cuda::hopper
