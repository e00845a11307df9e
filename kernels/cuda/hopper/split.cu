// The pass that splits both inputs into halves, and screens them, before the pipeline runs.
#include <algorithm>
#include <array>
#include <utility>

#include "kernels/cuda/hopper/halves.cuh"
#include "kernels/cuda/hopper/prepare.hpp"
#include "kernels/cuda/ptx/grid.cuh"
#include "kernels/cuda/runtime.hpp"
#include "kernels/cuda/tile.cuh"

namespace flopgate::cuda::hopper {
namespace {

/// A warp takes 32 rows, a run of each at a time, one row to a lane.
constexpr int kWarps = 4;

struct Job {
  Input input;
  /// Each row holds, for each run, 32 high halves and 32 low ones: eight of these.
  uint4* target;
  Unscale* unscale;
  int runs, stretches, tasks;
};

struct Params {
  Job jobs[2];
  int runs_per_task;
  Screen screen;
};

/// Rows of 36 words serve both word and 16-byte accesses without bank conflicts.
using Scratch = float[32][kRun + 4];

/// Reads 32 x 32 values, with lanes along the input's lines.
__device__ __forceinline__ void fetch(const Input& input, int first_row, int first_k, Run& values) {
  const int lane = threadIdx.x % 32;
  const int inner = (input.k_major ? first_k : first_row) + lane;
  const int outer = input.k_major ? first_row : first_k;
  const int lines = inner < input.inner() ? input.outer() - outer : 0;
  const float* source = static_cast<const float*>(input.data) + outer * input.ld + inner;
#pragma unroll
  for (int i = 0; i < kRun; ++i, source += input.ld) values[i] = i < lines ? *source : 0;
}

/// Leaves each lane with the values of its own row.
__device__ __forceinline__ void orient(const Input& input, Scratch& scratch, Run& values) {
  if (!input.k_major) return;
  const int lane = threadIdx.x % 32;
#pragma unroll
  for (int i = 0; i < kRun; ++i) scratch[i][lane] = values[i];
  __syncwarp();
#pragma unroll
  for (int i = 0; i < kRun; i += 4) {
    const auto four = *reinterpret_cast<const Pack<float, 4>*>(&scratch[lane][i]);
#pragma unroll
    for (int j = 0; j < 4; ++j) values[i + j] = four.at[j];
  }
  __syncwarp();
}

__device__ __forceinline__ void store_halves(const Job& job, int first_row, int run,
                                             const SplitRun& halves, Scratch& scratch) {
  const int lane = threadIdx.x % 32;
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    *reinterpret_cast<uint4*>(&scratch[lane][4 * i]) = bits_as<uint4>(halves.pieces[i]);
  }
  __syncwarp();
#pragma unroll
  for (int first = 0; first < 32; first += 4) {
    const int row = first + lane / 8;
    if (first_row + row < job.input.extent) {
      job.target[(std::int64_t{first_row + row} * job.runs + run) * 8 + lane % 8] =
          *reinterpret_cast<const uint4*>(&scratch[row][lane % 8 * 4]);
    }
  }
  __syncwarp();
}

/// Splits a stretch of runs of 32 rows. Returns whether this lane's row is fit.
__device__ __forceinline__ bool split_task(const Job& job, int task, int runs_per_task,
                                           Scratch& scratch) {
  // Neighbouring warps read neighbouring memory.
  const int groups = job.tasks / job.stretches;
  const int first_row = 32 * (job.input.k_major ? task / job.stretches : task % groups);
  const int first_run = runs_per_task * (job.input.k_major ? task % job.stretches : task / groups);
  Run ahead;
  Run values;
  fetch(job.input, first_row, 0, values);
  fetch(job.input, first_row, first_run * kRun, ahead);
  orient(job.input, scratch, values);
  const RowScale scale(values);
  if (first_run == 0) job.unscale[first_row + threadIdx.x % 32] = scale.inverse();

  bool fit = true;
  const int end = min(job.runs, first_run + runs_per_task);
#pragma unroll 1
  for (int run = first_run; run < end; ++run) {
#pragma unroll
    for (int i = 0; i < kRun; ++i) values[i] = ahead[i];
    if (run + 1 < end) fetch(job.input, first_row, (run + 1) * kRun, ahead);
    orient(job.input, scratch, values);
    const SplitRun halves(values, scale, min(kRun, job.input.k - run * kRun));
    fit &= halves.fit;
    store_halves(job, first_row, run, halves, scratch);
  }
  return fit;
}

__global__ void __launch_bounds__(32 * kWarps, 4) split(const __grid_constant__ Params p) {
  __shared__ __align__(16) Scratch scratch[kWarps];
  const int warp = threadIdx.x / 32;
  ptx::await_previous_kernel();
  bool fit = true;
  for (int task = blockIdx.x * kWarps + warp; task < p.jobs[0].tasks + p.jobs[1].tasks;
       task += gridDim.x * kWarps) {
    const bool second = task >= p.jobs[0].tasks;
    fit &= split_task(p.jobs[second ? 1 : 0], task - (second ? p.jobs[0].tasks : 0),
                      p.runs_per_task, scratch[warp]);
  }
  const bool all_fit = __syncthreads_and(fit) != 0;
  if (threadIdx.x == 0) p.screen.flags[blockIdx.x] = all_fit ? 0 : 1;
}

}  // namespace

