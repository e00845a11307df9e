#pragma once
// A stored run cut down to one value for each case, so that thousands fit in memory.

#include <memory>
#include <string>
#include <vector>

#include "tools/judge/policy.hpp"
#include "tools/results/run.hpp"

namespace flopgate::history {

struct Point {
  /// The same for the same case and metric in every run.
  std::string key;
  std::string name;
  judge::Settings settings;
  bool exact = false;
  double value = 0;
  /// The value over its control's time; 0 without one.
  double over_control = 0;
  std::shared_ptr<const results::Context> context;
};

struct Digest {
  std::vector<Point> points;
  /// The names of the cases that were wrong or crashed.
  std::vector<std::string> failures;
};

Digest digest(results::Run run, const judge::Policy& policy, const judge::Pattern& filter);

}  // namespace flopgate::history
