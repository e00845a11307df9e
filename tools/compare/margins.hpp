#pragma once
// How far noise may move a case's ratio. All values are logarithms.

#include <cmath>
#include <cstddef>
#include <optional>

#include "tools/compare/evidence.hpp"
#include "tools/compare/unpaired.hpp"

namespace flopgate::compare {

struct Pair {
  Level base;
  Level next;
  bool on_device = false;
  bool on_cpu_clock = false;

  [[nodiscard]] double change() const { return next.centre - base.centre; }
  [[nodiscard]] std::optional<double> spread() const {
    if (base.spread && next.spread) return std::hypot(*base.spread, *next.spread) / std::sqrt(2);
    return base.spread ? base.spread : next.spread;
  }
};

/// Distances from the change to its bounds.
struct Margins {
  /// To prove a change, at the suite's false alarm rate.
  double proof = 0;
  /// To rule one out, at 95%.
  double usual = 0;
};

struct Surroundings {
  Suite suite;
  /// The spread between repetitions of the median case, and of one of the least steady.
  double typical_spread = 0;
  double high_spread = 0;
  /// How far the median case's slowest repetition in the base lies above its centre.
  double typical_sag = 0;
  double gross = 0;
  double alpha = 0;
  Sides sides = Sides::versions;
};

/// The change beyond which a process of an idle machine hardly ever strays, in a suite of this
/// size.
double gross_change(std::size_t cases);

/// From the repetitions and the other cases.
Margins single_process_margins(const Pair& pair, const Surroundings& around);

/// From the case's own spread between processes, leaning on `single` while they are few.
Margins many_process_margins(const Pair& pair, const Margins& single, const Surroundings& around);

}  // namespace flopgate::compare
