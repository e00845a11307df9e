// The method `tiles`, for a B that the cache holds. Each strip of a few rows of A crosses B tile by
// tile, so C is walked along its rows and nothing is copied.

namespace flopgate::cpu::HWY_NAMESPACE {

/// The tiles that cover some columns. An overlapping vector always shares its tile with the
/// neighbour that it overlaps.
class Runs {
 public:
  HWY_INLINE Runs(const Columns& columns, Index rows) : columns_(columns) {
    const Index vectors = columns.vectors();
    const Index usual = widths(rows).usual;
    const Index widest = widths(rows).widest;
    if (vectors > widest) {
      if (columns.shift != 0) add(1, usual);
      Index tiles = (vectors - done_) / usual;
      const Index rest = vectors - done_ - tiles * usual;
      // The last tile is kept back to take in a lone vector, or to overlap at a ragged end.
      if (tiles > 0 && (rest == 1 || (rest == 0 && (columns.n + columns.shift) % kLanes != 0))) {
        --tiles;
      }
      add(tiles, usual);
      if (vectors - done_ > widest) add(1, (vectors - done_) / 2);
    }
    if (done_ < vectors) add(1, vectors - done_);
  }

  HWY_INLINE const Run* begin() const { return runs_.data(); }
  HWY_INLINE const Run* end() const { return runs_.data() + count_; }

 private:
  HWY_INLINE void add(Index tiles, Index width) {
    if (tiles == 0) return;
    const Index column = columns_.start(done_);
    runs_[count_++] = {column, tiles, width, columns_.nominal(done_ + 1) - column,
                       columns_.start(done_ + width - 1) - column};
    done_ += tiles * width;
  }

  Columns columns_;
  std::array<Run, 4> runs_;
  int count_ = 0;
  Index done_ = 0;
};

HWY_INLINE Layer layer_of(const Operands& x, Index top, Index depth) {
  return {depth, x.lda, x.ldc, x.alpha, top == 0 ? x.beta : 1};
}

HWY_INLINE void cross_strip(const Layer& layer, const Runs& runs, Index rows, const float* a,
                            const float* b, Index ldb, float* c) {
  for (const Run& run : runs) {
    const TileFunction tile = tile_for(rows, run);
    for (Index t = 0, column = run.column; t < run.tiles; ++t, column += run.width * kLanes) {
      tile(layer, run, a, b + column, ldb, c + column, {a, 0});
    }
  }
}

/// The strips cross one block of B: `width` columns from `left`, in one layer from row `top`.
HWY_INLINE void cross_in_place(const Operands& x, const Layer& layer, Index top, Index left,
                               Index width) {
  const EvenParts strips(x.m, kTileRows);
  const float* b = x.b + top * x.ldb + left;
  const Runs runs(aligned_columns(b, x.ldb, width), strips.length(0));
  for (Index i = 0, row = 0; i < strips.count; row += strips.length(i++)) {
    cross_strip(layer, runs, strips.length(i), x.a + row * x.lda + top, b, x.ldb,
                x.c + row * x.ldc + left);
  }
}

HWY_NOINLINE static void multiply_blocks(const Operands& x, const Blocking& blocking) {
  const EvenParts depths(x.k, blocking.depth);
  for (Index d = 0, top = 0; d < depths.count; top += depths.length(d++)) {
    const Layer layer = layer_of(x, top, depths.length(d));
    for (Index left = 0, width = 0; left < x.n; left += width) {
      width = block_width(x.n - left, blocking.width);
      cross_in_place(x, layer, top, left, width);
    }
  }
}

/// One strip across one block can be over so soon that setting up the loops would show.
HWY_INLINE void multiply_tiles(const Operands& x, const Blocking& blocking) {
  if (x.m > kTileRows || x.k > blocking.depth || x.n > blocking.width) {
    return multiply_blocks(x, blocking);
  }
  cross_strip(layer_of(x, 0, x.k), Runs(aligned_columns(x.b, x.ldb, x.n), x.m), x.m, x.a, x.b,
              x.ldb, x.c);
}

}  // namespace flopgate::cpu::HWY_NAMESPACE
