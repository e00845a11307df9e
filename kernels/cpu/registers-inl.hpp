// The register tile: Rows x Width vectors of C stay in registers while k runs. Each step loads
// Width vectors of B and broadcasts Rows elements of A for Rows * Width multiply-adds. Two FMA
// units with a latency of four cycles need at least eight such sums in flight.

namespace flopgate::cpu::HWY_NAMESPACE {

constexpr int kTileRows = kRegisters == 32 ? 8 : 6;

/// Widths in vectors for a tile of some height: the one to use where there is a choice, and the
/// widest, which may take in a vector left over. The registers hold the sums, one operand and one
/// more vector.
struct Widths {
  int usual, widest;
};
constexpr std::array<Widths, 8> kWidthsIn16{{{8, 9}, {4, 5}, {4, 4}, {3, 3}, {2, 2}, {2, 2}}};
constexpr std::array<Widths, 8> kWidthsIn32{
    {{8, 9}, {8, 9}, {4, 5}, {4, 5}, {4, 5}, {4, 4}, {3, 3}, {3, 3}}};

constexpr Widths widths(Index rows) {
  return (kRegisters == 32 ? kWidthsIn32 : kWidthsIn16)[rows - 1];
}

/// Equal tiles side by side.
struct Run {
  /// Where the first tile starts.
  Index column;
  Index tiles;
  Index width;
  /// Where a tile's second and last vectors start within it. These two may overlap the one before.
  Index second, last;
};

/// Where a vector starts within its tile.
HWY_INLINE Index offset(Index vector, Index width, Index second, Index last) {
  if (vector == 0) return 0;
  return vector == width - 1 ? last : second + (vector - 1) * kLanes;
}

/// What the tiles of one block of B have in common.
struct Layer {
  Index depth;
  Index lda, ldc;
  float alpha, beta;
};

template <int Rows, int Width>
class Tile {
 public:
  HWY_INLINE Tile(Index second, Index last) : second_(second), last_(last) {
    FLOPGATE_UNROLL for (auto& row : sums_) {
      FLOPGATE_UNROLL for (Vector& sum : row) sum = hn::Zero(kTag);
    }
  }

  /// One step of k. The operand with fewer vectors is held while the other passes by.
  HWY_INLINE void add(const float* a, Index lda, const float* b) {
    if constexpr (Rows < Width) {
      Vector held[Rows];
      FLOPGATE_UNROLL for (int i = 0; i < Rows; ++i) held[i] = hn::Set(kTag, a[i * lda]);
      FLOPGATE_UNROLL for (int j = 0; j < Width; ++j) {
        const Vector passing = load_for<Rows>(b + start(j));
        FLOPGATE_UNROLL for (int i = 0; i < Rows; ++i) {
          sums_[i][j] = hn::MulAdd(held[i], passing, sums_[i][j]);
        }
      }
    } else {
      Vector held[Width];
      FLOPGATE_UNROLL for (int j = 0; j < Width; ++j) held[j] = load_for<Rows>(b + start(j));
      FLOPGATE_UNROLL for (int i = 0; i < Rows; ++i) {
        const Vector passing = hn::Set(kTag, a[i * lda]);
        FLOPGATE_UNROLL for (int j = 0; j < Width; ++j) {
          sums_[i][j] = hn::MulAdd(passing, held[j], sums_[i][j]);
        }
      }
    }
  }

  /// Overlapping vectors hold equal sums, so storing both is harmless provided that a row of C is
  /// read before any of it is written.
  HWY_INLINE void store(float* c, Index ldc, float alpha, float beta) const {
    FLOPGATE_UNROLL for (int i = 0; i < Rows; ++i, c += ldc) {
      Vector row[Width];
      FLOPGATE_UNROLL for (int j = 0; j < Width; ++j) {
        row[j] = updated(c + start(j), sums_[i][j], alpha, beta);
      }
      FLOPGATE_UNROLL for (int j = 0; j < Width; ++j) hn::StoreU(row[j], kTag, c + start(j));
    }
  }

 private:
  HWY_INLINE Index start(int vector) const { return offset(vector, Width, second_, last_); }

  Index second_, last_;
  Grid<Rows, Width> sums_;
};

/// What a tile prefetches: one address for each step of k, `step` floats apart.
struct Ahead {
  const float* start;
  Index step;
};

/// The pointers are to the tile's corner. A tall tile has load slots to spare, and uses them to
/// prefetch, slowly enough never to wait.
template <int Rows, int Width>
void multiply_tile(const Layer& layer, const Run& run, const float* a, const float* b, Index ldb,
                   float* c, Ahead ahead) {
  Tile<Rows, Width> tile(run.second, run.last);
  if (layer.depth < 1) __builtin_unreachable();
  // Unrolling helps a tile that the multiply-adds limit, and slows one that waits for L2.
  if constexpr (Rows < 4) {
    for (Index k = 0; k < layer.depth; ++k) tile.add(a + k, layer.lda, b + k * ldb);
  } else {
#pragma GCC unroll 2
    for (Index k = 0; k < layer.depth; ++k) {
      if constexpr (Rows >= kTileRows - 1) hwy::Prefetch(ahead.start + k * ahead.step);
      tile.add(a + k, layer.lda, b + k * ldb);
    }
  }
  // The constant takes the test of beta out of every vector's update.
  if (layer.beta == 0) {
    tile.store(c, layer.ldc, layer.alpha, 0);
  } else {
    tile.store(c, layer.ldc, layer.alpha, layer.beta);
  }
}

using TileFunction = decltype(&multiply_tile<1, 1>);
constexpr int kWidestTile = widths(1).widest;

template <int Rows, int Width>
constexpr TileFunction tile_if_it_fits() {
  if constexpr (Width <= widths(Rows).widest) return &multiply_tile<Rows, Width>;
  return nullptr;
}

template <int... Cells>
constexpr std::array<TileFunction, sizeof...(Cells)> tiles(std::integer_sequence<int, Cells...>) {
  return {tile_if_it_fits<Cells / kWidestTile + 1, Cells % kWidestTile + 1>()...};
}

HWY_INLINE TileFunction tile_for(Index rows, const Run& run) {
  static constexpr auto kTiles = tiles(std::make_integer_sequence<int, kTileRows * kWidestTile>());
  return kTiles[(rows - 1) * kWidestTile + run.width - 1];
}

}  // namespace flopgate::cpu::HWY_NAMESPACE
