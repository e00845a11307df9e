// Copies inputs to aligned lines, transposing bytes that do not run along k.
#include "kernels/cuda/hopper/prepare.hpp"
#include "kernels/cuda/ptx/grid.cuh"
#include "kernels/cuda/runtime.hpp"
#include "kernels/cuda/tile.cuh"

namespace flopgate::cuda::hopper {
namespace {

constexpr int kThreads = 256;
/// A block takes 128 bytes of 128 lines when it transposes, and otherwise 512 bytes of 32 lines.
constexpr int kSide = 128;
constexpr int kCopyBytes = 512;
constexpr int kCopyLines = 32;

/// All in bytes.
struct Job {
  const std::uint8_t* source;
  std::uint8_t* target;
  std::int64_t source_ld, target_ld, line_bytes, span;
  int lines;
  int blocks_across;
  unsigned blocks;
  bool transposes;
};

struct Params {
  Job jobs[2];
  Screen screen;
};

/// 16 bytes from any address. Those past the end of the line are arbitrary, as the tensor map never
/// reaches them, but nothing outside the matrix is read.
__device__ __forceinline__ uint4 load_anywhere(const Job& job, int line, std::int64_t byte) {
  if (line >= job.lines || byte >= job.line_bytes) return {};
  const std::int64_t offset = line * job.source_ld + byte;
  const std::uint8_t* source = job.source + offset;
  const auto misalignment = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(source) % 16);
  if (misalignment == 0 && offset + 16 <= job.span) return *reinterpret_cast<const uint4*>(source);
  if (offset < 4 || offset + 20 > job.span) {
    const auto valid = static_cast<int>(min(job.span - offset, std::int64_t{16}));
    return bits_as<uint4>(load_some<16>(source, valid, false));
  }
  const auto* words = reinterpret_cast<const unsigned*>(source - misalignment % 4);
  const unsigned shift = misalignment % 4 * 8;
  return {__funnelshift_r(words[0], words[1], shift), __funnelshift_r(words[1], words[2], shift),
          __funnelshift_r(words[2], words[3], shift), __funnelshift_r(words[3], words[4], shift)};
}

__device__ __forceinline__ void realign(const Job& job, int across, int down) {
  const std::int64_t byte = std::int64_t{across} * kCopyBytes + threadIdx.x % 32 * 16;
  const int first = down * kCopyLines + threadIdx.x / 32 * 4;
  uint4 pieces[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) pieces[i] = load_anywhere(job, first + i, byte);
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    if (first + i < job.lines && byte < job.line_bytes) {
      *reinterpret_cast<uint4*>(job.target + (first + i) * job.target_ld + byte) = pieces[i];
    }
  }
}

/// Each thread turns 4 lines of 16 bytes into 16 words; shared memory gathers them into lines.
__device__ __forceinline__ void transpose(const Job& job, int across, int down) {
  __shared__ __align__(16) unsigned tile[kSide][kSide / 4];
  const int piece = threadIdx.x % 8;
  const int quad = threadIdx.x / 8;
  Pack<unsigned, 4> lines[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    lines[i] = bits_as<Pack<unsigned, 4>>(
        load_anywhere(job, down * kSide + 4 * quad + i, across * kSide + 16 * piece));
  }
#pragma unroll
  for (int w = 0; w < 4; ++w) {
    const auto words = bits_as<Pack<unsigned, 4>>(
        transpose_bytes(lines[0].at[w], lines[1].at[w], lines[2].at[w], lines[3].at[w]));
    // The exclusive-or spreads a warp's stores over all banks.
#pragma unroll
    for (int i = 0; i < 4; ++i) tile[16 * piece + 4 * w + i][quad ^ 4 * piece] = words.at[i];
  }
  __syncthreads();
#pragma unroll
  for (int row = quad; row < kSide; row += kThreads / 8) {
    const std::int64_t line = across * kSide + row;
    if (line < job.line_bytes) {
      *reinterpret_cast<uint4*>(job.target + line * job.target_ld + down * kSide + 16 * piece) =
          *reinterpret_cast<const uint4*>(&tile[row][4 * (piece ^ row / 16)]);
    }
  }
}

__global__ void __launch_bounds__(kThreads) repack(const __grid_constant__ Params p) {
  const bool second = blockIdx.x >= p.jobs[0].blocks;
  const Job& job = p.jobs[second ? 1 : 0];
  const int block = blockIdx.x - (second ? p.jobs[0].blocks : 0);
  const int across = block % job.blocks_across;
  const int down = block / job.blocks_across;
  ptx::await_previous_kernel();
  if (p.screen.flags != nullptr && !p.screen.unfit()) return;
  if (job.transposes) {
    transpose(job, across, down);
  } else {
    realign(job, across, down);
  }
}

/// Plans one input's copy, and rewrites `input` to describe the result.
Job plan_job(Input& input, Type type, bool pipeline_transposes) {
  if (!needs_repack(input, type, pipeline_transposes)) return {};
  const auto element = static_cast<std::int64_t>(size_of(input_scalar(type)));
  Job job{.source_ld = input.ld * element,
          .line_bytes = input.inner() * element,
          .span = ((input.outer() - 1) * input.ld + input.inner()) * element,
          .lines = input.outer(),
          .transposes = type == Type::i8 && !input.k_major};
  job.blocks_across =
      static_cast<int>(ceil_div(job.line_bytes, job.transposes ? kSide : kCopyBytes));
  job.blocks = grid_size(std::int64_t{job.blocks_across} *
                         ceil_div(job.lines, job.transposes ? kSide : kCopyLines));
  input.k_major = input.k_major || job.transposes;
  input.aligned = true;
  job.target_ld = round_up(input.inner() * element, kSide);
  input.ld = job.target_ld / element;
  return job;
}

}  // namespace

Repack plan_repack(const GemmProblem& problem, bool pipeline_transposes) {
  Repack result{input_a(problem), input_b(problem)};
  const Params params{{plan_job(result.a, problem.type, pipeline_transposes),
                       plan_job(result.b, problem.type, pipeline_transposes)}};
  const std::size_t offset_b = round_up(params.jobs[0].target_ld * result.a.outer(), 256);
  result.workspace_bytes = offset_b + params.jobs[1].target_ld * result.b.outer();
  result.launch = [=, launch = Launcher<Params>(repack, {kThreads})](const GemmArgs& args,
                                                                     Screen screen) {
    Params bound = params;
    bound.screen = screen;
    const auto bind = [&](Job& job, const void* source, std::size_t offset) -> const void* {
      if (job.blocks == 0) return source;
      job.source = static_cast<const std::uint8_t*>(source);
      return job.target = static_cast<std::uint8_t*>(args.workspace) + offset;
    };
    const Pointers prepared{bind(bound.jobs[0], args.a, 0), bind(bound.jobs[1], args.b, offset_b)};
    launch(bound.jobs[0].blocks + bound.jobs[1].blocks, bound, args.stream);
    return prepared;
  };
  return result;
}

}  // namespace flopgate::cuda::hopper