Split plan_split(const GemmProblem& problem) {
  const Launcher<Params> launch(split, {32 * kWarps});
  const int resident = std::min(launch.resident_blocks(), Screen::kMostBlocks) / 16 * 16;
  const int runs = static_cast<int>(ceil_div(problem.k, kRun));
  // Each task reads its rows' first run again, so tasks are long, but evenly spread over the warps.
  const std::int64_t all_runs = (ceil_div(problem.m, 32) + ceil_div(problem.n, 32)) * runs;
  const std::int64_t each = ceil_div(all_runs, resident * kWarps);
  Params params{.jobs = {{.input = input_a(problem)}, {.input = input_b(problem)}},
                .runs_per_task = static_cast<int>(ceil_div(each, ceil_div(each, 8)))};

  Split result;
  result.workspace_bytes = Screen::kMostBlocks;
  const auto reserve = [&](std::int64_t bytes) {
    return std::exchange(result.workspace_bytes, result.workspace_bytes + round_up(bytes, 256));
  };
  std::array<std::size_t, 2> targets{};
  std::array<std::size_t, 2> scales{};
  for (int i = 0; i < 2; ++i) {
    Job& job = params.jobs[i];
    const int rows = job.input.extent;
    job.runs = runs;
    job.stretches = ceil_div(runs, params.runs_per_task);
    job.tasks = static_cast<int>(grid_size(std::int64_t{job.stretches} * ceil_div(rows, 32)));
    targets.at(i) = reserve(std::int64_t{rows} * runs * 4 * kRun);
    // The epilogue reads the scales of whole tiles, even of a pair that overhangs C.
    scales.at(i) = reserve((std::int64_t{rows} + 512) * std::int64_t{sizeof(Unscale)});
  }
  const int tasks = params.jobs[0].tasks + params.jobs[1].tasks;
  params.screen.blocks = std::min(resident, round_up(ceil_div(tasks, kWarps), 16));

  result.launch = [=](const GemmArgs& args) {
    auto* workspace = static_cast<std::uint8_t*>(args.workspace);
    Params bound = params;
    bound.screen.flags = workspace;
    for (int i = 0; i < 2; ++i) {
      bound.jobs[i].input.data = i == 0 ? args.a : args.b;
      bound.jobs[i].target = reinterpret_cast<uint4*>(workspace + targets.at(i));
      bound.jobs[i].unscale = reinterpret_cast<Unscale*>(workspace + scales.at(i));
    }
    launch(bound.screen.blocks, bound, args.stream);
    const auto& [a, b] = bound.jobs;
    return Halves{{a.target, b.target}, a.unscale, b.unscale, bound.screen};
  };
  return result;
}

}  // namespace flopgate::cuda::hopper
