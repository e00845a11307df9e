#pragma once
// Seeded noise of the kinds that real machines make.

#include <cmath>
#include <cstddef>
#include <numbers>
#include <random>

namespace flopgate::judge {

// The standard's distributions differ between libraries; these give the same numbers on all.
class Noise {
 public:
  double uniform() { return (static_cast<double>(random_()) + 0.5) / 0x1p32; }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }
  /// Student's t with two degrees of freedom, whose variance is infinite.
  double heavy() {
    const double p = uniform();
    return (2 * p - 1) / std::sqrt(2 * p * (1 - p));
  }
  /// The log speed of a machine that wanders by tens of percent.
  double drift() { return drift_ = 0.995 * drift_ + 0.01 * normal(); }

  /// What a host adds to one process of case `i`: heavy tails, a slow mode in every fourth case,
  /// and now and then a burst that doubles the time.
  double host(std::size_t i) {
    const double tail = 0.004 * static_cast<double>(1 + i % 5) * std::abs(heavy());
    const double mode = i % 4 == 0 && uniform() < 0.4 ? 0.15 : 0;
    return tail + mode + (uniform() < 0.08 ? 0.7 * uniform() : 0);
  }
  double device(std::size_t i) { return 0.0005 * static_cast<double>(1 + i % 4) * normal(); }

 private:
  std::mt19937 random_{2027};
  double drift_ = 0;
};

}  // namespace flopgate::judge
