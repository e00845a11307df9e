#include <bit>
#include <string>

#include "bench/cuda/elements.cuh"
#include "bench/cuda/reduce_check.hpp"

namespace flopgate::bench {
namespace {

/// The slices as one tall matrix, padding and all, for guards and copies.
std::vector<Matrix> matrices(const ReduceProblem& problem) {
  const std::int64_t span = problem.slices == 0 ? 0 : problem.a().span();
  return {{nullptr, problem.types.slices, {span, problem.slices, Order::n, problem.stride()}},
          {nullptr, problem.types.output, problem.c()},
          {nullptr, problem.types.output, problem.d()}};
}

/// Slice `index`, or C for index -1.
struct Source {
  bool integers;

  __device__ double at(std::int64_t row, std::int64_t column, std::int64_t index) const {
    const double real = Pattern{.seed = static_cast<std::uint64_t>(index + 8)}.at(row, column);
    return integers ? floor(8 * real) : real;
  }
};

__device__ double rounded(double value, Scalar scalar) {
  if (scalar == Scalar::f16) return __half2float(__double2half(value));
  return scalar == Scalar::f32 ? static_cast<float>(value) : value;
}

struct Verdict {
  /// How far the first wrong element is from the end; 0 if none is wrong.
  long long from_end;
  /// The bits of a non-negative double order as integers do.
  long long worst_bits;
};

struct Reference {
  ReduceProblem problem;
  Source source;
  Matrix slices;
  Matrix output;

  /// The right value, and the sum of the magnitudes of its terms.
  __device__ Dot at(std::int64_t row, std::int64_t column) const {
    Dot sum;
    for (std::int64_t i = 0; i < problem.slices; ++i) {
      const double value = rounded(source.at(row, column, i), problem.types.slices);
      sum = {sum.value + value, sum.magnitude + fabs(value)};
    }
    const double c = problem.beta * rounded(source.at(row, column, -1), problem.types.output);
    return {problem.alpha * sum.value + c, fabs(problem.alpha) * sum.magnitude + fabs(c)};
  }

  __device__ double tolerance(const Dot& right) const {
    const double narrow =
        max(unit_roundoff(problem.types.output), unit_roundoff(problem.types.scalars));
    const bool whole = problem.alpha == trunc(problem.alpha) && problem.beta == trunc(problem.beta);
    // Integers are exact for as long as the narrowest type holds every intermediate.
    const double largest = fabs(right.value) + 16 * fabs(problem.beta);
    if (source.integers && whole && largest * narrow <= 1) return 0;
    const double summing = unit_roundoff(problem.types.slices) * right.magnitude;
    return 4 * summing + 6 * narrow * (fabs(right.value) + 8 * fabs(problem.beta) + 0x1p-12);
  }
};

void fill_slices(const Reference& r, cudaStream_t stream) {
  const std::int64_t elements = r.problem.m * r.problem.n;
  for_each_index(elements * r.problem.slices, stream, [=] __device__(std::int64_t i) {
    const std::int64_t index = i / elements;
    const std::int64_t row = i % elements % r.problem.m;
    const std::int64_t column = i % elements / r.problem.m;
    set_element(r.slices, index * r.problem.stride() + r.problem.a().offset(row, column),
                r.source.at(row, column, index));
  });
}

void fill_c(const Matrix& c, Source source, cudaStream_t stream) {
  for_each_index(c.extent.rows * c.extent.columns, stream, [=] __device__(std::int64_t i) {
    const std::int64_t row = i % c.extent.rows;
    const std::int64_t column = i / c.extent.rows;
    set_element(c, c.extent.offset(row, column), source.at(row, column, -1));
  });
}

Verdict compare(DeviceMemory& memory, const Reference& r) {
  const std::int64_t count = r.problem.m * r.problem.n;
  auto* verdict = memory.answer<Verdict>(1);
  for_each_index(count, memory.stream(), [=] __device__(std::int64_t i) {
    const Dot right = r.at(i % r.problem.m, i / r.problem.m);
    const double error = fabs(element(r.output, i % r.problem.m, i / r.problem.m) - right.value);
    if (!(error <= r.tolerance(right))) {
      atomicMax(&verdict->from_end, count - i);
    } else if (const long long bits = __double_as_longlong(error / right.magnitude);
               error > 0 && bits > verdict->worst_bits) {
      atomicMax(&verdict->worst_bits, bits);
    }
  });
  return memory.fetch(verdict, 1)[0];
}

double right_value(DeviceMemory& memory, const Reference& r, Position position) {
  auto* value = memory.answer<double>(1);
  for_each_index(1, memory.stream(), [=] __device__(std::int64_t) {
    *value = r.at(position.row, position.column).value;
  });
  return memory.fetch(value, 1)[0];
}

}  // namespace

ReduceCheck::ReduceCheck(DeviceMemory& memory, const ReduceProblem& problem, bool integers,
                         bool in_place, int copies)
    : memory_(memory),
      problem_(problem),
      integers_(integers || problem.types.slices == Scalar::i32),
      in_place_(in_place),
      operands_(memory, matrices(problem), problem.alignment % 256, copies) {
  memory.poison(operands_.at(0));
  fill_slices({problem, {integers_}, operands_.at(0), output()}, memory.stream());
  reset_output();
}

Launch ReduceCheck::bind(const ReducePlan& plan) const {
  return {[launch = plan.launch, operands = operands_, d = in_place_ ? 1 : 2](
              int copy, void* workspace, void* stream) {
            launch({operands.at(0, copy).data, operands.at(1, copy).data, operands.at(d, copy).data,
                    workspace, stream});
          },
          plan.workspace_bytes};
}

void ReduceCheck::reset_output() {
  memory_.poison(operands_.at(1));
  memory_.poison(output());
  if (problem_.beta != 0) fill_c(operands_.at(1), {integers_}, memory_.stream());
}

double ReduceCheck::verify() {
  check_guards(memory_, output(), "D");
  const Reference reference{problem_, {integers_}, operands_.at(0), output()};
  const Verdict verdict = compare(memory_, reference);
  if (verdict.from_end == 0) return std::bit_cast<double>(verdict.worst_bits);
  const std::int64_t index = problem_.m * problem_.n - verdict.from_end;
  const Position bad{index % problem_.m, index / problem_.m};
  throw WrongResult("D(" + std::to_string(bad.row) + ", " + std::to_string(bad.column) + ") is " +
                    std::to_string(memory_.gather(output(), {&bad, 1})[0]) + " and should be " +
                    std::to_string(right_value(memory_, reference, bad)));
}

}  // namespace flopgate::bench
