#pragma once
// Spends a time budget on the cases that still need processes.

#include <functional>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "common/shard.hpp"
#include "tools/judge/verdict.hpp"
#include "tools/run/sampler.hpp"

namespace flopgate::run {

/// What to measure, and for how long.
struct Plan {
  std::string filter;
  Shard shard;
  /// Seconds. By default it grows with the number of cases and with what they cost.
  std::optional<double> budget;
  bool shows_progress = false;
};

/// How many more processes each case needs, by key.
using Wishes = std::map<std::string, std::size_t>;

/// Notes that `measured` should reach `processes` in all.
void wish(Wishes& wishes, const results::Case& measured, std::size_t processes);

/// What the stopping rule asks for; `verdict` has the cases of `next` first, as the judge gives it.
Wishes wishes_of(const judge::Verdict& verdict, const results::Run& next, std::size_t fewest,
                 std::size_t most);

class Campaign {
 public:
  /// With two sides, every batch runs on both, back to back in random order.
  Campaign(std::vector<Sampler*> sides, Plan plan);
  Campaign(const Campaign&) = delete;
  Campaign& operator=(const Campaign&) = delete;
  ~Campaign();

  /// Given the programs' context and selected names, the names that ought to exist besides.
  using Expectation = std::function<std::vector<std::string>(const results::Context&,
                                                             const std::vector<std::string>&)>;

  /// Measures every selected case once, whatever the budget. Shards are cut from the expected names
  /// too, so that exactly one of them misses a case that is gone.
  void open(const Expectation& expected = {});
  /// Whether this is a shard of a suite that has cases to compare, if perhaps in other shards.
  [[nodiscard]] bool is_part_of_more() const { return part_of_more_; }
  /// Whether the filter and the shard select this name.
  [[nodiscard]] bool selects(const std::string& name) const;
  /// Asks for wishes and grants them, until none is left or the budget is spent.
  void pursue(const std::function<Wishes()>& wishes);
  /// Waits, so that the next processes meet the machine in another mood. False, at once, if the
  /// budget does not allow it.
  bool rest(double seconds) const;

 private:
  bool run_round(std::vector<std::string> keys);
  void measure(const std::vector<std::string>& keys);
  void show(const std::string& text) const;

  std::vector<Sampler*> sides_;
  Plan plan_;
  judge::Pattern filter_;
  std::set<std::string> shard_;
  std::set<std::string> device_timed_;
  std::mt19937_64 random_{std::random_device()()};
  bool part_of_more_ = false;
  double start_;
  double budget_ = 0;
  mutable double shown_ = 0;
};

}  // namespace flopgate::run
