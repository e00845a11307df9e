// The methods `tiles` and `packed`. B is cut into blocks that stay in L2. Each strip of a few rows
// of A, which stays in L1, crosses a block tile by tile, so C is walked along its rows and A is
// never copied. Packing lays each tile's columns of B end to end: that makes them one aligned
// stream for the prefetcher, whatever B's stride, and is worth it once enough strips share it.

namespace flopgate::cpu::HWY_NAMESPACE {

/// The tiles that cover some columns. An overlapping vector always shares its tile with the
/// neighbour that it overlaps.
class Runs {
 public:
  HWY_INLINE Runs(const Columns& columns, Index rows) : columns_(columns) {
    const Index vectors = columns.vectors();
    const Index usual = usual_width(rows);
    const Index widest = max_width(rows);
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

/// Takes a few rows of B at a time: it reads along them, and writes several lines together.
void pack(const float* b, Index ldb, Index depth, const Runs& runs, float* block) {
  constexpr Index kRows = 8;
  for (Index top = 0; top < depth; top += kRows) {
    const Index rows = std::min(kRows, depth - top);
    for (const Run run : runs) {
      const Index step = run.width * kLanes;
      for (Index tile = 0; tile < run.tiles; ++tile) {
        const Index column = run.column + tile * step;
        for (Index j = 0; j < run.width; ++j) {
          const Index offset = run.offset(j, run.width);
          const float* from = b + top * ldb + column + offset;
          float* to = block + column * depth + top * step + offset;
          for (Index k = 0; k < rows; ++k) {
            hn::StoreU(hn::LoadU(kTag, from + k * ldb), kTag, to + k * step);
          }
        }
      }
    }
  }
}

HWY_INLINE void cross_in_place(const Strip& strip, const Runs& runs, const float* b, Index ldb) {
  for (const Run& run : runs) {
    const Tile tile = tile_for(strip.rows, run.width);
    for (Index i = 0, column = run.column; i < run.tiles; ++i, column += run.width * kLanes) {
      tile(strip, run, b + column, ldb, strip.c + column);
    }
  }
}

HWY_INLINE void prefetch_column(const float* top, Index stride, Index rows) {
  for (Index i = 0; i < rows; ++i) hwy::Prefetch(top + i * stride);
}

/// With many rows A and C lie far away, so each tile first asks for its own C and for a share of
/// the `next_rows` rows of A that follow the strip.
HWY_INLINE void cross_packed(const Strip& strip, const Runs& runs, const float* block,
                             Index next_rows, Index share) {
  const float* next_a = strip.a + strip.rows * strip.lda;
  Index fetched = 0;
  for (const Run& run : runs) {
    const Tile tile = tile_for(strip.rows, run.width);
    const Index step = run.width * kLanes;
    for (Index i = 0, column = run.column; i < run.tiles; ++i, column += step) {
      for (Index j = 0; j < step; j += kLine) {
        prefetch_column(strip.c + column + j, strip.ldc, strip.rows);
      }
      for (const Index end = std::min(strip.depth, fetched + share); fetched < end;
           fetched += kLine) {
        prefetch_column(next_a + fetched, strip.lda, next_rows);
      }
      tile(strip, run, block + column * strip.depth, step, strip.c + column);
    }
  }
}

void multiply_blocks(const Operands& x, const Blocking& blocking) {
  const bool packed = blocking.method == Method::packed;
  const EvenParts strips(x.m, kTileRows);
  const EvenParts depths(x.k, blocking.depth);
  for (Index left = 0, width = 0; left < x.n; left += width) {
    width = block_width(x.n - left, blocking.width);
    const Columns columns = packed ? Columns{width, 0} : aligned_columns(x.b + left, x.ldb, width);
    const Runs runs(columns, strips.length(0));
    for (Index layer = 0; layer < depths.count; ++layer) {
      const Index top = depths.start(layer);
      const Index depth = depths.length(layer);
      const float* b = x.b + top * x.ldb + left;
      if (packed) pack(b, x.ldb, depth, runs, x.workspace);
      const Index share = packed ? ceil_div(depth * usual_width(kTileRows) * kLanes, width) : 0;
      for (Index i = 0; i < strips.count; ++i) {
        const Index row = strips.start(i);
        const Strip strip{.rows = strips.length(i),
                          .depth = depth,
                          .a = x.a + row * x.lda + top,
                          .c = x.c + row * x.ldc + left,
                          .lda = x.lda,
                          .ldc = x.ldc,
                          .alpha = x.alpha,
                          .beta = layer == 0 ? x.beta : 1};
        if (packed) {
          cross_packed(strip, runs, x.workspace, i + 1 < strips.count ? strips.length(i + 1) : 0,
                       share);
        } else {
          cross_in_place(strip, runs, b, x.ldb);
        }
      }
    }
  }
}

}  // namespace flopgate::cpu::HWY_NAMESPACE
