#include <algorithm>
#include <array>

#include "kernels/cuda/hopper/dots.hpp"
#include "kernels/cuda/hopper/lookahead.cuh"
#include "kernels/cuda/split_k.hpp"
#include "kernels/cuda/tile.cuh"

namespace flopgate::cuda::hopper {
namespace {

/// A block takes this many rows, and each thread this many packs of each at a time.
constexpr int kRows = 4;
constexpr int kPacks = 2;
constexpr int kPackBytes = sizeof(uint4);
constexpr int kMostThreads = 512;

struct Params {
  const uint4* matrix;
  const uint4* vector;
  /// In packs.
  std::int64_t ld;
  int length;
  int rows;
  bool passes;
  Output output;
  Lookahead ahead;
};

/// Floats are summed in double precision, which memory leaves the time for.
template <class T>
using Sum =
    std::conditional_t<sizeof(T) == 1, int, std::conditional_t<sizeof(T) == 2, float, double>>;

template <class T>
__device__ __forceinline__ void add_products(Sum<T>& sum, uint4 first, uint4 second) {
  using Value = std::conditional_t<sizeof(T) == 1, int, T>;
  constexpr int kCount = kPackBytes / sizeof(Value);
  const auto a = bits_as<Pack<Value, kCount>>(first);
  const auto b = bits_as<Pack<Value, kCount>>(second);
#pragma unroll
  for (int i = 0; i < kCount; ++i) {
    if constexpr (sizeof(T) == 1) {
      sum = __dp4a(a.at[i], b.at[i], sum);
    } else {
      sum += static_cast<Sum<T>>(a.at[i]) * static_cast<Sum<T>>(b.at[i]);
    }
  }
}

/// The first warp waits for the previous kernel, while the second looks ahead.
template <class T>
__device__ __forceinline__ void start(const Lookahead& ahead) {
  __shared__ std::uint64_t barrier;
  const unsigned started = ptx::shared_address(&barrier);
  const bool early = static_cast<int>(blockIdx.x) < ahead.early_blocks;
  if (early) {
    if (threadIdx.x == 0) ptx::barrier_init(started, 1);
    __syncthreads();
    if (threadIdx.x / 32 == 1) look_ahead<kRowBytes / sizeof(T), 32>(ahead, 0, started);
  }
  ptx::await_previous_kernel();
  ptx::barrier_arrive(started, early && threadIdx.x == 0);
}

template <class T, class Result>
__global__ void __launch_bounds__(kMostThreads, 2) dots(const __grid_constant__ Params p) {
  __shared__ Sum<T> parts[kRows][kMostThreads / 32];
  const int thread = static_cast<int>(threadIdx.x);
  const int threads = static_cast<int>(blockDim.x);
  const int row = static_cast<int>(blockIdx.x) * kRows;
  const uint4* matrix = p.matrix + row * p.ld;
  const std::uint64_t policy = ptx::l2_policy(p.passes);
  start<T>(p.ahead);

  Sum<T> sums[kRows] = {};
#pragma unroll 1
  for (int done = 0; done < p.length; done += kPacks * threads) {
    uint4 values[kPacks][kRows] = {};
    uint4 factors[kPacks] = {};
#pragma unroll
    for (int i = 0; i < kPacks; ++i) {
      const int at = done + i * threads + thread;
#pragma unroll
      for (int r = 0; r < kRows; ++r) {
        if (at < p.length && row + r < p.rows) {
          values[i][r] = ptx::load_once(matrix + r * p.ld + at, policy);
        }
      }
      if (at < p.length) factors[i] = p.vector[at];
    }
    // This keeps the compiler from putting off the later loads.
    __syncwarp();
#pragma unroll
    for (int i = 0; i < kPacks; ++i) {
#pragma unroll
      for (int r = 0; r < kRows; ++r) add_products<T>(sums[r], values[i][r], factors[i]);
    }
  }

#pragma unroll
  for (int r = 0; r < kRows; ++r) {
    const Sum<T> part = warp_sum(sums[r]);
    if (thread % 32 == 0) parts[r][thread / 32] = part;
  }
  __syncthreads();
  if (thread >= kRows) return;
  Pack<Sum<T>, 1> total{};
  for (int warp = 0; warp < threads / 32; ++warp) total.at[0] += parts[thread][warp];
  const bool down = p.output.n == 1;
  Writer<Result>(p.output, 0)(down ? row + thread : 0, down ? 0 : row + thread, total);
}

struct Roles {
  Input matrix;
  Input vector;
};

Roles roles_in(const GemmProblem& problem) {
  Roles roles{input_a(problem), input_b(problem)};
  if (problem.n != 1) std::swap(roles.matrix, roles.vector);
  // A vector with no gaps runs along k in either order.
  roles.vector.k_major |= roles.vector.ld == 1;
  return roles;
}

std::int64_t bytes_in(Type type, std::int64_t elements) {
  return elements * static_cast<std::int64_t>(size_of(input_scalar(type)));
}

}  // namespace

bool allows_dots(const GemmProblem& problem) {
  const auto [matrix, vector] = roles_in(problem);
  return vector.extent == 1 && vector.k_major && matrix.k_major && matrix.aligned &&
         bytes_in(problem.type, problem.k) % kPackBytes == 0;
}

bool prefers_dots(const GemmProblem& problem) {
  const std::int64_t bytes = bytes_in(problem.type, problem.k);
  const std::int64_t rows = std::max(problem.m, problem.n);
  // Many short rows end faster than the GPU starts blocks. Long ones leave a few running alone.
  const std::int64_t shortest = std::clamp<std::int64_t>(rows / 3, 512, 1536);
  const std::int64_t longest =
      rows < 1024 ? std::clamp<std::int64_t>(256 * rows, 32 << 10, 64 << 10) : 160 << 10;
  return allows_dots(problem) && shortest <= bytes && bytes <= longest;
}

GemmPlan plan_dots(const GemmProblem& problem) {
  constexpr std::array kByType{dots<float, float>,   dots<double, double>,
                               dots<__half, __half>, dots<std::int8_t, int>,
                               dots<__half, float>,  dots<__nv_bfloat16, float>};
  const auto [matrix, vector] = roles_in(problem);
  Params params{.ld = bytes_in(problem.type, matrix.ld) / kPackBytes,
                .length = static_cast<int>(bytes_in(problem.type, matrix.k) / kPackBytes),
                .rows = matrix.extent,
                .passes = passes_through_l2(problem, current_device()),
                .ahead = list_lines(problem, {vector, matrix}, matrix.k)};
  const int rounds = ceil_div(params.length, kPacks * kMostThreads);
  const int threads = std::max(64, round_up(ceil_div(params.length, rounds * kPacks), 32));
  const Launcher<Params> launcher(kByType.at(static_cast<std::size_t>(problem.type)), {threads});
  const int blocks = ceil_div(params.rows, kRows);
  params.ahead.early_blocks = std::min(blocks, launcher.resident_blocks());
  return plan_slices(problem, 1, "dots", [=](const GemmArgs& args, const Output& output) {
    Params p = params;
    p.matrix = static_cast<const uint4*>(output.n == 1 ? args.a : args.b);
    p.vector = static_cast<const uint4*>(output.n == 1 ? args.b : args.a);
    p.ahead.inputs[0].data = p.vector;
    p.ahead.inputs[1].data = p.matrix;
    p.output = output;
    launcher(blocks, p, args.stream);
  });
}

}  // namespace flopgate::cuda::hopper
