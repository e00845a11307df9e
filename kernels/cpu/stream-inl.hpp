// The method `stream`, for a few rows of A and a B beyond L2. A tile walks down B's columns, which
// defeats the hardware prefetcher, and with a stride of 4 KiB every line that it touches falls in
// one cache set. Here the roles are swapped: a patch of B stays in registers and meets every row of
// A, while the running sums pass by in the workspace, laid out in the order of use.
//
// The rows of a patch are not neighbours: each comes from its own section of B. So B is read
// exactly once, as a few long streams that run on from one row into the next, and the prefetcher
// never has to start again.

namespace flopgate::cpu::HWY_NAMESPACE {

/// Deeper patches load and store the sums less often; wider ones have more independent sums to hide
/// the latency of a multiply-add, but ask memory for more at once.
constexpr int kPatchDepth = kRegisters == 32 ? 8 : 4;
constexpr int kPatchWidth = kRegisters == 32 ? 2 : 3;
constexpr Index kPatchColumns = kPatchWidth * kLanes;

/// With only four rows of B to a visit, the sums' trips to L2 cost as much as the arithmetic. So
/// shallow patches come in two layers, and the second finds the first one's sums still in L1.
constexpr int kLayers = 8 / kPatchDepth;
/// The patches that one layer takes before the other follows.
constexpr Index kLead = 4;
/// With fewer rows of A, changing layers costs more than it saves.
constexpr Index kLayeredRows = 9;
/// The rows of A whose four weights each fill half of the registers.
constexpr int kHeldRows = kRegisters / 8;
constexpr Index kPageFloats = 1024;

/// Asks for what follows one row of a patch, some patches on. Without this, memory stands idle
/// while the rows of A go by: the processor does not look far enough ahead to see the next patch.
/// A `Far` request is for the next page, and stops at L2.
template <bool Far = false>
HWY_INLINE void prefetch_ahead(const float* row) {
  FLOPGATE_UNROLL for (Index j = 0; j < kPatchColumns; j += kLine) {
    if constexpr (Far) {
      __builtin_prefetch(row + j + kPageFloats, 0, 1);
    } else {
      hwy::Prefetch(row + j + 12 * kPatchColumns);
    }
  }
}

/// A row of whole patches, and the few vectors that it leaves over at its ends.
struct Patches {
  HWY_INLINE explicit Patches(const Columns& all) : columns(all), first(all.shift == 0 ? 0 : 1) {
    count = ((all.n + all.shift) / kLanes - first) / kPatchWidth;
    singles = all.vectors() - count * kPatchWidth;
  }
  /// The vector that is the given one of those left over.
  HWY_INLINE Index single(Index i) const { return i < first ? i : i + count * kPatchWidth; }

  Columns columns;
  /// The vector with which the patches start.
  Index first;
  Index count, singles;
};

/// `Depth` columns of A, `gap` apart, for any number of rows.
template <int Depth, bool Far = false>
class Weights {
 public:
  /// Copies them, as rows of A that lie 4 KiB apart would push each other out of L1.
  HWY_INLINE Weights(const Operands& x, Index top, Index gap, float* room)
      : data_(room), rows_(x.m) {
    for (Index i = 0; i < x.m; ++i) {
      FLOPGATE_UNROLL for (int k = 0; k < Depth; ++k) {
        room[i * Depth + k] = x.a[i * x.lda + top + k * gap];
      }
    }
  }

  /// Adds the products with one patch of B to the sums, and returns the next patch's sums. The
  /// first rows of A each prefetch for `Share` rows of the patch: a burst would stall the loads
  /// behind it. There must be enough rows of A for that.
  template <int Width, int Share>
  HWY_INLINE float* add(const float* b, Index ldb, float* sums) const {
    Grid<Depth, Width> patch;
    FLOPGATE_UNROLL for (int k = 0; k < Depth; ++k) {
      FLOPGATE_UNROLL for (int j = 0; j < Width; ++j) {
        patch[k][j] = hn::LoadU(kTag, b + k * ldb + j * kLanes);
      }
    }
    const float* weight = data_;
    if constexpr (Share > 0) {
      do {
        FLOPGATE_UNROLL for (int k = 0; k < Share; ++k, b += ldb) prefetch_ahead<Far>(b);
        add_row(patch, weight, sums);
      } while (weight != data_ + Depth / Share * Depth);
    }
    while (weight != data_ + rows_ * Depth) add_row(patch, weight, sums);
    return sums;
  }

