// The slow half of GemmCheck: once a row is known to be wrong, finds the element and the cause.
#include <fmt/format.h>
#include <fmt/os.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "bench/verify/gemm_check.hpp"

namespace flopgate::bench {
namespace {

/// The same bytes as a kernel sees them when it takes the matrix for the other order.
Matrix misread(Matrix matrix) {
  matrix.extent.order = matrix.extent.order == Order::n ? Order::t : Order::n;
  matrix.extent.ld = matrix.extent.inner();
  return matrix;
}

}  // namespace

std::string GemmCheck::likely_cause(Position position, double actual, const Dot& dot) {
  if (std::isnan(actual)) {
    return "It was never written, or it read poison: C although beta is 0, padding, or memory "
           "past an edge";
  }
  const auto near = [&](double value) { return std::abs(actual - value) <= 6 * tolerance_; };
  const auto product = [&](const Matrix& a, const Matrix& b) {
    return expected(position, memory_.dots(a, b, {&position, 1})[0]);
  };
  const Matrix a = operands_.at(kA);
  const Matrix b = operands_.at(kB);
  const double error = std::abs(actual - expected(position, dot));
  if (problem_.type == Type::f32 && error < 0x1p-7 * scale_) {
    return "That is the precision of TF32 or half, not of fp32";
  }
  if (problem_.beta != 0 && near(problem_.alpha * dot.value)) return "Is beta ignored?";
  if (problem_.beta != 0 && near(before(position))) return "It was never written";
  if (problem_.alpha != 1 && near(dot.value + problem_.beta * before(position))) {
    return "Is alpha ignored?";
  }
  if (near(product(misread(a), b))) return "Is A read transposed?";
  if (near(product(a, misread(b)))) return "Is B read transposed?";
  if (near(product(misread(a), misread(b)))) return "Are A and B read transposed?";
  const Position mirrored{position.column, position.row};
  if (problem_.m == problem_.n && near(expected(position, memory_.dots(a, b, {&mirrored, 1})[0]))) {
    return "Is C written transposed?";
  }
  return "Check the strides and the last tile of k, and that nothing is kept from an earlier call";
}

void GemmCheck::fail(const Matrix& c, std::int64_t row, const std::string& summary,
                     const std::string& dump_folder) {
  const std::vector<Position> positions = row_positions(row);
  const std::vector<Dot> dots = memory_.dots(operands_.at(kA), operands_.at(kB), positions);
  const std::vector<double> actual = memory_.gather(c, positions);
  const auto error = [&](const Position& position) {
    return std::abs(actual[position.column] - expected(position, dots[position.column]));
  };
  auto bad = std::ranges::find_if_not(
      positions, [&](const Position& position) { return error(position) <= 2 * tolerance_; });
  if (bad == positions.end()) bad = std::ranges::max_element(positions, {}, error);

  const std::int64_t column = bad->column;
  std::string message = fmt::format(
      "C({}, {}) is {:.9g} and should be {:.9g} (m = {}, n = {}, k = {}, alpha = {}, beta = {}, "
      "on {}){}. {}",
      row, column, actual[column], expected(*bad, dots[column]), problem_.m, problem_.n, problem_.k,
      problem_.alpha, problem_.beta, inputs_.a.range == 0 ? "random reals" : "integers", summary,
      likely_cause(*bad, actual[column], dots[column]));
  if (!dump_folder.empty()) {
    try {
      dump(c, dump_folder);
      message += fmt::format(" [matrices in {}]", dump_folder);
    } catch (const std::system_error& failure) {
      message += fmt::format(" [no dump: {}]", failure.what());
    }
  }
  throw WrongResult(message);
}

void GemmCheck::dump(const Matrix& c, const std::string& folder) {
  std::filesystem::create_directories(folder);
  const auto write = [&](const char* name, const Extent& extent, auto read) {
    auto file = fmt::output_file(fmt::format("{}/{}.csv", folder, name));
    std::vector<Position> positions(extent.columns);
    for (std::int64_t row = 0; row < extent.rows; ++row) {
      for (std::int64_t column = 0; column < extent.columns; ++column) {
        positions[column] = {row, column};
      }
      file.print("{}\n", fmt::to_string(fmt::join(read(positions), ",")));
    }
  };
  const auto write_matrix = [&](const char* name, const Matrix& matrix) {
    write(name, matrix.extent, [&](const auto& at) { return memory_.gather(matrix, at); });
  };
  write_matrix("a", operands_.at(kA));
  write_matrix("b", operands_.at(kB));
  write_matrix("actual", c);
  write("expected", c.extent, [&](const std::vector<Position>& at) {
    const std::vector<Dot> dots = memory_.dots(operands_.at(kA), operands_.at(kB), at);
    std::vector<double> values(at.size());
    for (std::size_t i = 0; i < at.size(); ++i) values[i] = expected(at[i], dots[i]);
    return values;
  });
}

}  // namespace flopgate::bench
