#include "tools/history/trend.hpp"

#include <algorithm>
#include <cmath>

#include "tools/history/segments.hpp"

namespace flopgate::history {
namespace {

// In units of the noise.
/// Where a line meets another piece, a gap under this is only the error of the fits.
constexpr double kKink = 2.5;
/// Under 1 in 300 points of a flat series is this far out.
constexpr double kJump = 10;

/// From the differences between neighbours, which a step or a slow creep hardly touches. The upper
/// quantile sees a case that flips between two speeds, where the median difference is small.
double noise_of(std::span<const double> logs) {
  std::vector<double> gaps;
  for (std::size_t i = 1; i < logs.size(); ++i) gaps.push_back(std::abs(logs[i] - logs[i - 1]));
  if (gaps.empty()) return 0;
  std::ranges::sort(gaps);
  const std::size_t last = gaps.size() - 1;
  return std::max(gaps[last / 2] / 1.2, gaps[last * 4 / 5] / 2.5);
}

/// Places the step between two pieces by the likelihood of each place near their boundary.
Change locate(std::span<const double> values, const Segment& left, const Segment& right) {
  constexpr std::size_t kReach = 40;
  const std::size_t first = std::max(left.begin + 1, left.end - std::min(left.end, kReach));
  const std::size_t last = std::min(right.end - 1, right.begin + kReach);
  std::vector<double> weights{0};
  for (std::size_t i = first; i < last; ++i) {
    const auto x = static_cast<double>(i);
    weights.push_back(weights.back() + misfit(values[i] - right.at(x)) -
                      misfit(values[i] - left.at(x)));
  }
  const double peak = std::ranges::max(weights);
  double total = 0;
  for (double& weight : weights) total += weight = std::exp(weight - peak);

  const auto weight = [&](std::size_t i) { return i < weights.size() ? weights[i] : 0; };
  // Being one run off is a small error, so a place's neighbours speak for it too.
  const auto merit = [&](std::size_t i) {
    return weight(i - 1) + 1.05 * weight(i) + weight(i + 1);
  };
  std::size_t best = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) best = merit(i) > merit(best) ? i : best;
  std::size_t low = best;
  std::size_t high = best;
  for (double held = weights[best]; held < 0.95 * total;) {
    const bool down = high + 1 == weights.size() || weight(low - 1) > weight(high + 1);
    held += weights[down && low > 0 ? --low : ++high];
  }
  return {Change::step, first + best, first + low - 1, first + high, left.last(), right.start};
}

/// Sums slopes and small steps for as long as they go one way.
class Creep {
 public:
  Creep(std::vector<Change>& changes, double least) : changes_(changes), least_(least) {}

  void move(std::size_t from, std::size_t to, double before, double after) {
    if (before == after) return;
    const double so_far = open_.after - open_.before;
    // A small move back is the error of the fits, not a turn.
    if (so_far * (after - before) < 0 &&
        std::abs(after - before) > std::min(kKink, std::abs(so_far))) {
      close();
    }
    if (open_.after == open_.before)
      open_ = {.kind = Change::creep, .from = from, .before = before};
    open_.at = open_.to = to;
    open_.after = after;
  }

  void close() {
    if (std::abs(open_.after - open_.before) > least_) changes_.push_back(open_);
    open_ = {};
  }

 private:
  std::vector<Change>& changes_;
  double least_;
  Change open_;
};

void add_jump(std::span<const double> values, const Segment& last, double least,
              std::vector<Change>& changes) {
  const auto offset = [&](std::size_t i) { return values[i] - last.at(static_cast<double>(i)); };
  const double sign = offset(values.size() - 1) > 0 ? 1 : -1;
  std::size_t at = values.size();
  while (at > last.begin + 3 && sign * offset(at - 1) > std::max(kJump, least)) --at;
  if (at == values.size()) return;
  changes.push_back({Change::jump, at, at - 1, at, last.last(), values.back()});
}

}  // namespace

Trend find_trend(std::span<const double> values, double threshold) {
  std::vector<double> scaled;
  for (const double value : values) scaled.push_back(std::log(value));
  Trend trend{.noise = noise_of(scaled)};
  // Detail far below the threshold is of no interest, and a quantised series has no noise at all.
  const double unit = std::max({trend.noise, std::log1p(threshold) / 12, 1e-4});
  const double least = std::log1p(threshold) / unit;
  for (double& value : scaled) value /= unit;

  const std::vector<Segment> segments = fit_segments(scaled);
  Creep creep(trend.changes, least);
  const Segment* left = nullptr;
  for (const Segment& right : segments) {
    if (left != nullptr) {
      const bool flat = left->slope == 0 && right.slope == 0;
      if (std::abs(right.start - left->last()) > std::max(least, flat ? 0 : kKink)) {
        creep.close();
        trend.changes.push_back(locate(scaled, *left, right));
      } else {
        creep.move(left->end - 1, right.begin, left->last(), right.start);
      }
    }
    creep.move(right.begin, right.end - 1, right.start, right.last());
    trend.fit.emplace_back(right.begin, std::exp(right.start * unit));
    trend.fit.emplace_back(right.end - 1, std::exp(right.last() * unit));
    left = &right;
  }
  creep.close();
  add_jump(scaled, segments.back(), least, trend.changes);
  for (Change& change : trend.changes) {
    change.before = std::exp(change.before * unit);
    change.after = std::exp(change.after * unit);
  }
  return trend;
}

Trend exact_trend(std::span<const double> values) {
  Trend trend{.fit = {{0, values.front()}}};
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (values[i] == values[i - 1]) continue;
    trend.changes.push_back({Change::step, i, i - 1, i, values[i - 1], values[i]});
    trend.fit.emplace_back(i - 1, values[i - 1]);
    trend.fit.emplace_back(i, values[i]);
  }
  trend.fit.emplace_back(values.size() - 1, values.back());
  return trend;
}

}  // namespace flopgate::history
