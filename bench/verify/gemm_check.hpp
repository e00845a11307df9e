#pragma once
// Checks every element of a GEMM's result in O(mn + mk + kn): for a random vector x, C * x must
// equal alpha * A * (B * x) + beta * C0 * x. On small integers both sides are exact in double
// precision, so one wrong element cannot hide. On reals each row's residual estimates the RMS error
// of its elements, and a sample of elements is compared with fp64 dot products as well.

#include <string>
#include <vector>

#include "bench/verify/operands.hpp"

namespace flopgate::bench {

/// The operands' places in `Operands`.
enum GemmOperand : std::size_t { kA, kB, kC };

struct GemmInputs {
  Pattern a;
  Pattern b;
  Pattern c;
};

/// The largest RMS error, relative to the RMS of the result, of a right kernel on uniform reals.
double rms_tolerance(Type type, std::int64_t k);

class GemmCheck {
 public:
  /// Fills copy 0 of the operands and works out what to expect, before any kernel runs.
  GemmCheck(Memory& memory, const GemmProblem& problem, const Operands& operands,
            const GemmInputs& inputs);

  /// Puts C back as it was before the launch: poison if beta is 0.
  void reset_output();

  /// Returns the sample's worst error relative to |A||B|. Throws WrongResult, naming an element,
  /// after writing the matrices as CSV if given a folder.
  double verify(int copy = 0, const std::string& dump_folder = {});

 private:
  double before(Position position) const;
  double expected(Position position, const Dot& dot) const;
  std::vector<Position> row_positions(std::int64_t row) const;
  [[noreturn]] void fail(const Matrix& c, std::int64_t row, const std::string& summary,
                         const std::string& dump_folder);
  std::string likely_cause(Position position, double actual, const Dot& dot);
  void dump(const Matrix& c, const std::string& folder);

  Memory& memory_;
  GemmProblem problem_;
  Operands operands_;
  GemmInputs inputs_;
  /// The RMS of a right result, and the RMS error allowed in the same units.
  double scale_ = 0;
  double tolerance_ = 0;
  std::vector<double> weights_;
  std::vector<double> checksums_;
  std::vector<Position> samples_;
  std::vector<Dot> sample_dots_;
};

}  // namespace flopgate::bench
