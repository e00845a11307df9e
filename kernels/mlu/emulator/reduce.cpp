// The transpose and reduction intrinsics. The manual does not give the width of a sum's
// accumulator; here it is the element's own type, the less accurate reading.
#include "kernels/mlu/emulator/vectors.hpp"

using namespace flopgate::mlu::emulator;
using Where = std::source_location;

namespace {

/// The product of sizes, capped far beyond any memory so that it cannot wrap into bounds.
std::int64_t volume(std::initializer_list<unsigned> sizes) {
  std::int64_t product = 1;
  for (const unsigned size : sizes) product = std::min(product * size, std::int64_t{1} << 30);
  return product;
}

template <class T>
T pairwise_sum(const T* values, std::size_t n) {
  if (n == 1) return *values;
  T sum = pairwise_sum(values, n / 2) + pairwise_sum(values + n / 2, n - n / 2);
  saturate(&sum, 1);
  return sum;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier)
template <class T, class>
void __bang_transpose(T* dst, const T* src, unsigned height, unsigned width, Where where) {
  const Call call({"__bang_transpose", where});
  if (!call.executes()) return;
  call.length("height", height, kBlock<T> / 2);
  call.length("width", width, kBlock<T> / 2);
  const std::int64_t n = volume({height, width});
  const Region in = call.vector("src", src, n, Use::read);
  call.apart(call.vector("dst", dst, n, Use::write), "src", in);
  call.count(n);
  for (std::size_t x = 0; x < width; ++x) {
    for (std::size_t y = 0; y < height; ++y) dst[x * height + y] = src[y * width + x];
  }
}

template <class T, class>
void __bang_reduce_sum(T* dst, const T* src, unsigned n, Where where) {
  const Call call({"__bang_reduce_sum", where});
  if (!call.executes()) return;
  call.length("n", n, kBlock<T>, kBlock<T>);
  check_dst_and_src(call, dst, src, n);
  call.count(n);
  for (unsigned i = 0; i < n; i += kBlock<T>) {
    const T sum = pairwise_sum(src + i, kBlock<T>);
    // The rest of the block is zeroed on 2xx, kept on 3xx, and not documented for the 590.
    auto* rest = reinterpret_cast<std::byte*>(dst + i);
    if (profile().is_2xx()) std::fill_n(rest, 128, std::byte{0});
    if (profile().arch >= 500) std::fill_n(rest, 128, kPoison);
    dst[i] = sum;
  }
}

template <class T, class>
T __bang_sum(const T* src, unsigned n, Where where) {
  const Call call({"__bang_sum", where});
  if (!call.executes()) return {};
  call.require_arch(500, "an MLU590");
  call.length("n", n, 1);
  call.vector("src", src, n, Use::read);
  call.count(n);
  return pairwise_sum(src, n);
}

template <class T, class>
void __bang_sumpool(T* dst, const T* src, unsigned channels, unsigned height, unsigned width,
                    unsigned kernel_h, unsigned kernel_w, unsigned stride_w, unsigned stride_h,
                    Where where) {
  const Call call({"__bang_sumpool", where});
  if (!call.executes()) return;
  call.length("the number of channels", channels, kBlock<T>);
  for (const unsigned size : {kernel_h, kernel_w, stride_w, stride_h}) {
    call.length("a window size or stride", size, 1);
  }
  const std::int64_t window = volume({kernel_h, kernel_w});
  if (kernel_h > height || kernel_w > width || window > 65536) {
    call.fail(Rule::length, "the window must fit in the input and hold at most 65536 elements");
  }
  const std::int64_t out_h = (height - kernel_h) / stride_h + 1;
  const std::int64_t out_w = (width - kernel_w) / stride_w + 1;
  const Region in = call.vector("src", src, volume({channels, height, width}), Use::read);
  call.apart(call.vector("dst", dst, out_h * out_w * channels, Use::write), "src", in);
  call.count(out_h * out_w * window * channels);
  for (std::int64_t y = 0; y < out_h; ++y) {
    for (std::int64_t x = 0; x < out_w; ++x, dst += channels) {
      std::fill_n(dst, channels, T{});
      for (std::int64_t row = y * stride_h; row < y * stride_h + kernel_h; ++row) {
        const T* first = src + (row * width + x * stride_w) * channels;
        for (std::size_t i = 0; i < kernel_w; ++i) {
          apply(dst, dst, first + i * channels, channels, std::plus{});
        }
      }
    }
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define INSTANTIATE(T)                                                                         \
  template void __bang_transpose(T*, const T*, unsigned, unsigned, Where);                     \
  template void __bang_reduce_sum(T*, const T*, unsigned, Where);                              \
  template T __bang_sum(const T*, unsigned, Where);                                            \
  template void __bang_sumpool(T*, const T*, unsigned, unsigned, unsigned, unsigned, unsigned, \
                               unsigned, unsigned, Where);
// NOLINTEND(bugprone-macro-parentheses)
INSTANTIATE(half)
INSTANTIATE(float)
// NOLINTEND(bugprone-reserved-identifier)