 private:
  template <int Width>
  static HWY_INLINE void add_row(const Grid<Depth, Width>& patch, const float*& weight,
                                 float*& sums) {
    Vector sum[Width];
    FLOPGATE_UNROLL for (int j = 0; j < Width; ++j) sum[j] = load_once(sums + j * kLanes);
    FLOPGATE_UNROLL for (int k = 0; k < Depth; ++k) {
      const Vector factor = hn::Set(kTag, weight[k]);
      FLOPGATE_UNROLL for (int j = 0; j < Width; ++j) {
        sum[j] = hn::MulAdd(factor, patch[k][j], sum[j]);
      }
    }
    FLOPGATE_UNROLL for (int j = 0; j < Width; ++j) hn::Store(sum[j], kTag, sums + j * kLanes);
    sums += Width * kLanes;
    weight += Depth;
  }

  const float* data_;
  Index rows_;
};

/// The same for so few rows that they can stay in registers, which leaves the load ports to B.
template <int Depth, int Rows>
class HeldWeights {
 public:
  HWY_INLINE HeldWeights(const Operands& x, Index top, Index gap, float* /*room*/) {
    FLOPGATE_UNROLL for (int i = 0; i < Rows; ++i) {
      FLOPGATE_UNROLL for (int k = 0; k < Depth; ++k) {
        factors_[i][k] = hn::Set(kTag, x.a[i * x.lda + top + k * gap]);
      }
    }
  }

  template <int Width, int Share>
  HWY_INLINE float* add(const float* b, Index ldb, float* sums) const {
    FLOPGATE_UNROLL for (int k = 0; k < Share; ++k) prefetch_ahead(b + k * ldb);
    FLOPGATE_UNROLL for (int j = 0; j < Width; ++j) {
      Vector sum[Rows];
      FLOPGATE_UNROLL for (int i = 0; i < Rows; ++i) {
        sum[i] = load_once(sums + (i * Width + j) * kLanes);
      }
      FLOPGATE_UNROLL for (int k = 0; k < Depth; ++k) {
        const Vector passing = load_for<Rows>(b + k * ldb + j * kLanes);
        FLOPGATE_UNROLL for (int i = 0; i < Rows; ++i) {
          sum[i] = hn::MulAdd(factors_[i][k], passing, sum[i]);
        }
      }
      FLOPGATE_UNROLL for (int i = 0; i < Rows; ++i) {
        hn::Store(sum[i], kTag, sums + (i * Width + j) * kLanes);
      }
    }
    return sums + Rows * Width * kLanes;
  }

