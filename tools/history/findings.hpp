#pragma once
// A history's changes as every format lists them.

#include <string>
#include <vector>

#include "tools/history/history.hpp"

namespace flopgate::history {

struct Finding {
  const Series* series = nullptr;
  Change change;
  /// Places in `History::runs`, as `change` has them in the series.
  std::size_t at = 0;
  std::size_t from = 0;
  std::size_t to = 0;

  [[nodiscard]] const char* kind() const;
  [[nodiscard]] const char* verdict() const {
    return series->is_worse(change) ? "slower" : "faster";
  }
};

/// In order of time.
std::vector<Finding> findings_of(const Series& series);

/// Slowdowns before speed-ups, and the largest first.
std::vector<Finding> findings_of(const History& history);

/// The commits to look at, as git log takes them: "3f2a9c1..8b04de7".
std::string range_of(const History& history, const Finding& finding);

/// Such as "2 cases got slower, 1 faster, 17 are steady".
std::string headline(const History& history);

/// Such as "60 runs in order of commit, threshold 5%".
std::string method(const History& history);

const char* name_of(Order order);

/// Whether a gated case has a step or creep for the worse in the last `runs` runs.
bool slower_within(const History& history, std::size_t runs);

}  // namespace flopgate::history
