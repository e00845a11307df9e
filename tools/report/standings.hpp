#pragma once
// One run, pivoted: for each problem, every kernel beside its peers and the machine's limits.

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tools/judge/pattern.hpp"
#include "tools/report/case_name.hpp"
#include "tools/report/limits.hpp"
#include "tools/report/measurement.hpp"
#include "tools/results/run.hpp"

namespace flopgate::report {

struct Kernel {
  std::string name;
  bool is_peer = false;
};

struct Problem {
  std::string layout;
  Shape shape{};
  /// One for each of the family's kernels; empty where that kernel has no case.
  std::vector<std::optional<Measurement>> entries;
  /// The fastest kernel that is not a peer, and the fastest that is.
  std::optional<std::size_t> winner;
  std::optional<std::size_t> peer;
  /// The winner's share of its roofline.
  std::optional<Share> roof;

  /// The best peer's time over this kernel's: above 1 when the kernel is faster.
  [[nodiscard]] std::optional<double> ratio(std::optional<std::size_t> kernel) const;
};

/// The cases that differ only in kernel, layout and shape.
struct Family {
  std::string op;
  std::string backend;
  std::string type;
  std::string settings;
  /// Peers last.
  std::vector<Kernel> kernels;
  std::vector<Problem> problems;
  /// The counter that its speed is shown in; empty when its cases have exact counts, or neither.
  std::string rate;
  bool has_counts = false;

  /// "gemm/cuda f32 cache:warm".
  [[nodiscard]] std::string title() const;
  [[nodiscard]] CaseName name_of(const Problem& problem) const;
};

/// Ratios to the best peer over some problems.
struct Score {
  std::size_t shapes = 0;
  double log_sum = 0;
  double worst = 0;
  /// The worst problem, such as "f32 nnn 128x128x64".
  std::string worst_at;

  void add(const Family& family, const Problem& problem, std::optional<double> ratio);
  [[nodiscard]] double geomean() const;
};

/// The winners' score over one type and layout, or over "all" of them.
struct Summary {
  std::string op;
  std::string backend;
  std::string settings;
  std::string type;
  std::string layout;
  Score score;
};

struct Standings {
  std::string source;
  /// The devices, peers' versions, commit and the like, for the head of a report.
  std::vector<std::pair<std::string, std::string>> facts;
  std::vector<std::string> notes;
  std::vector<Limit> limits;
  std::vector<Family> families;
  std::vector<Summary> summaries;
  /// Every selected case, in the file's order.
  std::vector<Measurement> cases;
  /// Those of `cases` that belong to no family and are no limit: all of another project's.
  std::vector<std::size_t> others;

  [[nodiscard]] std::size_t count(results::Status status) const;
};

/// A selected kernel keeps its peers and the limits, whether or not `filter` matches them.
Standings rank(const results::Run& run, const judge::Pattern& filter = judge::Pattern());

}  // namespace flopgate::report
