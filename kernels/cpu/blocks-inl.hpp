// The methods `tiles` and `packed`. B is taken in blocks that stay in L2. Each strip of a few rows
// of A crosses a block tile by tile, so C is walked along its rows and A is never copied. Packing
// lays each tile's columns of B end to end: that makes them one aligned stream for the prefetcher,
// whatever B's stride, and is worth it once enough strips share it.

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

constexpr Index kPackRows = 8;

/// Copies `rows` rows of a run's panels. `Width` is the run's width if nothing overlaps, or 0.
template <int Width>
HWY_INLINE void pack_rows(const float* from, Index ldb, Index rows, const Run run, Index depth,
                          float* to) {
  const Index width = Width == 0 ? run.width : Width;
  const Index step = width * kLanes;
  for (Index tile = 0; tile < run.tiles; ++tile, from += step, to += step * depth) {
    for (Index k = 0; k < rows; ++k) {
      for (Index j = 0; j < width; ++j) {
        const Index start = Width == 0 ? offset(j, width, run.second, run.last) : j * kLanes;
        if (j * kLanes % kLine == 0) hwy::Prefetch(from + (k + 2 * kPackRows) * ldb + start);
        hn::StoreU(hn::LoadU(kTag, from + k * ldb + start), kTag, to + k * step + start);
      }
    }
  }
}

/// Takes a few rows of B at a time: it reads along them, and writes several lines together.
void pack(const float* b, Index ldb, Index depth, const Runs& runs, float* block) {
  constexpr int kUsual = widths(kTileRows).usual;
  for (Index top = 0; top < depth; top += kPackRows) {
    const Index rows = std::min(kPackRows, depth - top);
    for (const Run& run : runs) {
      const float* from = b + top * ldb + run.column;
      float* to = block + run.column * depth + top * run.width * kLanes;
      if (run.width == kUsual && run.last == (kUsual - 1) * kLanes) {
        pack_rows<kUsual>(from, ldb, rows, run, depth, to);
      } else {
        pack_rows<0>(from, ldb, rows, run, depth, to);
      }
    }
  }
}

HWY_INLINE void prefetch(const float* corner, Index stride, Index rows, Index columns) {
  for (Index j = 0; j < columns; j += kLine) {
    for (Index i = 0; i < rows; ++i) hwy::Prefetch(corner + i * stride + j);
  }
}

HWY_INLINE Layer layer_of(const Operands& x, Index top, Index depth) {
  return {depth, x.lda, x.ldc, x.alpha, top == 0 ? x.beta : 1};
}

void multiply_tiles(const Operands& x, const Blocking& blocking) {
  const EvenParts strips(x.m, kTileRows);
  const EvenParts depths(x.k, blocking.depth);
  const Runs runs(aligned_columns(x.b, x.ldb, x.n), strips.length(0));
  for (Index d = 0, top = 0; d < depths.count; top += depths.length(d++)) {
    const Layer layer = layer_of(x, top, depths.length(d));
    const float* b = x.b + top * x.ldb;
    for (Index i = 0, row = 0; i < strips.count; row += strips.length(i++)) {
      const float* a = x.a + row * x.lda + top;
      float* c = x.c + row * x.ldc;
      for (const Run& run : runs) {
        const TileFunction tile = tile_for(strips.length(i), run);
        for (Index t = 0, column = run.column; t < run.tiles; ++t, column += run.width * kLanes) {
          tile(layer, run, a, b + column, x.ldb, c + column);
        }
      }
    }
  }
}

/// With many rows A and C lie far away, so each tile first asks for its own C and for a share of
/// the next strip's A.
HWY_INLINE void cross_block(const Layer& layer, const Runs& runs, const float* a,
                            const float* block, float* c, Index rows, Index share) {
  Index fetched = 0;
  for (const Run& run : runs) {
    const TileFunction tile = tile_for(rows, run);
    const Index step = run.width * kLanes;
    for (Index t = 0, column = run.column; t < run.tiles; ++t, column += step) {
      prefetch(c + column, layer.ldc, rows, step);
      prefetch(a + rows * layer.lda + fetched, layer.lda, rows,
               std::min(share, layer.depth - fetched));
      fetched += share;
      tile(layer, run, a, block + column * layer.depth, step, c + column);
    }
  }
}

void multiply_packed(const Operands& x, const Blocking& blocking) {
  const EvenParts strips(x.m, kTileRows);
  const EvenParts depths(x.k, blocking.depth);
  for (Index left = 0, width = 0; left < x.n; left += width) {
    width = block_width(x.n - left, blocking.width);
    const Runs runs({width, 0}, strips.length(0));
    for (Index d = 0; d < depths.count; ++d) {
      const Index top = depths.start(d);
      const Layer layer = layer_of(x, top, depths.length(d));
      pack(x.b + top * x.ldb + left, x.ldb, layer.depth, runs, x.workspace);
      const Index share =
          round_up(ceil_div(layer.depth * runs.begin()->width * kLanes, width), kLine);
      for (Index i = 0, row = 0; i < strips.count; row += strips.length(i++)) {
        cross_block(layer, runs, x.a + row * x.lda + top, x.workspace, x.c + row * x.ldc + left,
                    strips.length(i), share);
      }
    }
  }
}

}  // namespace flopgate::cpu::HWY_NAMESPACE
