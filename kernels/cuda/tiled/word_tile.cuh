#pragma once
// Carries an input's tiles from global memory, through registers, into shared memory as
// [word of k][m or n], whichever way the input lies. The two halves of the trip are separate calls
// so that a tile's worth of arithmetic can run between them.

#include "kernels/cuda/tile.cuh"

namespace flopgate::cuda {

template <class Unit, int Extent, int Depth, bool KMajor, int Threads>
class WordTile {
  using Element = typename Unit::Element;
  using Word = typename Unit::Word;
  static constexpr int kPerWord = sizeof(Word) / sizeof(Element);
  /// A thread moves chunks of 16 bytes: this many words, along k or across it.
  static constexpr int kChunkWords = 16 / sizeof(Word);
  static constexpr int kWords = Depth / kPerWord;
  static constexpr int kChunks = Extent * kWords / kChunkWords;
  static constexpr int kRounds = ceil_div(kChunks, Threads);
  /// Across k, a chunk of packed words comes from several lines.
  static constexpr int kLines = KMajor ? 1 : kPerWord;
  static constexpr int kRun = 16 / sizeof(Element) / kLines;
  using Run = Pack<Element, kRun>;
  static_assert(!KMajor || kWords % (2 * kChunkWords) == 0);

 public:
  /// The padding spreads the transposing stores over all banks.
  struct alignas(16) Shared {
    Word at[kWords][Extent + (KMajor ? 4 : 0)];
  };

  __device__ WordTile(const Input& input, int origin, int first_k)
      : input_(input), room_(input.extent - origin), whole_(input.aligned && room_ >= Extent) {
#pragma unroll
    for (int round = 0; round < kRounds; ++round) {
      const Place at = place(round);
      const std::int64_t across = origin + at.across;
      const std::int64_t k = std::int64_t{first_k} + at.word * kPerWord;
      source_[round] = static_cast<const Element*>(input.data) +
                       (KMajor ? across * input.ld + k : k * input.ld + across);
    }
  }

  /// Reads the next tile, with `k_left` elements of k remaining from its start.
  __device__ __forceinline__ void fetch(int k_left) {
    if (whole_ && k_left >= Depth) {
      for_each_run([&](Run& run, const Element* source, Place, int) {
        run = *reinterpret_cast<const Run*>(source);
      });
    } else {
      for_each_run([&](Run& run, const Element* source, Place at, int line) {
        const int along = k_left - at.word * kPerWord - line;
        const int across = room_ - at.across;
        const int valid = KMajor ? (across > 0 ? along : 0) : (along > 0 ? across : 0);
        run = load_some<kRun>(source, valid, input_.aligned);
      });
    }
#pragma unroll
    for (const Element*& source : source_) source += KMajor ? Depth : Depth * input_.ld;
  }

  __device__ __forceinline__ void commit(Shared& tile) const {
#pragma unroll
    for (int round = 0; round < kRounds; ++round) {
      if (!active(round)) continue;
      const Place at = place(round);
      const auto words = to_words(runs_[round]);
      if constexpr (KMajor) {
#pragma unroll
        for (int i = 0; i < kChunkWords; ++i) tile.at[at.word + i][at.across] = words.at[i];
      } else {
        *reinterpret_cast<uint4*>(&tile.at[at.word][at.across]) = bits_as<uint4>(words);
      }
    }
  }

 private:
  struct Place {
    int across;
    int word;
  };

  __device__ static bool active(int round) {
    return kChunks % Threads == 0 || round * Threads + threadIdx.x < kChunks;
  }

  /// Along k, two neighbouring threads read one 32-byte sector.
  __device__ static Place place(int round) {
    const unsigned chunk = round * Threads + threadIdx.x;
    constexpr unsigned kAcross = Extent / kChunkWords;
    if constexpr (KMajor) {
      return {static_cast<int>(chunk / 2 % Extent),
              static_cast<int>((chunk % 2 + chunk / (2 * Extent) * 2) * kChunkWords)};
    } else {
      return {static_cast<int>(chunk % kAcross * kChunkWords), static_cast<int>(chunk / kAcross)};
    }
  }

  template <class Visit>
  __device__ __forceinline__ void for_each_run(Visit visit) {
#pragma unroll
    for (int round = 0; round < kRounds; ++round) {
      if (!active(round)) continue;
#pragma unroll
      for (int line = 0; line < kLines; ++line) {
        visit(runs_[round][line], source_[round] + line * input_.ld, place(round), line);
      }
    }
  }

  __device__ static Pack<Word, kChunkWords> to_words(const Run (&runs)[kLines]) {
    using Words = Pack<Word, kChunkWords>;
    const auto raw = bits_as<uint4>(runs);
    if constexpr (kLines == 4) {
      return bits_as<Words>(transpose_bytes(raw.x, raw.y, raw.z, raw.w));
    } else if constexpr (kLines == 2) {
      return bits_as<Words>(
          uint4{__byte_perm(raw.x, raw.z, 0x5410), __byte_perm(raw.x, raw.z, 0x7632),
                __byte_perm(raw.y, raw.w, 0x5410), __byte_perm(raw.y, raw.w, 0x7632)});
    } else {
      return bits_as<Words>(raw);
    }
  }

  const Input& input_;
  int room_;
  bool whole_;
  const Element* source_[kRounds];
  Run runs_[kRounds][kLines];
};

}  // namespace flopgate::cuda
