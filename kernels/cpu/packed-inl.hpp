// The method `packed`, for many rows: `tiles` on one block of B at a time, which stays in L2. The
// block is a copy with each tile's columns laid end to end. That makes them one aligned stream for
// the prefetcher, whatever B's stride.

namespace flopgate::cpu::HWY_NAMESPACE {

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
HWY_NOINLINE static void pack(const float* b, Index ldb, Index depth, const Runs& runs,
                              float* block) {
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

/// A few rows of A, and where they go in C.
struct Strip {
  Index rows;
  const float* a;
  float* c;
  /// The rows of A that come next.
  const float* next;
  Index next_rows, next_lda;
};

/// The columns of the next block of B that are yet to be prefetched.
struct Upcoming {
  const float* b;
  Index ldb;
  Index columns;
};

/// With many rows A and C lie far away. So each tile first asks for its own C, and as it works for
/// one row of the next strip, or at first for one column of cache lines of the next block.
HWY_INLINE void cross_block(const Layer& layer, const Runs& runs, const Strip& strip,
                            const float* block, Upcoming& upcoming) {
  Index fetched = 0;
  for (const Run& run : runs) {
    const TileFunction tile = tile_for(strip.rows, run);
    const Index step = run.width * kLanes;
    for (Index t = 0, column = run.column; t < run.tiles; ++t, column += step, ++fetched) {
      for (Index j = column; j < column + step; j += kLine) {
        for (Index i = 0; i < strip.rows; ++i) hwy::Prefetch(strip.c + i * layer.ldc + j);
      }
      Ahead ahead{fetched < strip.next_rows ? strip.next + fetched * strip.next_lda : strip.a, 1};
      if (upcoming.columns > 0) {
        ahead = {upcoming.b, upcoming.ldb};
        upcoming.b += kLine;
        upcoming.columns -= kLine;
      }
      tile(layer, run, strip.a, block + column * layer.depth, step, strip.c + column, ahead);
    }
  }
}

/// The stride of a strip's copy, which puts each row one cache line further on.
HWY_INLINE Index strip_stride(Index depth) { return round_up(depth, 2 * kLine) + kLine; }

HWY_NOINLINE static void multiply_packed(const Operands& x, const Blocking& blocking) {
  const EvenParts strips(x.m, kTileRows);
  const EvenParts depths(x.k, blocking.depth);
  // A is read in place, unless its rows all fall in the same sets of L1 and enough tiles share
  // them. With vectors as wide as a line, B pushes them out of L1 anyway.
  const bool copy_a =
      kLanes < kLine && x.lda % 1024 == 0 && std::min(x.n, blocking.width) >= 12 * kLanes;
  float* copy = x.workspace;
  float* block = copy + kTileRows * strip_stride(blocking.depth);
  // This order keeps one layer of A in L3 while every block of that layer passes.
  for (Index d = 0, top = 0; d < depths.count; top += depths.length(d++)) {
    Layer layer = layer_of(x, top, depths.length(d));
    if (copy_a) layer.lda = strip_stride(layer.depth);
    for (Index left = 0, width = 0; left < x.n; left += width) {
      width = block_width(x.n - left, blocking.width);
      const Runs runs({width, 0}, strips.length(0));
      pack(x.b + top * x.ldb + left, x.ldb, layer.depth, runs, block);
      const Index next_left = (left + width) % x.n;
      const Index next_top = next_left == 0 ? top + layer.depth : top;
      Upcoming upcoming{};
      if (blocking.prefetch && next_top < x.k) {
        upcoming = {x.b + next_top * x.ldb + next_left, x.ldb,
                    block_width(x.n - next_left, blocking.width)};
      }
      for (Index i = 0, row = 0; i < strips.count; row += strips.length(i++)) {
        const Index rows = strips.length(i);
        const float* a = x.a + row * x.lda + top;
        for (Index r = 0; copy_a && r < rows; ++r) {
          std::copy_n(a + r * x.lda, layer.depth, copy + r * layer.lda);
        }
        const Index next_rows = std::min(rows, x.m - row - rows);
        const float* next = next_rows == 0 ? a : a + rows * x.lda;
        cross_block(layer, runs,
                    {rows, copy_a ? copy : a, x.c + row * x.ldc + left, next, next_rows, x.lda},
                    block, upcoming);
      }
    }
  }
}

}  // namespace flopgate::cpu::HWY_NAMESPACE
