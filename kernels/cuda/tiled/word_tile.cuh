#pragma once
// Carries an input's tiles from global memory, through registers, into shared memory as
// [word of k][m or n], whichever way the input lies. The two halves of the trip are separate calls
// so that a tile's worth of arithmetic can run between them.

#include "kernels/cuda/tile.cuh"

namespace flopgate::cuda {

/// With `SameLines`, a thread's later chunks lie further along its first lines, not on other lines,
/// so that their addresses differ by constants.
template <class Unit, int Extent, int Depth, bool KMajor, int Threads, bool SameLines>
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
  /// Held as plain bits, so that the compiler never takes packed elements apart.
  using Run = Pack<unsigned, 4 / kLines>;
  /// Neighbouring threads take neighbouring chunks of a line.
  static constexpr int kPerLine =
      (KMajor ? kWords : Extent) / kChunkWords / (SameLines ? kRounds : 1);
  static_assert(Threads % kPerLine == 0);
  static_assert(!SameLines || (!KMajor && kChunks % Threads == 0));
  /// How far a thread moves from round to round: chunks along its lines, and chunks over them.
  static constexpr int kInnerStep = SameLines ? kPerLine : 0;
  static constexpr int kOuterStep = SameLines ? 0 : Threads / kPerLine;

 public:
  /// The padding and the skew spread the transposing stores over all banks.
  struct alignas(16) Shared {
    static constexpr int kStride = Extent + (KMajor ? kChunkWords : 0);
    Word words[kWords * kStride + kWords];

    __device__ Word* line(int word) { return words + word * kStride + (KMajor ? word / 8 * 8 : 0); }
  };

  __device__ WordTile(const Input& input, int origin, int first_k)
      : input_(input), room_(input.extent - origin) {
    const std::int64_t across = origin + place(0).across;
    const std::int64_t k = std::int64_t{first_k} + place(0).word * kPerWord;
    source_ = static_cast<const Element*>(input.data) +
              (KMajor ? across * input.ld + k : k * input.ld + across);
  }

  /// Whether full tiles can be read with no checks.
  __device__ bool whole() const { return input_.aligned && room_ >= Extent; }

  /// Reads the next tile, with `k_left` elements of k remaining from its start.
  template <bool Checked>
  __device__ __forceinline__ void fetch(int k_left) {
#pragma unroll
    for (int round = 0; round < kRounds; ++round) {
      if (!active(round)) continue;
#pragma unroll
      for (int line = 0; line < kLines; ++line) {
        const Element* source = source_ + (round * kOuterStep * kLines + line) * input_.ld +
                                round * kInnerStep * kChunkWords;
        if constexpr (Checked) {
          const int along = k_left - place(round).word * kPerWord - line;
          const int across = room_ - place(round).across;
          const int valid = KMajor ? (across > 0 ? along : 0) : (along > 0 ? across : 0);
          runs_[round][line] = bits_as<Run>(load_some<kRun>(source, valid, input_.aligned));
        } else {
          runs_[round][line] = *reinterpret_cast<const Run*>(source);
        }
      }
    }
    source_ += KMajor ? Depth : Depth * input_.ld;
  }

  __device__ __forceinline__ void commit(Shared& tile) const {
#pragma unroll
    for (int round = 0; round < kRounds; ++round) {
      if (!active(round)) continue;
      const Place at = place(round);
      const auto words = to_words(runs_[round]);
      if constexpr (KMajor) {
#pragma unroll
        for (int i = 0; i < kChunkWords; ++i) {
          tile.line(at.word)[i * Shared::kStride + at.across] = words.at[i];
        }
      } else {
        *reinterpret_cast<uint4*>(tile.line(at.word) + at.across) = bits_as<uint4>(words);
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

  __device__ static Place place(int round) {
    const int inner = (threadIdx.x % kPerLine + round * kInnerStep) * kChunkWords;
    const int outer = threadIdx.x / kPerLine + round * kOuterStep;
    return KMajor ? Place{outer, inner} : Place{inner, outer};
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
  const Element* source_;
  Run runs_[kRounds][kLines];
};

}  // namespace flopgate::cuda
