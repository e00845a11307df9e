#pragma once
// Measures the gate itself: how often it fails unchanged code, and how often it catches real extra
// work that the program is asked to plant in one case.

#include <functional>
#include <string>

#include "tools/gate/gate.hpp"

namespace flopgate::gate {

enum class Load { none, half, all };

struct Calibration {
  int same_runs = 0;
  int planted_runs = 0;
  /// As a fraction.
  double slowdown = 0;
  /// Which runs meet a bursty load on every processor.
  Load load = Load::none;
};

/// One run of the gate, with these arguments added to its new side.
using Trial = std::function<Result(const std::vector<std::string>& arguments)>;

/// Gives `print` a line for each run as it ends, and then the totals.
void calibrate(const Trial& trial, const Calibration& calibration,
               const std::function<void(const std::string&)>& print);

}  // namespace flopgate::gate
