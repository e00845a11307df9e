#pragma once
// Splits a suite among machines.

#include <set>
#include <string>
#include <vector>

#include "tools/results/run.hpp"

namespace flopgate::run {

struct Shard {
  /// From 1.
  int index = 1;
  int count = 1;

  /// "I/N"; throws InputError for anything else.
  static Shard parse(const std::string& text);
  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool is_whole() const { return count == 1; }
};

/// The keys (judge::case_key) of this shard's share of `names`. The split depends on nothing but
/// the set of names and the peers that `context` declares: a case and its peers form one group,
/// and each group goes to the shard that holds the fewest cases so far.
std::set<std::string> shard_keys(const std::vector<std::string>& names,
                                 const results::Context& context, Shard shard);

}  // namespace flopgate::run
