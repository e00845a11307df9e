#pragma once
// Cuts a noisy series into flat and sloped pieces, by penalised likelihood under Student's t: one
// wild run costs little, so it makes no piece of its own.

#include <cstddef>
#include <span>
#include <vector>

namespace flopgate::history {

struct Segment {
  std::size_t begin = 0;
  std::size_t end = 0;
  /// The fit at `begin`, and its rise from one point to the next.
  double start = 0;
  double slope = 0;

  /// Also outside the segment.
  [[nodiscard]] double at(double i) const {
    return start + slope * (i - static_cast<double>(begin));
  }
  [[nodiscard]] double last() const { return at(static_cast<double>(end - 1)); }
};

/// The negative log-likelihood of a residual, in units of the noise.
double misfit(double residual);

/// `values` is not empty, and in units of its noise. The segments cover it in order.
std::vector<Segment> fit_segments(std::span<const double> values);

}  // namespace flopgate::history
