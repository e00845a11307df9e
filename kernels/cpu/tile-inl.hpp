// The register tile: Rows x Width vectors of C stay in registers while k runs. Each step loads
// Width vectors of B and broadcasts Rows elements of A for Rows * Width multiply-adds. Two FMA
// units with a latency of four cycles need at least eight such sums in flight.

namespace flopgate::cpu::HWY_NAMESPACE {

constexpr int kTileRows = kRegisters == 32 ? 8 : 6;

/// The widest tile with this many rows, in vectors: what the registers hold beside the operands,
/// up to one more than is useful.
constexpr int max_width(Index rows) {
  constexpr std::array kWith16{9, 5, 4, 3, 2, 2, 0, 0};
  constexpr std::array kWith32{9, 5, 5, 5, 5, 4, 3, 3};
  return (kRegisters == 32 ? kWith32 : kWith16)[rows - 1];
}

/// The width to use where there is a choice: if it can be, a whole number of cache lines.
constexpr int usual_width(Index rows) {
  const int widest = max_width(rows);
  return widest == 3 && kRegisters == 32 ? 3 : widest / 2 * 2;
}

/// Equal tiles side by side.
struct Run {
  /// Where the first tile starts.
  Index column;
  Index tiles;
  Index width;
  /// Where a tile's second and last vectors start within it. These two may overlap the one before.
  Index second, last;

  HWY_INLINE Index offset(Index vector, Index vectors) const {
    if (vector == 0) return 0;
    return vector == vectors - 1 ? last : second + (vector - 1) * kLanes;
  }
};

/// A few rows of A and C.
struct Strip {
  Index rows, depth;
  const float* a;
  float* c;
  Index lda, ldc;
  float alpha, beta;
};

template <int Rows, int Width>
using Sums = std::array<std::array<Vector, Width>, Rows>;

/// Whichever operand has fewer vectors is held in registers while the other passes through one.
template <int Rows, int Width>
HWY_INLINE void multiply_add(const float* a, Index lda, const float* b, const Run& run,
                             Sums<Rows, Width>& sums) {
  if constexpr (Rows < Width) {
    std::array<Vector, Rows> held;
    FLOPGATE_UNROLL for (int i = 0; i < Rows; ++i) held[i] = hn::Set(kTag, a[i * lda]);
    FLOPGATE_UNROLL for (int j = 0; j < Width; ++j) {
      const float* from = b + run.offset(j, Width);
      const Vector passing = Rows == 1 ? hn::LoadU(kTag, from) : load_once(from);
      FLOPGATE_UNROLL for (int i = 0; i < Rows; ++i) {
        sums[i][j] = hn::MulAdd(held[i], passing, sums[i][j]);
      }
    }
  } else {
    std::array<Vector, Width> held;
    FLOPGATE_UNROLL for (int j = 0; j < Width; ++j) {
      held[j] = load_once(b + run.offset(j, Width));
    }
    FLOPGATE_UNROLL for (int i = 0; i < Rows; ++i) {
      const Vector passing = hn::Set(kTag, a[i * lda]);
      FLOPGATE_UNROLL for (int j = 0; j < Width; ++j) {
        sums[i][j] = hn::MulAdd(passing, held[j], sums[i][j]);
      }
    }
  }
}

/// Overlapping vectors hold equal sums, so storing both is harmless provided that a row of C is
/// read before any of it is written.
template <int Rows, int Width, bool ReadC>
HWY_INLINE void store_tile(const Sums<Rows, Width>& sums, const Strip& strip, const Run& run,
                           float* c) {
  const Vector alpha = hn::Set(kTag, strip.alpha);
  const Vector beta = hn::Set(kTag, strip.beta);
  const Index ldc = strip.ldc;
  FLOPGATE_UNROLL for (int i = 0; i < Rows; ++i) {
    std::array<Vector, Width> row;
    FLOPGATE_UNROLL for (int j = 0; j < Width; ++j) {
      row[j] = hn::Mul(sums[i][j], alpha);
      if constexpr (ReadC) {
        const float* old = c + i * ldc + run.offset(j, Width);
        row[j] = hn::MulAdd(hn::LoadU(kTag, old), beta, row[j]);
      }
    }
    FLOPGATE_UNROLL for (int j = 0; j < Width; ++j) {
      hn::StoreU(row[j], kTag, c + i * ldc + run.offset(j, Width));
    }
  }
}

/// `b` and `c` point at the tile's first column.
template <int Rows, int Width>
void multiply_tile(const Strip& strip, const Run& shared_run, const float* b, Index ldb, float* c) {
  const Run run = shared_run;
  Sums<Rows, Width> sums;
  FLOPGATE_UNROLL for (auto& row : sums) {
    FLOPGATE_UNROLL for (Vector& sum : row) sum = hn::Zero(kTag);
  }
  const float* a = strip.a;
  Index k = 0;
  do {
    multiply_add<Rows, Width>(a + k, strip.lda, b, run, sums);
    b += ldb;
  } while (++k < strip.depth);
  if (strip.beta == 0) {
    store_tile<Rows, Width, false>(sums, strip, run, c);
  } else {
    store_tile<Rows, Width, true>(sums, strip, run, c);
  }
}

using Tile = void (*)(const Strip&, const Run&, const float*, Index, float*);

template <int Rows, int Width>
constexpr Tile tile_if_it_fits() {
  if constexpr (Width <= max_width(Rows)) return &multiply_tile<Rows, Width>;
  return nullptr;
}

template <int... Cells>
constexpr std::array<Tile, sizeof...(Cells)> tiles(std::integer_sequence<int, Cells...>) {
  return {tile_if_it_fits<Cells / max_width(1) + 1, Cells % max_width(1) + 1>()...};
}

HWY_INLINE Tile tile_for(Index rows, Index width) {
  static constexpr auto kTiles = tiles(std::make_integer_sequence<int, kTileRows * max_width(1)>());
  return kTiles[(rows - 1) * max_width(1) + width - 1];
}

}  // namespace flopgate::cpu::HWY_NAMESPACE
