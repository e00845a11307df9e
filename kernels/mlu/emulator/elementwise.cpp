// The fill, elementwise and conversion intrinsics. The manual does not say how often a fusion
// rounds; here it rounds twice, the less accurate reading.
#include <algorithm>
#include <cstring>

#include "kernels/mlu/emulator/vectors.hpp"

namespace flopgate::mlu::emulator {
namespace {

template <class T>
void check_segment(const Call& call, const Region& dst, const T* seg, unsigned n, unsigned seg_n) {
  call.length("seg_n", seg_n, kBlock<T>);
  call.length("n", n, seg_n, seg_n);
  call.apart(dst, "the repeated operand",
             call.vector("the repeated operand", seg, seg_n, Use::read));
}

template <class T, class Operation>
void elementwise(const Site& site, T* dst, const T* a, const T* b, unsigned n,
                 Operation operation) {
  const Call call(site);
  if (!call.executes()) return;
  check_dst_and_src(call, dst, a, n);
  call.vector("the second src", b, n, Use::read);
  call.count(n, std::same_as<Operation, std::multiplies<>> ? n : 0);
  apply(dst, a, b, n, operation);
}

void narrow(const Call& call, half* dst, const float* src, unsigned n, Rounding rounding) {
  call.length("n", n, 64);
  call.vector("src", src, n, Use::read);
  call.vector("dst", dst, n, Use::write);
  call.count(n);
  // In place, the halves land on floats: work from a copy, and store bytes.
  const std::vector<float> values(src, src + n);
  for (unsigned i = 0; i < n; ++i) {
    const half value(values[i], rounding);
    std::memcpy(dst + i, &value, sizeof(half));
  }
}

void fill(const Call& call, void* dst, unsigned n, const void* value, int bytes, int multiple) {
  if (!call.executes()) return;
  call.length("n", n, multiple / bytes);
  call.vector("dst", {dst, std::int64_t{n} * bytes}, Use::write);
  call.count(n);
  auto* out = static_cast<std::byte*>(dst);
  const std::size_t total = std::size_t{n} * bytes;
  std::memcpy(out, value, bytes);
  for (std::size_t done = bytes; done < total; done *= 2) {
    std::memcpy(out + done, out, std::min(done, total - done));
  }
}

}  // namespace

void fill(const Site& site, void* dst, unsigned n, const void* value, int value_bytes) {
  fill(Call(site), dst, n, value, value_bytes, 64);
}

}  // namespace flopgate::mlu::emulator

using namespace flopgate::mlu::emulator;
using Where = std::source_location;

// NOLINTBEGIN(bugprone-reserved-identifier)
template <class T, class>
void __bang_write_zero(T* dst, unsigned n, Where where) {
  const T zero{};
  fill(Call({"__bang_write_zero", where}), dst, n, &zero, sizeof(T), 128);
}

template <class T, class>
void __bang_add(T* dst, const T* a, const T* b, unsigned n, Where where) {
  elementwise({"__bang_add", where}, dst, a, b, n, std::plus{});
}

template <class T, class>
void __bang_mul(T* dst, const T* a, const T* b, unsigned n, Where where) {
  elementwise({"__bang_mul", where}, dst, a, b, n, std::multiplies{});
}

template <class T, class>
void __bang_mul_scalar(T* dst, const T* src, std::type_identity_t<T> value, unsigned n,
                       Where where) {
  const Call call({"__bang_mul_scalar", where});
  if (!call.executes()) return;
  check_dst_and_src(call, dst, src, n);
  call.count(n, n);
  apply(dst, src, src, n, [value](T x, T) { return x * value; });
}

template <class T, class>
void __bang_cycle_mul(T* dst, const T* src, const T* seg, unsigned n, unsigned seg_n, Where where) {
  const Call call({"__bang_cycle_mul", where});
  if (!call.executes()) return;
  check_segment(call, check_dst_and_src(call, dst, src, n), seg, n, seg_n);
  call.count(n, n);
  for (unsigned i = 0; i < n; i += seg_n) apply(dst + i, src + i, seg, seg_n, std::multiplies{});
}

template <class T, class>
void __bang_fusion(mluFusionOpCode_t code, T* dst, const T* a, std::type_identity_t<Term<T>> b,
                   std::type_identity_t<Term<T>> c, unsigned n, unsigned seg_n, Where where) {
  const Call call({"__bang_fusion", where});
  if (!call.executes()) return;
  call.require_arch(300, "an MLU370 or newer");
  const Region out = check_dst_and_src(call, dst, a, n);
  for (const T* seg : {b.vector, c.vector}) {
    if (seg != nullptr) check_segment(call, out, seg, n, seg_n);
  }
  const std::string_view signs =
      std::array{"*+", "*-", "+*", "-*", "++", "+-", "--", "-+"}.at(code);
  call.count(n, n * std::ranges::count(signs, '*'));
  const auto step = [seg_n](char sign, T x, const Term<T>& term, unsigned i) -> T {
    const T y = term.vector != nullptr ? term.vector[i % seg_n] : term.scalar;
    if (sign == '*') return x * y;
    return sign == '+' ? x + y : x - y;
  };
  for (unsigned i = 0; i < n; ++i) dst[i] = step(signs[1], step(signs[0], a[i], b, i), c, i);
}

void __bang_half2float(float* dst, const half* src, unsigned n, Where where) {
  const Call call({"__bang_half2float", where});
  if (!call.executes()) return;
  call.length("n", n, 64);
  const Region in = call.vector("src", src, n, Use::read);
  call.apart(call.vector("dst", dst, n, Use::write), "src", in);
  call.count(n);
  std::copy_n(src, n, dst);
}

void __bang_float2half_rn(half* dst, const float* src, unsigned n, Where where) {
  const Call call({"__bang_float2half_rn", where});
  if (!call.executes()) return;
  call.require_arch(300, "an MLU370 or newer");
  narrow(call, dst, src, n, Rounding::ties_to_even);
}

void __bang_float2half_rd(half* dst, const float* src, unsigned n, Where where) {
  const Call call({"__bang_float2half_rd", where});
  if (call.executes()) narrow(call, dst, src, n, Rounding::ties_away);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define INSTANTIATE(T)                                                                     \
  template void __bang_write_zero(T*, unsigned, Where);                                    \
  template void __bang_add(T*, const T*, const T*, unsigned, Where);                       \
  template void __bang_mul(T*, const T*, const T*, unsigned, Where);                       \
  template void __bang_mul_scalar(T*, const T*, T, unsigned, Where);                       \
  template void __bang_cycle_mul(T*, const T*, const T*, unsigned, unsigned, Where);       \
  template void __bang_fusion(mluFusionOpCode_t, T*, const T*, Term<T>, Term<T>, unsigned, \
                              unsigned, Where);
// NOLINTEND(bugprone-macro-parentheses)
INSTANTIATE(half)
INSTANTIATE(float)
// NOLINTEND(bugprone-reserved-identifier)
