#pragma once
// The portable GEMM: each thread sums an outer product in registers. Shared tiles and register
// fragments are both double-buffered, so a step of k costs one barrier and no load is waited for.

#include "kernels/cuda/ptx/grid.cuh"
#include "kernels/cuda/tiled/steering.cuh"
#include "kernels/cuda/tiled/tilings.hpp"
#include "kernels/cuda/tiled/units.cuh"
#include "kernels/cuda/tiled/word_tile.cuh"

namespace flopgate::cuda {

/// A thread's `Count` rows or columns: runs of 16 bytes, dealt out among `Owners` threads so that
/// neighbours read neighbouring runs.
template <class Word, int Count, int Owners>
struct Fragment {
  static constexpr int kRun = Count * sizeof(Word) < 16 ? Count : 16 / sizeof(Word);
  Pack<Word, kRun> runs[Count / kRun];

  __device__ static int position(int owner, int i) {
    return (i / kRun * Owners + owner) * kRun + i % kRun;
  }
  __device__ __forceinline__ void load(const Word* line, int owner) {
#pragma unroll
    for (int i = 0; i < Count / kRun; ++i) {
      runs[i] = *reinterpret_cast<const Pack<Word, kRun>*>(line + position(owner, i * kRun));
    }
  }
  __device__ Word operator[](int i) const { return runs[i / kRun].at[i % kRun]; }
};

template <class Unit, int M, int N, int K, int PartM, int PartN, int Resident, bool AKMajor,
          bool BKMajor>
__global__ void __launch_bounds__(M / PartM * (N / PartN), Resident)
    thread_gemm(const __grid_constant__ TileGrid grid) {
  using Word = typename Unit::Word;
  constexpr int kOwnersM = M / PartM;
  constexpr int kOwnersN = N / PartN;
  constexpr int kWords = K * sizeof(typename Unit::Element) / sizeof(Word);
  static_assert(kOwnersM % 8 == 0 && kOwnersN % 4 == 0 && kWords % 2 == 0);
  constexpr bool kSteered = std::is_same_v<Unit, Half2Unit> && M * N == 128 * 128;
  // A branch before each word keeps ptxas from mixing the products of two words, which would cost
  // the largest double kernel its reuse of operands.
  constexpr bool kGuarded = kSteered || (std::is_same_v<Word, double> && PartM * PartN == 64);
  static_assert(!kSteered || kWords == steering::kWords);
  using TileA = WordTile<Unit, M, K, AKMajor, kOwnersM * kOwnersN, kSteered && !AKMajor>;
  using TileB = WordTile<Unit, N, K, BKMajor, kOwnersM * kOwnersN, kSteered && !BKMajor>;
  using FragmentA = Fragment<Word, PartM, kOwnersM>;
  using FragmentB = Fragment<Word, PartN, kOwnersN>;
  __shared__ typename TileA::Shared shared_a[2];
  __shared__ typename TileB::Shared shared_b[2];

  // A warp covers 8 x 4 owners in Z order: lanes one or two apart then share an address, which
  // halves the cost of a 16-byte shared load. The steered kernel is faster in plain order, unless
  // it transposes A.
  constexpr bool kZOrder = !kSteered || AKMajor;
  const int lane = threadIdx.x % 32;
  const int warp = threadIdx.x / 32;
  const int owner_m = warp % (kOwnersM / 8) * 8 + (kZOrder ? lane >> 1 & 7 : lane & 7);
  const int owner_n =
      warp / (kOwnersM / 8) * 4 + (kZOrder ? lane & 1 : lane >> 3) + (kZOrder ? lane >> 4 : 0) * 2;

  const Tile tile = grid.tiles.at(blockIdx.x);
  const Depths depths = share_of_k<K>(grid);
  TileA a(grid.a, tile.m * M, depths.first);
  TileB b(grid.b, tile.n * N, depths.first);
  int k_left = depths.count;
  ptx::await_previous_kernel();

  a.template fetch<true>(k_left);
  b.template fetch<true>(k_left);
  a.commit(shared_a[0]);
  b.commit(shared_b[0]);
  __syncthreads();
  Word sums[PartN][PartM] = {};
  FragmentA fragment_a[2];
  FragmentB fragment_b[2];
  int buffer = 0;
  const steering::Always always(grid);
  // A guarded loop carries its addresses, or it would work them out again after each join.
  const Word* mine_a = shared_a[0].line(0) + FragmentA::position(owner_m, 0);
  const Word* mine_b = shared_b[0].line(0) + FragmentB::position(owner_n, 0);
  const auto flip = [&] {
    mine_a += (1 - 2 * buffer) * int{sizeof(shared_a[0]) / sizeof(Word)};
    mine_b += (1 - 2 * buffer) * int{sizeof(shared_b[0]) / sizeof(Word)};
    buffer ^= 1;
  };
  const auto load = [&](int slot, int word) {
    if constexpr (kGuarded) {
      fragment_a[slot].load(mine_a + (shared_a[0].line(word) - shared_a[0].line(0)), 0);
      fragment_b[slot].load(mine_b + (shared_b[0].line(word) - shared_b[0].line(0)), 0);
    } else {
      fragment_a[slot].load(shared_a[buffer].line(word), owner_m);
      fragment_b[slot].load(shared_b[buffer].line(word), owner_n);
    }
  };
  const auto multiply = [&](int slot) {
#pragma unroll
    for (int j = 0; j < PartN; ++j) {
#pragma unroll
      for (int step = 0; step < PartM; ++step) {
        const int plain = !Unit::kBackAndForth || j % 2 == 0 ? step : PartM - 1 - step;
        const int i = kSteered ? steering::row<PartM>(j, step) : plain;
        sums[j][i] = Unit::step(fragment_a[slot][i], fragment_b[slot][j], sums[j][i]);
      }
    }
  };
  // Multiplies the word in `slot` while it loads `word` into the other.
  const auto one_word = [&](int slot, int word) {
    if (kGuarded && !always(word)) return;
    load(1 - slot, word);
    multiply(slot);
  };
  // Multiplies one tile while it fetches the next.
  const auto advance = [&]<bool Checked>(std::bool_constant<Checked>) {
    k_left -= K;
    a.template fetch<Checked>(k_left);
    b.template fetch<Checked>(k_left);
    if constexpr (kSteered && !Checked) {
      steering::each_word(grid, always, [&](int word) {
        if (word == kWords - 1) {
          flip();
          __syncthreads();
        }
        load(1 - word % 2, (word + 1) % kWords);
        // Apart, and ahead of the barrier, so that products hide the stores.
        if (word == kWords - 3) a.commit(shared_a[buffer ^ 1]);
        if (word == kWords - 2) b.commit(shared_b[buffer ^ 1]);
        multiply(word % 2);
      });
    } else {
      const auto two_words = [&](int word) {
        one_word(0, word);
        one_word(1, word + 1);
      };
      // The checked form stays a loop, as it is rare.
      if constexpr (Checked || !(Unit::kUnrolled || kGuarded)) {
#pragma unroll 1
        for (int word = 1; word < kWords - 1; word += 2) two_words(word);
      } else {
#pragma unroll
        for (int word = 1; word < kWords - 1; word += 2) two_words(word);
      }
      one_word(0, kWords - 1);
      flip();
      a.commit(shared_a[buffer]);
      b.commit(shared_b[buffer]);
      __syncthreads();
      one_word(1, 0);
    }
  };
  load(0, 0);
  // NOLINTBEGIN(bugprone-infinite-loop): `advance` counts k_left down.
  if (a.whole() && b.whole()) {
    while (k_left >= 2 * K) advance(std::false_type{});
  }
  while (k_left > 0) advance(std::true_type{});
  // NOLINTEND(bugprone-infinite-loop)
  if constexpr (kSteered) steering::pin_banks(grid, always, sums);

  const Writer<typename Unit::Result> write(grid.c, blockIdx.y);
#pragma unroll
  for (int j = 0; j < PartN; ++j) {
#pragma unroll
    for (int i = 0; i < PartM; i += FragmentA::kRun) {
      Pack<Wide<typename Unit::Result>, FragmentA::kRun> run;
#pragma unroll
      for (int e = 0; e < FragmentA::kRun; ++e) run.at[e] = Unit::finish(sums[j][i + e]);
      write(tile.m * M + FragmentA::position(owner_m, i),
            tile.n * N + FragmentB::position(owner_n, j), run);
    }
  }
}

template <class Unit, TileShape Shape, bool AKMajor, bool BKMajor>
TiledKernel thread_kernel() {
  return {Shape,
          thread_gemm<Unit, Shape.m, Shape.n, Shape.k, Shape.part_m, Shape.part_n, Shape.resident,
                      AKMajor, BKMajor>,
          {Shape.parts()}};
}

template <class Unit, const TileShapes& Shapes>
TiledKernel pick_thread_kernel(Tiling tiling, const GemmProblem& problem) {
  return pick_tiling(tiling, problem, []<class Index, class A, class B>(Index, A, B) {
    return thread_kernel<Unit, Shapes[Index::value], A::value, B::value>();
  });
}

}  // namespace flopgate::cuda
