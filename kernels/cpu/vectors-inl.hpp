// What the methods of `auto` share. Like the other -inl files, this one has no include guard:
// isa.cpp includes it once for each instruction set.

namespace flopgate::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<float>;
using Vector = hn::Vec<Tag>;

constexpr Tag kTag;
constexpr Index kLanes = static_cast<Index>(hn::MaxLanes(kTag));
constexpr int kRegisters = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64 ? 32 : 16;

/// Plain arrays hold vectors: std::array's constructor would lack the target's attributes.
template <int Rows, int Columns>
using Grid = Vector[Rows][Columns];

/// Loads a vector that several multiply-adds use. Left alone, GCC folds the load into each of them.
HWY_INLINE Vector load_once(const float* from) {
  Vector vector = hn::LoadU(kTag, from);
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR
  asm("" : "+v"(vector.raw));
#endif
  return vector;
}

template <int Uses>
HWY_INLINE Vector load_for(const float* from) {
  return Uses == 1 ? hn::LoadU(kTag, from) : load_once(from);
}

/// Covers n >= kLanes columns with whole vectors. A vector that would stick out at either end is
/// pushed back inside, where it overlaps its neighbour: so nothing needs a mask or a scalar loop,
/// and nothing beyond a row is touched.
struct Columns {
  Index n;
  /// Vector v would start at column v * kLanes - shift.
  Index shift;

  HWY_INLINE Index vectors() const { return ceil_div(n + shift, kLanes); }
  HWY_INLINE Index nominal(Index vector) const { return vector * kLanes - shift; }
  HWY_INLINE Index start(Index vector) const {
    return HWY_MIN(HWY_MAX(nominal(vector), 0), n - kLanes);
  }
};

/// Columns whose inner vectors are aligned in every row of B, if its stride allows and the row is
/// long enough to pay for one more vector. A load that straddles two cache lines costs two.
HWY_INLINE Columns aligned_columns(const float* b, Index ldb, Index n) {
  const auto shift = reinterpret_cast<std::uintptr_t>(b) / sizeof(float) % kLanes;
  return {n, ldb % kLanes == 0 && n >= 6 * kLanes ? static_cast<Index>(shift) : 0};
}

/// The width of the next block. The last one takes in a remainder too thin to stand alone.
constexpr Index kThinnestBlock = 4 * kLanes;
HWY_INLINE Index block_width(Index remaining, Index usual) {
  return remaining < usual + kThinnestBlock ? remaining : usual;
}

/// Cuts `total` into the fewest parts of at most `limit`, as equal as can be, so that no part is
/// a sliver.
struct EvenParts {
  Index count = 1;
  Index size;
  /// This many parts, the first ones, hold one more.
  Index larger = 0;

  HWY_INLINE EvenParts(Index total, Index limit) : size(total) {
    if (total <= limit) return;
    count = ceil_div(total, limit);
    size = total / count;
    larger = total % count;
  }
  HWY_INLINE Index length(Index part) const { return size + (part < larger ? 1 : 0); }
};

/// Sets one element of C. With beta = 0 it is not read.
HWY_INLINE void update(float& c, float sum, float alpha, float beta) {
  c = beta == 0 ? alpha * sum : alpha * sum + beta * c;
}

/// The new value of one vector of C. With beta = 0 it is not read.
HWY_INLINE Vector updated(const float* c, Vector sum, float alpha, float beta) {
  const Vector scaled = hn::Mul(sum, hn::Set(kTag, alpha));
  return beta == 0 ? scaled : hn::MulAdd(hn::LoadU(kTag, c), hn::Set(kTag, beta), scaled);
}

}  // namespace flopgate::cpu::HWY_NAMESPACE
