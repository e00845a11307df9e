// Names of the contract's enumerations, and the checks that hold for every kernel.
#include <array>
#include <cmath>
#include <limits>

#include "flopgate/gemm.hpp"
#include "flopgate/reduce.hpp"

namespace flopgate {
namespace {

struct TypeFacts {
  std::string_view name;
  Scalar input;
  Scalar output;
};

TypeFacts facts(Type type) {
  static constexpr std::array<TypeFacts, 6> kFacts{{{"f32", Scalar::f32, Scalar::f32},
                                                    {"f64", Scalar::f64, Scalar::f64},
                                                    {"f16", Scalar::f16, Scalar::f16},
                                                    {"i8", Scalar::i8, Scalar::i32},
                                                    {"f16f32", Scalar::f16, Scalar::f32},
                                                    {"bf16f32", Scalar::bf16, Scalar::f32}}};
  return kFacts.at(static_cast<std::size_t>(type));
}

bool is_int32(double value) {
  return value == std::trunc(value) && std::abs(value) <= std::numeric_limits<std::int32_t>::max();
}

/// Leaves room in 32 bits for a tile that overhangs the matrix.
constexpr std::int64_t kLargestSize = (std::int64_t{1} << 31) - 1024;

Refusal invalid(std::initializer_list<Extent> extents, Scalar scalars, double alpha, double beta) {
  for (const Extent& extent : extents) {
    if (std::min(extent.rows, extent.columns) < 0) return "a size is negative";
    if (std::max(extent.rows, extent.columns) > kLargestSize) return "a size is over 2^31 - 1024";
    if (extent.ld < extent.inner()) return "a leading dimension is shorter than its matrix";
  }
  if (scalars == Scalar::i32 && !(is_int32(alpha) && is_int32(beta))) {
    return "integer types take whole numbers for alpha and beta";
  }
  return {};
}

}  // namespace

std::string_view name(Backend backend) {
  return std::array{"cpu", "cuda", "mlu", "mlu-emu"}.at(static_cast<std::size_t>(backend));
}

std::string_view name(Scalar scalar) {
  return std::array{"i8", "i32", "f16", "bf16", "f32", "f64"}.at(static_cast<std::size_t>(scalar));
}

std::string_view name(Type type) { return facts(type).name; }
Scalar input_scalar(Type type) { return facts(type).input; }
Scalar output_scalar(Type type) { return facts(type).output; }

std::string name(Layout layout) {
  return {static_cast<char>(layout.a), static_cast<char>(layout.b), static_cast<char>(layout.c)};
}

std::string name(ReduceTypes types) {
  std::string text(name(types.slices));
  return text.append("-").append(name(types.output)).append("-").append(name(types.scalars));
}

Refusal invalid(const GemmProblem& problem) {
  if (problem.threads < 1) return "it needs at least one thread";
  return invalid({problem.a(), problem.b(), problem.c()}, output_scalar(problem.type),
                 problem.alpha, problem.beta);
}

Refusal invalid(const ReduceProblem& problem) {
  if (problem.slices < 0 || problem.slices > kLargestSize) return "the slice count is out of range";
  if (problem.slice_stride < 0) return "the slice stride is negative";
  return invalid({problem.a(), problem.c(), problem.d()}, problem.types.scalars, problem.alpha,
                 problem.beta);
}

}  // namespace flopgate
