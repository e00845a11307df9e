#pragma once
// Turns a plain function into a GemmKernel. A kernel that plans or tunes fills in one itself.

#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>

#include "flopgate/gemm.hpp"

// CUDA's own types, named here so that this header needs no toolkit.
struct CUstream_st;
struct __half;         // NOLINT(bugprone-reserved-identifier)
struct __nv_bfloat16;  // NOLINT(bugprone-reserved-identifier)

namespace flopgate {

/// One call of C = alpha * A * B + beta * C, with A m x k and B k x n. With beta = 0, C holds
/// garbage and must not be read. Pass it by value to a CUDA kernel if that suits.
template <class In, class Out = In>
struct Gemm {
  using Factor = std::conditional_t<std::is_arithmetic_v<Out>, Out, float>;

  std::int64_t m, n, k;
  Factor alpha, beta;
  const In* a;
  const In* b;
  Out* c;
  /// Elements from one row to the next in a row-major matrix, or one column to the next.
  std::int64_t lda, ldb, ldc;
  /// GuestOptions::workspace_bytes of scratch, 256-byte aligned, with any contents.
  void* workspace;
  /// The cudaStream_t on which to enqueue everything.
  CUstream_st* stream;
  /// CPU threads that the kernel may use.
  int threads;
};

struct GuestOptions {
  /// Gives a reason for each problem that the kernel cannot take; its case is then skipped.
  std::function<Refusal(const GemmProblem&)> refusal = [](const GemmProblem&) { return Refusal{}; };
  std::function<std::size_t(const GemmProblem&)> workspace_bytes = [](const GemmProblem&) {
    return std::size_t{0};
  };
};

namespace detail {

template <class In, class Out>
constexpr Type type_of() {
  using Pair = Gemm<In, Out>;
  if constexpr (std::is_same_v<Pair, Gemm<float>>) {
    return Type::f32;
  } else if constexpr (std::is_same_v<Pair, Gemm<double>>) {
    return Type::f64;
  } else if constexpr (std::is_same_v<Pair, Gemm<__half>>) {
    return Type::f16;
  } else if constexpr (std::is_same_v<Pair, Gemm<__half, float>>) {
    return Type::f16f32;
  } else if constexpr (std::is_same_v<Pair, Gemm<__nv_bfloat16, float>>) {
    return Type::bf16f32;
  } else {
    static_assert(std::is_same_v<Pair, Gemm<std::int8_t, std::int32_t>>,
                  "a kernel takes a Gemm of <float>, <double>, <__half>, <__half, float>, "
                  "<__nv_bfloat16, float> or <int8_t, int32_t>");
    return Type::i8;
  }
}

/// Only declared: they read the element types off a function's signature.
template <class In, class Out>
std::pair<In*, Out*> elements_of(const std::function<void(const Gemm<In, Out>&)>&);
template <class In, class Out>
std::pair<In*, Out*> elements_of(const std::function<void(Gemm<In, Out>)>&);

template <class Function>
GemmKernel guest(Backend backend, std::string name, Layout layout, const Function& function,
                 GuestOptions options) {
  using Elements = decltype(elements_of(std::function{function}));
  using In = std::remove_pointer_t<typename Elements::first_type>;
  using Out = std::remove_pointer_t<typename Elements::second_type>;
  using Call = Gemm<In, Out>;

  const auto covers = [layout](const GemmProblem& problem) {
    return problem.type == type_of<In, Out>() && problem.layout == layout;
  };
  const auto plan = [function = std::decay_t<Function>(function),
                     bytes = options.workspace_bytes](const GemmProblem& problem) {
    Call sizes{};
    sizes.m = problem.m;
    sizes.n = problem.n;
    sizes.k = problem.k;
    sizes.alpha = static_cast<typename Call::Factor>(problem.alpha);
    sizes.beta = static_cast<typename Call::Factor>(problem.beta);
    sizes.lda = problem.a().ld;
    sizes.ldb = problem.b().ld;
    sizes.ldc = problem.c().ld;
    sizes.threads = problem.threads;
    const auto launch = [function, sizes](const GemmArgs& args) {
      Call call = sizes;
      call.a = static_cast<const In*>(args.a);
      call.b = static_cast<const In*>(args.b);
      call.c = static_cast<Out*>(args.c);
      call.workspace = args.workspace;
      call.stream = static_cast<CUstream_st*>(args.stream);
      function(call);
    };
    return GemmPlan{launch, bytes(problem)};
  };
  return {std::move(name), backend, covers, std::move(options.refusal), plan};
}

}  // namespace detail

/// `function` takes a `const Gemm<float>&` or a `const Gemm<double>&`, and returns when C is ready.
template <class Function>
GemmKernel cpu_gemm(std::string name, Layout layout, const Function& function,
                    GuestOptions options = {}) {
  return detail::guest(Backend::cpu, std::move(name), layout, function, std::move(options));
}

/// `function` takes a `const Gemm<In, Out>&` of device pointers, and only enqueues on its stream.
template <class Function>
GemmKernel cuda_gemm(std::string name, Layout layout, const Function& function,
                     GuestOptions options = {}) {
  return detail::guest(Backend::cuda, std::move(name), layout, function, std::move(options));
}

}  // namespace flopgate
