#include "tools/history/segments.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "tools/stats/summary.hpp"

namespace flopgate::history {
namespace {

/// Levels are tried this far apart, in units of the noise.
constexpr double kGrid = 1.0 / 3;
/// A ramp is first seen as a staircase. One line may replace this many stairs.
constexpr std::size_t kMostStairs = 10;
/// A jump under this may well be a stair of a ramp, and one over it is likely real.
constexpr double kClearJump = 2.2;

struct Costs {
  /// Of one more piece. It grows with the number of places that noise could choose.
  double piece;
  /// The most that one point can cost, so that a new level takes three points to establish.
  double point;

  explicit Costs(std::size_t count)
      : piece(4 + std::log(std::max(static_cast<double>(count), 20.0))), point(piece / 2.4) {}
};

/// Where the best piecewise flat fit changes level, with 0 and the size: the Viterbi path over the
/// grid levels that some value rounds to.
std::vector<std::size_t> flat_boundaries(std::span<const double> values, const Costs& costs) {
  std::vector<std::int64_t> cells;
  for (const double value : values) cells.push_back(std::llround(value / kGrid));
  std::vector<std::int64_t> levels = cells;
  std::ranges::sort(levels);
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  std::vector<double> by_distance;
  do {
    const double distance = kGrid * static_cast<double>(by_distance.size());
    by_distance.push_back(std::min(misfit(distance), costs.point));
  } while (by_distance.back() < costs.point);
  const auto farthest = static_cast<std::int64_t>(by_distance.size() - 1);

  std::vector<double> cost(levels.size());
  std::vector<std::size_t> entered(levels.size());
  std::vector<std::size_t> last_piece_begins(values.size());
  double best = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double fresh = best + costs.piece;
    best = std::numeric_limits<double>::max();
    for (std::size_t level = 0; level < levels.size(); ++level) {
      if (fresh < cost[level]) {
        cost[level] = fresh;
        entered[level] = i;
      }
      cost[level] += by_distance[std::min(std::abs(levels[level] - cells[i]), farthest)];
      if (cost[level] < best) {
        best = cost[level];
        last_piece_begins[i] = entered[level];
      }
    }
  }
  std::vector<std::size_t> boundaries{values.size()};
  while (boundaries.back() > 0) boundaries.push_back(last_piece_begins[boundaries.back() - 1]);
  std::ranges::reverse(boundaries);
  return boundaries;
}

/// Improves a rough fit by reweighted least squares.
Segment refine(std::span<const double> values, Segment fit, bool sloped) {
  for (int round = 0; round < 3; ++round) {
    double w = 0, wx = 0, wy = 0, wxx = 0, wxy = 0;
    for (std::size_t i = fit.begin; i < fit.end; ++i) {
      const auto x = static_cast<double>(i - fit.begin);
      const double y = values[i] - fit.start - fit.slope * x;
      const double weight = 1 / (3 + y * y);
      w += weight;
      wx += weight * x;
      wy += weight * y;
      wxx += weight * x * x;
      wxy += weight * x * y;
    }
    const double determinant = w * wxx - wx * wx;
    const double tilt = sloped && determinant > 0 ? (w * wxy - wx * wy) / determinant : 0;
    fit.slope += tilt;
    fit.start += (wy - tilt * wx) / w;
  }
  return fit;
}

/// The fit's cost, or anything above `limit` once it is sure to be.
double cost_of(std::span<const double> values, const Segment& fit, const Costs& costs,
               double limit = std::numeric_limits<double>::max()) {
  double total = 0;
  for (std::size_t i = fit.begin; i < fit.end && total <= limit; ++i) {
    total += std::min(misfit(values[i] - fit.at(static_cast<double>(i))), costs.point);
  }
  return total;
}

Segment line_over(std::span<const double> values, const Segment& first, const Segment& last) {
  const auto middle = [](const Segment& s) { return static_cast<double>(s.begin + s.end - 1) / 2; };
  const double slope =
      first.begin == last.begin ? 0 : (last.start - first.start) / (middle(last) - middle(first));
  const double start = first.start - slope * (middle(first) - static_cast<double>(first.begin));
  return refine(values, {first.begin, last.end, start, slope}, true);
}

}  // namespace

double misfit(double residual) { return 2 * std::log(1 + residual * residual / 3); }

std::vector<Segment> fit_segments(std::span<const double> values) {
  const Costs costs(values.size());
  const std::vector<std::size_t> boundaries = flat_boundaries(values, costs);
  std::vector<Segment> flats;
  for (std::size_t i = 1; i < boundaries.size(); ++i) {
    const auto piece = values.subspan(boundaries[i - 1], boundaries[i] - boundaries[i - 1]);
    const double level = stats::median({piece.begin(), piece.end()});
    flats.push_back(refine(values, {boundaries[i - 1], boundaries[i], level}, false));
  }

  // The cheapest cover of the first i flats, where a line may stand for several.
  struct Cover {
    double cost = 0;
    std::size_t from = 0;
    Segment last;
  };
  std::vector<Cover> covers(1);
  const auto cost_before = [&](std::size_t i) {
    if (i == 0) return 0.0;
    const bool clear = std::abs(flats[i].start - flats[i - 1].start) > kClearJump;
    return covers[i].cost + costs.piece + (clear ? -2.5 : 2);
  };
  for (std::size_t i = 0; i < flats.size(); ++i) {
    Cover best{cost_before(i) + cost_of(values, flats[i], costs), i, flats[i]};
    for (std::size_t from = i - std::min(i, kMostStairs - 1); from <= i; ++from) {
      const Segment line = line_over(values, flats[from], flats[i]);
      const double fixed = cost_before(from) + costs.piece;
      const double cost = fixed + cost_of(values, line, costs, best.cost - fixed);
      if (cost < best.cost) best = {cost, from, line};
    }
    covers.push_back(best);
  }
  std::vector<Segment> segments;
  for (std::size_t i = flats.size(); i > 0; i = covers[i].from) segments.push_back(covers[i].last);
  std::ranges::reverse(segments);
  return segments;
}

}  // namespace flopgate::history
