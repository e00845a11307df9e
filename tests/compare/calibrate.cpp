// Counts how often `compare` is wrong on a folder of same-code runs, taken one after another.
//
//   flopgate-compare-calibrate SAME_DIR [SLOWED_DIR...]
//
// Slowdowns are planted by scaling times. A SLOWED_DIR holds runs that really are slower, each
// named as the run of SAME_DIR that came just before it.

#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <functional>

#include "tools/compare/compare.hpp"
#include "tools/judge/judge.hpp"
#include "tools/results/folder.hpp"
#include "tools/results/read.hpp"

namespace {

using namespace flopgate;
using results::Run;

class Tally {
 public:
  explicit Tally(std::string title) : title_(std::move(title)) {}

  void add(std::vector<Run> base, const Run& next) {
    ++exits_.at(
        judge::exit_code(compare::compare({"base", std::move(base)}, {"new", {next}}, {}).verdict));
  }
  void print() const {
    fmt::print("{:<48} {:>5} {:>5} {:>13}\n", title_, exits_[0], exits_[1], exits_[3]);
  }

 private:
  std::string title_;
  std::array<int, 4> exits_{};
};

/// Scales one case, or all if `which` is past the last.
Run slowed(Run run, std::size_t which, double factor) {
  for (std::size_t i = 0; i < run.cases.size(); ++i) {
    if (i != which && which < run.cases.size()) continue;
    for (results::Sample& sample : run.cases[i].samples) sample.seconds *= factor;
  }
  return run;
}

void try_series(const std::vector<Run>& runs, std::size_t earlier, std::string_view label) {
  Tally same(fmt::format("{}, same code", label));
  Tally little(fmt::format("{}, one case 15% slower", label));
  Tally one(fmt::format("{}, one case twice as slow", label));
  Tally all(fmt::format("{}, all twice as slow", label));
  for (std::size_t i = earlier; i < runs.size(); ++i) {
    const std::vector<Run> base(&runs[i - earlier], &runs[i]);
    const std::size_t cases = runs[i].cases.size();
    same.add(base, runs[i]);
    little.add(base, slowed(runs[i], i % cases, 1.15));
    one.add(base, slowed(runs[i], i % cases, 2));
    all.add(base, slowed(runs[i], cases, 2));
  }
  for (const Tally& tally : {same, little, one, all}) tally.print();
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw std::invalid_argument("give a folder of same-code runs");
  std::vector<Run> runs = results::read_runs(argv[1]);
  fmt::print("{:<48} {:>5} {:>5} {:>13}\n", "", "pass", "fail", "cannot judge");
  try_series(runs, 1, "two files");
  try_series(runs, 3, "3 earlier runs");
  try_series(runs, 10, "10 earlier runs");
  for (Run& run : runs) {
    for (results::Case& c : run.cases) {
      if (!c.samples.empty()) c.samples = {c.samples.back()};
    }
  }
  try_series(runs, 1, "one repetition");
  for (int i = 2; i < argc; ++i) {
    Tally real(argv[i]);
    for (const Run& run : results::read_runs(argv[i])) {
      real.add({results::read_run(argv[1] / std::filesystem::path(run.source).filename())}, run);
    }
    real.print();
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
