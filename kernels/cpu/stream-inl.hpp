// The method `stream`, for a few rows of A and a B beyond L2. A tile walks down B's columns, which
// defeats the hardware prefetcher, and with a stride of 4 KiB every line that it touches falls in
// one cache set. Here the roles are swapped: a patch of B stays in registers and meets every row of
// A. B is read exactly once, a few rows at a time from left to right, and the running sums pass by
// in the workspace, laid out in the order of use.

namespace flopgate::cpu::HWY_NAMESPACE {

/// The patch. Deeper ones load and store the sums less often, but its rows must fit, with the
/// sums, in one set of an 8-way cache.
constexpr int kPatchDepth = kRegisters == 32 ? 8 : 6;
constexpr int kPatchWidth = 2;
constexpr Index kPatchColumns = kPatchWidth * kLanes;

/// Equal patches side by side.
struct Patches {
  const float* b;
  Index ldb;
  Index count;
  /// Where each vector starts within a patch.
  std::array<Index, kPatchWidth> offsets;
};

/// Adds `Depth` rows of B, times `weights` (m x kPatchDepth), to the sums.
template <int Depth>
void add_patches(const float* HWY_RESTRICT weights, Index m, const Patches patches,
                 float* HWY_RESTRICT sums) {
  const float* b = patches.b;
  for (Index i = 0; i < patches.count; ++i, b += kPatchColumns) {
    std::array<std::array<Vector, kPatchWidth>, Depth> patch;
    FLOPGATE_UNROLL for (int k = 0; k < Depth; ++k) {
      FLOPGATE_UNROLL for (int j = 0; j < kPatchWidth; ++j) {
        patch[k][j] = hn::LoadU(kTag, b + k * patches.ldb + patches.offsets[j]);
      }
    }
    const float* weight = weights;
    do {
      std::array<Vector, kPatchWidth> sum;
      FLOPGATE_UNROLL for (int j = 0; j < kPatchWidth; ++j) {
        sum[j] = load_once(sums + j * kLanes);
      }
      FLOPGATE_UNROLL for (int k = 0; k < Depth; ++k) {
        const Vector factor = hn::Set(kTag, weight[k]);
        FLOPGATE_UNROLL for (int j = 0; j < kPatchWidth; ++j) {
          sum[j] = hn::MulAdd(factor, patch[k][j], sum[j]);
        }
      }
      FLOPGATE_UNROLL for (int j = 0; j < kPatchWidth; ++j) {
        hn::Store(sum[j], kTag, sums + j * kLanes);
      }
      sums += kPatchColumns;
      weight += kPatchDepth;
    } while (weight != weights + m * kPatchDepth);
  }
}

/// The same for so few rows that the weights can stay in registers, which leaves the load ports
/// to B.
template <int Depth, int Rows>
void add_patches_to_few(const float* HWY_RESTRICT weights, const Patches patches,
                        float* HWY_RESTRICT sums) {
  Sums<Rows, Depth> factors;
  FLOPGATE_UNROLL for (int i = 0; i < Rows; ++i) {
    FLOPGATE_UNROLL for (int k = 0; k < Depth; ++k) {
      factors[i][k] = hn::Set(kTag, weights[i * kPatchDepth + k]);
    }
  }
  const float* b = patches.b;
  for (Index p = 0; p < patches.count; ++p, b += kPatchColumns, sums += Rows * kPatchColumns) {
    FLOPGATE_UNROLL for (int j = 0; j < kPatchWidth; ++j) {
      std::array<Vector, Rows> sum;
      FLOPGATE_UNROLL for (int i = 0; i < Rows; ++i) {
        sum[i] = load_once(sums + i * kPatchColumns + j * kLanes);
      }
      FLOPGATE_UNROLL for (int k = 0; k < Depth; ++k) {
        const float* from = b + k * patches.ldb + patches.offsets[j];
        const Vector passing = Rows == 1 ? hn::LoadU(kTag, from) : load_once(from);
        FLOPGATE_UNROLL for (int i = 0; i < Rows; ++i) {
          sum[i] = hn::MulAdd(factors[i][k], passing, sum[i]);
        }
      }
      FLOPGATE_UNROLL for (int i = 0; i < Rows; ++i) {
        hn::Store(sum[i], kTag, sums + i * kPatchColumns + j * kLanes);
      }
    }
  }
}

/// Streams rows `top` onwards of B: `Depth` at a time, and what is left in shallower patches.
template <int Depth>
void stream_from(Index top, const Operands& x, std::span<const Patches> runs, float* weights,
                 float* sums) {
  for (; top + Depth <= x.k; top += Depth) {
    for (Index i = 0; i < x.m; ++i) {
      std::memcpy(weights + i * kPatchDepth, x.a + i * x.lda + top, Depth * sizeof(float));
    }
    float* sum = sums;
    for (Patches patches : runs) {
      patches.b += top * x.ldb;
      if (x.m == 1) {
        add_patches_to_few<Depth, 1>(weights, patches, sum);
      } else if (x.m == 2) {
        add_patches_to_few<Depth, 2>(weights, patches, sum);
      } else {
        add_patches<Depth>(weights, x.m, patches, sum);
      }
      sum += patches.count * x.m * kPatchColumns;
    }
  }
  if constexpr (Depth > 1) stream_from<std::bit_floor(Depth - 1U)>(top, x, runs, weights, sums);
}

void store_sums(const float* sums, const Operands& x, const Columns& columns, float* c) {
  for (Index i = 0; i < x.m; ++i) {
    float* row = c + i * x.ldc;
    for (Index vector = 0; vector < columns.vectors(); ++vector) {
      const Index patch = vector / kPatchWidth;
      const float* sum = sums + ((patch * x.m + i) * kPatchWidth + vector % kPatchWidth) * kLanes;
      const Index start = columns.start(vector);
      const Index nominal = columns.nominal(vector);
      if (start == nominal) {
        hn::StoreU(updated(row + start, hn::Load(kTag, sum), x.alpha, x.beta), kTag, row + start);
        continue;
      }
      // Only the columns that no neighbour covers.
      for (Index j = std::max(start, nominal); j < std::min(start, nominal) + kLanes; ++j) {
        update(row[j], sum[j - start], x.alpha, x.beta);
      }
    }
  }
}

HWY_INLINE Index weight_floats(Index m) { return round_up(m * kPatchDepth, kLine); }
HWY_INLINE Index sum_floats(Index m, Index columns) {
  return m * round_up(columns, kPatchWidth * kLanes);
}

void multiply_stream(const Operands& x, const Blocking& blocking) {
  float* sums = x.workspace + weight_floats(x.m);
  for (Index left = 0, width = 0; left < x.n; left += width) {
    width = block_width(x.n - left, blocking.width);
    const Columns columns = aligned_columns(x.b + left, x.ldb, width);
    std::fill_n(sums, sum_floats(x.m, width + columns.shift), 0.0F);
    // Only the first and the last patch can have vectors that were pushed inside.
    std::array<Patches, 3> runs;
    std::size_t count = 0;
    const Index whole = (width + columns.shift) / kPatchColumns;
    for (Index patch = 0; patch * kPatchWidth < columns.vectors(); patch += runs[count++].count) {
      const bool inner = patch < whole && (patch > 0 || columns.shift == 0);
      runs[count] = {x.b + left, x.ldb, inner ? whole - patch : 1};
      for (int j = 0; j < kPatchWidth; ++j) {
        runs[count].offsets[j] = columns.start(patch * kPatchWidth + j);
      }
    }
    stream_from<kPatchDepth>(0, x, std::span(runs).first(count), x.workspace, sums);
    store_sums(sums, x, columns, x.c + left);
  }
}

}  // namespace flopgate::cpu::HWY_NAMESPACE
