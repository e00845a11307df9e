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

constexpr int kWarps = 8;
/// The rows that a warp takes, a run of each at a time.
constexpr int kRows = 16;

struct Job {
  Input input;
  /// Each row holds, for each run, 32 high halves and 32 low ones: eight of these.
  uint4* target;
  Unscale* unscale;
  /// A task is every `strands`th run of one of the groups of rows.
  int runs, strands, groups, tasks;
};

struct Params {
  Job jobs[2];
  Screen screen;
};

/// A lane's part of a task: two neighbouring rows, and eight neighbouring halves of each run.
class Strand {
 public:
  __device__ Strand(const Params& p, int task) : job_(p.jobs[task < p.jobs[0].tasks ? 0 : 1]) {
    if (task >= p.jobs[0].tasks) task -= p.jobs[0].tasks;
    // Neighbouring warps read neighbouring memory.
    row_ = kRows * (input_.k_major ? task / job_.strands : task % job_.groups) + lane() / 4 * 2;
    first_ = input_.k_major ? task % job_.strands : task / job_.groups;
  }

  __device__ void prefetch() const {
    for (const int run : {0, first_}) {
      const int row = input_.k_major ? row_ + lane() % 2 : row_ - lane() / 4 * 2;
      const int k = run * kRun + (input_.k_major ? 0 : lane());
      if (row < input_.extent && k < input_.k) ptx::prefetch_l2(address(row, k));
    }
  }

  /// Returns whether the rows are fit.
  __device__ __forceinline__ bool split() const {
    Quarters values;
    Quarters ahead;
    fetch(0, values);
    fetch(first_, ahead);
    const RowScales scales(values);
    if (first_ == 0 && lane() % 4 < 2) {
      job_.unscale[row_ + lane() % 2] = scales.inverse_for(lane());
    }
    bool fit = true;
#pragma unroll 1
    for (int run = first_; run < job_.runs; run += job_.strands) {
      const SplitRuns halves(ahead, scales);
      if (run + job_.strands < job_.runs) fetch(run + job_.strands, ahead);
      store(run, halves);
      fit &= Screening(halves, min(kRun, input_.k - run * kRun))
                 .passes(scales, false, [&](Quarters& again) { fetch(run, again); });
    }
    return fit;
  }

 private:
  __device__ static int lane() { return threadIdx.x % 32; }

  __device__ const float* address(int row, int k) const {
    return static_cast<const float*>(input_.data) +
           (input_.k_major ? row * input_.ld + k : k * input_.ld + row);
  }

  __device__ __forceinline__ void fetch(int run, Quarters& values) const {
    const bool whole = input_.aligned && row_ + 2 <= input_.extent && (run + 1) * kRun <= input_.k;
#pragma unroll
    for (int i = 0; i < 8; i += 4) {
      const int k = run * kRun + source_of(lane() % 4 * 8 + i);
      const float* source = address(row_, k);
      if (whole && input_.k_major) {
#pragma unroll
        for (int row = 0; row < 2; ++row, source += input_.ld) {
          const auto four = *reinterpret_cast<const Pack<float, 4>*>(source);
#pragma unroll
          for (int e = 0; e < 4; ++e) values[row][i + e] = four.at[e];
        }
      } else if (whole) {
#pragma unroll
        for (int e = 0; e < 4; ++e, source += input_.ld) {
          const auto two = *reinterpret_cast<const Pack<float, 2>*>(source);
          values[0][i + e] = two.at[0];
          values[1][i + e] = two.at[1];
        }
      } else {
        const std::int64_t next_row = input_.k_major ? input_.ld : 1;
#pragma unroll
        for (int e = 0; e < 4; ++e, source += input_.k_major ? 1 : input_.ld) {
          values[0][i + e] = k + e < input_.k && row_ < input_.extent ? source[0] : 0;
          values[1][i + e] = k + e < input_.k && row_ + 1 < input_.extent ? source[next_row] : 0;
        }
      }
    }
  }

  __device__ __forceinline__ void store(int run, const SplitRuns& halves) const {
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      const auto gather = [&](const SplitRuns::Pairs& pairs) {
        return bits_as<uint4>(
            Pack<__half2, 4>{pairs[0][row], pairs[1][row], pairs[2][row], pairs[3][row]});
      };
      uint4* target = job_.target + (std::int64_t{row_ + row} * job_.runs + run) * 8 + lane() % 4;
      if (row_ + row < input_.extent) {
        target[0] = gather(halves.high);
        target[4] = gather(halves.low);
      }
    }
  }

  const Job& job_;
  const Input& input_ = job_.input;
  int row_;
  int first_;
};

__global__ void __launch_bounds__(32 * kWarps, 3) split(const __grid_constant__ Params p) {
  const int tasks = p.jobs[0].tasks + p.jobs[1].tasks;
  int task = blockIdx.x * kWarps + __shfl_sync(~0U, static_cast<int>(threadIdx.x) / 32, 0);
  if (task < tasks) Strand(p, task).prefetch();
  ptx::await_previous_kernel();
  bool fit = true;
  for (; task < tasks; task += gridDim.x * kWarps) fit &= Strand(p, task).split();
  const bool all_fit = __syncthreads_and(fit) != 0;
  if (threadIdx.x == 0) p.screen.flags[blockIdx.x] = all_fit ? 0 : 1;
}

}  // namespace

Split plan_split(const GemmProblem& problem) {
  const Launcher<Params> launch(split, {32 * kWarps});
  const int resident = std::min(launch.resident_blocks(), Screen::kMostBlocks) / 16 * 16;
  const int runs = static_cast<int>(ceil_div(problem.k, kRun));
  // Each task reads its rows' first run again, so tasks are long, but evenly spread over the warps.
  const std::int64_t all_runs = (ceil_div(problem.m, kRows) + ceil_div(problem.n, kRows)) * runs;
  const std::int64_t each = ceil_div(all_runs, resident * kWarps);
  const int runs_per_task = static_cast<int>(ceil_div(each, ceil_div(each, 16)));
  Params params{.jobs = {{.input = input_a(problem)}, {.input = input_b(problem)}}};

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
    job.strands = ceil_div(runs, runs_per_task);
    job.groups = ceil_div(rows, kRows);
    job.tasks = static_cast<int>(grid_size(std::int64_t{job.strands} * job.groups));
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
