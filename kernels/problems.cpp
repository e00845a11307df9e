// Names of the contract's enumerations, and the checks that hold for every kernel.
#include <array>
#include <cmath>
#include <limits>

#include "flopgate/gemm.hpp"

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

Refusal invalid(const GemmProblem& problem) {
  if (std::min({problem.m, problem.n, problem.k}) < 0) return "a size is negative";
  if (std::max({problem.m, problem.n, problem.k}) > std::numeric_limits<std::int32_t>::max()) {
    return "a size is over 2^31 - 1";
  }
  for (const Extent& extent : {problem.a(), problem.b(), problem.c()}) {
    if (extent.ld < extent.inner()) return "a leading dimension is shorter than its matrix";
  }
  if (problem.type == Type::i8 && !(is_int32(problem.alpha) && is_int32(problem.beta))) {
    return "i8 takes whole numbers for alpha and beta";
  }
  if (problem.threads < 1) return "it needs at least one thread";
  return {};
}

}  // namespace flopgate
