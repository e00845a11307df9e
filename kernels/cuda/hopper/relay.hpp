#pragma once
// Stream-K for the last wave: where it has fewer units than there are clusters, each unit's k is
// cut into legs for several of them. The one with the last leg adds the others' sums to its own.
//
// Clusters that run the same leg keep in step along k, and so share their inputs in L2. Most run
// one long leg. Those that are left over are helpers, and each runs the short first legs of several
// units. A cluster waits only for those before it in the grid, which start no later.

#include <algorithm>
#include <limits>

#include "kernels/arithmetic.hpp"
#include "kernels/cuda/tile_order.hpp"

namespace flopgate::cuda::hopper {

class Relay {
 public:
  struct Leg {
    /// Counted from the last wave's first.
    int unit;
    int index;
    Range steps;
  };

  /// Leaves every unit whole.
  constexpr Relay() = default;
  constexpr Relay(int units, int clusters, int steps) {
    const int rest = units % clusters;
    if (rest == 0) return;
    const int long_legs = std::clamp(std::min(clusters / rest, steps / kHandover), 1, kMostLegs);
    const int spare = std::min(clusters - long_legs * rest, rest);
    if (spare > 0) {
      const int each = ceil_div(rest, spare);
      const int length = (steps - long_legs * each * kHandover) / (long_legs * each + 1);
      if (length >= kHandover) {
        helpers_ = ceil_div(rest, each);
        short_steps_ = length;
      }
    }
    legs_ = long_legs + (helpers_ > 0 ? 1 : 0);
    if (legs_ == 1) return;
    whole_ = units - rest;
    rest_ = Divisor(rest);
    runners_ = helpers_ + long_legs * rest;
    long_steps_ = {steps - short_steps_, long_legs};
  }

  /// Of each relayed unit; 1 if there is none.
  constexpr int legs() const { return legs_; }
  /// The units before the relayed ones, and the number of those.
  constexpr int whole() const { return whole_; }
  constexpr int relayed() const { return rest_.value(); }
  /// The clusters that take part: the first of the grid.
  constexpr int runners() const { return runners_; }
  /// The legs of the busiest helper; 0 if there is none.
  constexpr int helped() const { return helpers_ > 0 ? ceil_div(relayed(), helpers_) : 0; }

  constexpr Leg first(int cluster) const {
    if (cluster < helpers_) return {cluster, 0, {0, short_steps_}};
    const int leg = rest_.quotient(cluster - helpers_);
    const Range steps = long_steps_.at(leg);
    return {cluster - helpers_ - leg * relayed(),
            leg + (helpers_ > 0 ? 1 : 0),
            {short_steps_ + steps.begin, short_steps_ + steps.end}};
  }

  /// The next unit of which a cluster runs the same leg, or -1.
  constexpr int after(int cluster, int unit) const {
    return cluster < helpers_ && unit + helpers_ < relayed() ? unit + helpers_ : -1;
  }

 private:
  /// Handing sums over takes about as long as this many steps.
  static constexpr int kHandover = 3;
  /// The last leg adds the others one after another.
  static constexpr int kMostLegs = 6;

  int whole_ = std::numeric_limits<int>::max();
  Divisor rest_;
  int legs_ = 1;
  int runners_ = 0;
  int helpers_ = 0;
  int short_steps_ = 0;
  Shares long_steps_;
};

}  // namespace flopgate::cuda::hopper
