#pragma once
// `flopgate compare`: from the runs of two sides to a verdict.

#include <optional>
#include <string>
#include <vector>

#include "tools/judge/policy.hpp"
#include "tools/judge/verdict.hpp"
#include "tools/results/run.hpp"

namespace flopgate::compare {

/// A file's one run, or a folder's runs and shards.
struct Side {
  std::string source;
  std::vector<results::Run> runs;
};

/// Sets the base's cases that match one expression against the new side's that match another.
struct Families {
  judge::Pattern base;
  judge::Pattern next;
};

struct Options {
  judge::Policy policy;
  judge::Pattern filter{""};
  std::optional<Families> families;
  bool allow_different_machine = false;
  /// Set by `check`, whose base is a stored baseline that every case must live up to.
  bool checks_baseline = false;
};

struct Comparison {
  judge::Verdict verdict;
  /// The new side as one run, as it was judged.
  results::Run next;
};

Comparison compare(Side base, Side next, const Options& options);

}  // namespace flopgate::compare