 private:
  Grid<Rows, Depth> factors_;
};

template <int Share, class Factors>
HWY_INLINE float* add_patches(const Factors& factors, const float* patch, Index ldb, Index count,
                              float* sums) {
  for (; count > 0; --count, patch += kPatchColumns) {
    sums = factors.template add<kPatchWidth, Share>(patch, ldb, sums);
  }
  return sums;
}

/// Streams B from row `top` in `Layers` x `Depth` equal sections. Returns the first row left over.
/// The parameters are copies, as a store of a vector might otherwise have changed them.
template <int Depth, int Share = 0, int Layers = 1, class Factors = Weights<Depth>>
HWY_NOINLINE Index stream_rows(Index top, const Operands x, const Patches patches, float* sums) {
  Index gap = (x.k - top) / (Layers * Depth);
  // An odd gap keeps the sections from meeting in the same cache sets and memory banks.
  if (Depth == kPatchDepth && gap % 2 == 0 && gap > 0) --gap;
  const Index ldb = gap * x.ldb;
  for (Index row = top; row < top + gap; ++row) {
    const Factors upper(x, row, gap, x.workspace);
    const Factors lower =
        Layers == 1 ? upper : Factors(x, row + Depth * gap, gap, x.workspace + x.m * Depth);
    const float* b = x.b + row * x.ldb;
    float* sum = sums;
    const float* patch = b + patches.columns.nominal(patches.first);
    for (Index left = patches.count; left > 0;) {
      const Index count = Layers == 1 ? left : std::min(left, kLead);
      if (Layers == 2) add_patches<Share>(lower, patch + Depth * ldb, ldb, count, sum);
      sum = add_patches<Share>(upper, patch, ldb, count, sum);
      patch += count * kPatchColumns;
      left -= count;
    }
    for (Index i = 0; i < patches.singles; ++i) {
      const float* single = b + patches.columns.start(patches.single(i));
      if (Layers == 2) lower.template add<1, 0>(single + Depth * ldb, ldb, sum);
      sum = upper.template add<1, 0>(single, ldb, sum);
    }
  }
  return top + Layers * Depth * gap;
}

/// Four streams come from L2 and L3 faster than eight.
template <int Rows>
HWY_INLINE Index stream_held(const Operands& x, const Patches& patches, bool prefetch,
                             float* sums) {
  if constexpr (Rows > 1) {
    if (x.m < Rows) return stream_held<Rows - 1>(x, patches, prefetch, sums);
  }
  using Held = HeldWeights<4, Rows>;
  return prefetch ? stream_rows<4, 4, 1, Held>(0, x, patches, sums)
                  : stream_rows<4, 0, 1, Held>(0, x, patches, sums);
}

/// Shares the prefetches out among the rows of A.
template <bool Far>
HWY_INLINE Index stream_shared(const Operands& x, const Patches& patches, float* sums) {
  using Factors = Weights<kPatchDepth, Far>;
  if (x.m >= kPatchDepth) return stream_rows<kPatchDepth, 1, 1, Factors>(0, x, patches, sums);
  if (x.m >= kPatchDepth / 2) return stream_rows<kPatchDepth, 2, 1, Factors>(0, x, patches, sums);
  return stream_rows<kPatchDepth, kPatchDepth / 2, 1, Factors>(0, x, patches, sums);
}

/// Takes the quickest way through all but the last few rows of B. Returns the first of those.
HWY_INLINE Index stream_most(const Operands& x, const Patches& patches, const Blocking& blocking,
                             float* sums) {
  // One row is too few to share out the prefetches, so it is always held.
  if (x.m == 1 || (blocking.held && x.m <= kHeldRows)) {
    return stream_held<kHeldRows>(x, patches, blocking.prefetch, sums);
  }
  if (kLayers > 1 && x.m >= kLayeredRows) {
    return blocking.prefetch ? stream_rows<kPatchDepth, 1, kLayers>(0, x, patches, sums)
                             : stream_rows<kPatchDepth, 0, kLayers>(0, x, patches, sums);
  }
  if (!blocking.prefetch) return 0;
  return blocking.far ? stream_shared<true>(x, patches, sums)
                      : stream_shared<false>(x, patches, sums);
}

HWY_NOINLINE static void store_sums(const float* sums, const Operands& x, const Patches& patches) {
  const Columns columns = patches.columns;
  const float alpha = x.alpha;
  const float beta = x.beta;
  for (Index i = 0; i < x.m; ++i) {
    float* c = x.c + i * x.ldc + columns.nominal(patches.first);
    const float* sum = sums + i * kPatchColumns;
    for (Index left = patches.count, step = x.m * kPatchColumns; left > 0; --left, sum += step) {
      FLOPGATE_UNROLL for (int j = 0; j < kPatchWidth; ++j, c += kLanes) {
        hn::StoreU(updated(c, hn::Load(kTag, sum + j * kLanes), alpha, beta), kTag, c);
      }
    }
  }
  sums += patches.count * x.m * kPatchColumns;
  for (Index single = 0; single < patches.singles; ++single) {
    const Index start = columns.start(patches.single(single));
    const Index nominal = columns.nominal(patches.single(single));
    for (Index i = 0; i < x.m; ++i, sums += kLanes) {
      // Only the columns that no neighbour covers.
      for (Index j = std::max(start, nominal); j < std::min(start, nominal) + kLanes; ++j) {
        update(x.c[i * x.ldc + j], sums[j - start], alpha, beta);
      }
    }
  }
}

HWY_INLINE Index weight_floats(Index m) { return round_up(m * kLayers * kPatchDepth, kLine); }
/// A load waits for a recent store to the same place in any 4 KiB page. So the sums start a few
/// lines behind B's place in its page, for which they need a page of slack.
HWY_INLINE float* place_sums(float* room, const float* b) {
  const auto line = [](const float* address) {
    return reinterpret_cast<std::uintptr_t>(address) / (kLine * sizeof(float));
  };
  return room + (line(b) - 4 - line(room)) % (kPageFloats / kLine) * kLine;
}

HWY_INLINE Index sum_floats(Index m, Index columns) { return m * round_up(columns, kLanes); }

HWY_NOINLINE static void multiply_stream(const Operands& whole, const Blocking& blocking) {
  for (Index left = 0; left < whole.n;) {
    Operands x = whole;
    x.n = block_width(whole.n - left, blocking.width);
    x.b += left;
    x.c += left;
    left += x.n;
    float* sums = place_sums(x.workspace + weight_floats(x.m), x.b);
    const Patches patches(aligned_columns(x.b, x.ldb, x.n));
    std::fill_n(sums, sum_floats(x.m, x.n + patches.columns.shift), 0.0F);
    Index top = stream_most(x, patches, blocking, sums);
    if (top < x.k) {
      top = stream_rows<kPatchDepth>(top, x, patches, sums);
      top = stream_rows<2>(top, x, patches, sums);
      stream_rows<1>(top, x, patches, sums);
    }
    store_sums(sums, x, patches);
  }
}

}  // namespace flopgate::cpu::HWY_NAMESPACE
