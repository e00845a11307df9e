// The method `dots`, for a C too narrow to fill a vector. Vectors run along k instead: B is
// transposed into the workspace, and each element of C is a dot product of two rows.

namespace flopgate::cpu::HWY_NAMESPACE {

/// Multiplies `Rows` rows of A by `Count` rows of B's transpose, each `x.k` >= kLanes long.
template <int Rows, int Count>
void dot_tile(const Operands& x, const float* a, const float* b, float* c) {
  // The sums start from the rows' last vectors, less the lanes that the loop will cover.
  const Index last = x.k - kLanes;
  const auto covered = hn::FirstN(kTag, round_up(last, kLanes) - last);
  Grid<Rows, Count> sums;
  FLOPGATE_UNROLL for (int i = 0; i < Rows; ++i) {
    FLOPGATE_UNROLL for (int j = 0; j < Count; ++j) {
      const Vector product =
          hn::Mul(hn::LoadU(kTag, a + i * x.lda + last), hn::LoadU(kTag, b + j * x.ldb + last));
      sums[i][j] = hn::IfThenZeroElse(covered, product);
    }
  }
  for (Index k = 0; k < last; k += kLanes) {
    Vector held[Count];
    FLOPGATE_UNROLL for (int j = 0; j < Count; ++j) held[j] = load_for<Rows>(b + j * x.ldb + k);
    FLOPGATE_UNROLL for (int i = 0; i < Rows; ++i) {
      const Vector passing = load_for<Count>(a + i * x.lda + k);
      FLOPGATE_UNROLL for (int j = 0; j < Count; ++j) {
        sums[i][j] = hn::MulAdd(passing, held[j], sums[i][j]);
      }
    }
  }
  FLOPGATE_UNROLL for (int i = 0; i < Rows; ++i) {
    FLOPGATE_UNROLL for (int j = 0; j < Count; ++j) {
      update(c[i * x.ldc + j], hn::GetLane(hn::SumOfLanes(kTag, sums[i][j])), x.alpha, x.beta);
    }
  }
}

HWY_NOINLINE static void multiply_scalars(const Operands& x) {
  for (Index i = 0; i < x.m; ++i) {
    for (Index j = 0; j < x.n; ++j) {
      float dot = 0;
      for (Index k = 0; k < x.k; ++k) dot += x.a[i * x.lda + k] * x.b[k * x.ldb + j];
      update(x.c[i * x.ldc + j], dot, x.alpha, x.beta);
    }
  }
}

template <int Rows>
HWY_INLINE void dot_rows(const Operands& x, Index row) {
  const float* a = x.a + row * x.lda;
  float* c = x.c + row * x.ldc;
  Index j = 0;
  for (; j + 3 <= x.n && j + 4 != x.n; j += 3) dot_tile<Rows, 3>(x, a, x.b + j * x.ldb, c + j);
  for (; j + 2 <= x.n; j += 2) dot_tile<Rows, 2>(x, a, x.b + j * x.ldb, c + j);
  if (j < x.n) dot_tile<Rows, 1>(x, a, x.b + j * x.ldb, c + j);
}

HWY_NOINLINE static void multiply_dots(const Operands& x, const Blocking& blocking) {
  constexpr int kRows = 4;
  for (Index top = 0; top < x.k; top += blocking.depth) {
    Operands layer = x;
    layer.k = std::min(blocking.depth, x.k - top);
    layer.a += top;
    layer.b += top * x.ldb;
    layer.beta = top == 0 ? x.beta : 1;
    if (layer.k < kLanes) {
      multiply_scalars(layer);
      continue;
    }
    // A lone column without padding is its own transpose.
    if (x.ldb != 1) {
      layer.ldb = round_up(layer.k, kLine);
      for (Index j = 0; j < x.n; ++j) {
        for (Index k = 0; k < layer.k; ++k) x.workspace[j * layer.ldb + k] = layer.b[k * x.ldb + j];
      }
      layer.b = x.workspace;
    }
    Index row = 0;
    for (; row + kRows <= x.m; row += kRows) dot_rows<kRows>(layer, row);
    for (; row < x.m; ++row) dot_rows<1>(layer, row);
  }
}

}  // namespace flopgate::cpu::HWY_NAMESPACE
