#include "tools/gate/calibrate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <random>
#include <thread>

#include "common/names.hpp"
#include "tools/judge/counts.hpp"
#include "tools/judge/judge.hpp"
#include "tools/report/words.hpp"
#include "tools/results/error.hpp"
#include "tools/run/clock.hpp"
#include "tools/run/process.hpp"

namespace flopgate::gate {
namespace {

using judge::CaseVerdict;
using judge::Outcome;

// Like a compiler's: branchy work over more memory than a core's caches hold, in fits and starts.
void burst(const std::stop_token& stop, unsigned seed) {
  std::minstd_rand random(seed);
  std::uniform_real_distribution<double> spell(0.02, 0.5);
  std::vector<std::uint32_t> heap(1 << 22);
  for (bool busy = true; !stop.stop_requested(); busy = !busy) {
    for (const double end = run::now() + spell(random);
         run::now() < end && !stop.stop_requested();) {
      if (!busy) std::this_thread::sleep_for(std::chrono::milliseconds(5));
      for (int i = 0; busy && i < 20000; ++i) heap[random() % heap.size()] += random();
      if (busy) std::sort(heap.begin(), heap.begin() + 4096);
    }
  }
}

std::vector<std::jthread> start_load() {
  const run::Uninterrupted so_that_signals_reach_the_main_thread;
  std::vector<std::jthread> threads(std::max(1U, std::thread::hardware_concurrency()));
  for (std::jthread& thread : threads) thread = std::jthread(burst, std::random_device()());
  return threads;
}

// A program knows its cases without the suffixes that the library adds.
std::string plant_argument(std::string name, double slowdown) {
  for (const std::string_view suffix : {kManualTime, kRealTime}) {
    if (name.ends_with(suffix)) name.resize(name.size() - suffix.size());
  }
  return fmt::format("--plant=^{}$:{:g}", judge::escape_pattern(name), 100 * slowdown);
}

std::vector<std::string> targets_in(const Result& result) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < result.next.cases.size(); ++i) {
    const results::Case& c = result.next.cases[i];
    if (result.verdict.cases[i].gated && result.verdict.cases[i].ratio && !judge::has_counts(c)) {
      names.push_back(c.name);
    }
  }
  if (names.empty())
    throw results::CannotJudge("no gated case was timed. " + result.verdict.reason);
  std::ranges::shuffle(names, std::minstd_rand(std::random_device()()));
  return names;
}

std::string brief(const CaseVerdict& c) {
  if (!c.low) return c.name;
  return fmt::format("{} {} ({} to {}, n={})", c.name, report::format_change(*c.ratio),
                     report::format_change(*c.low), report::format_change(*c.high),
                     c.new_samples.size());
}

struct Tally {
  int runs = 0;
  int caught = 0;
  int false_alarms = 0;
  int unjudged = 0;
  int cases = 0;
  int inconclusive = 0;
  double seconds = 0;

  /// Counts a run, and says what happened in it.
  std::string add(const judge::Verdict& verdict, const std::string& target, double taken) {
    std::string planted;
    std::vector<std::string> blamed;
    int doubtful = 0;
    for (const CaseVerdict& c : verdict.cases) {
      if (c.name == target) {
        const bool found = c.outcome == Outcome::slower && c.fails_gate;
        caught += found ? 1 : 0;
        planted = fmt::format("; {} {}", found ? "caught" : "MISSED", brief(c));
      } else if (c.fails_gate) {
        blamed.push_back(fmt::format("; BLAMED {}", brief(c)));
      }
      cases += c.gated && c.ratio && !c.metric.starts_with("count:") ? 1 : 0;
      doubtful += c.gated && c.outcome == Outcome::inconclusive ? 1 : 0;
    }
    ++runs;
    false_alarms += blamed.empty() ? 0 : 1;
    unjudged += verdict.overall == judge::Overall::cannot_judge ? 1 : 0;
    inconclusive += doubtful;
    seconds += taken;
    return fmt::format("exit {} in {:.1f} s, {} inconclusive{}{}", judge::exit_code(verdict), taken,
                       doubtful, planted, fmt::join(blamed, ""));
  }

  [[nodiscard]] std::string totals() const {
    return fmt::format(
        "{} blamed an unchanged case, {} could not judge; {:.1f}% of cases "
        "inconclusive; {:.2f} s a case",
        false_alarms, unjudged, 100.0 * inconclusive / std::max(cases, 1),
        seconds / std::max(cases, 1));
  }
};

}  // namespace

void calibrate(const Trial& trial, const Calibration& calibration,
               const std::function<void(const std::string&)>& print) {
  Tally same;
  Tally planted;
  std::vector<std::string> targets;
  if (calibration.same_runs == 0) targets = targets_in(trial({}));
  while (same.runs < calibration.same_runs || planted.runs < calibration.planted_runs) {
    // The two kinds take turns in proportion, so a calibration cut short has measured both.
    const bool plants = planted.runs < calibration.planted_runs && !targets.empty() &&
                        std::int64_t{planted.runs} * calibration.same_runs <=
                            std::int64_t{same.runs} * calibration.planted_runs;
    Tally& tally = plants ? planted : same;
    const bool loaded =
        calibration.load == Load::all || (calibration.load == Load::half && tally.runs % 2 == 1);
    const auto load = loaded ? start_load() : std::vector<std::jthread>();
    const std::string target = plants ? targets[planted.runs % targets.size()] : "";

    const double start = run::now();
    const Result result = trial(plants ? std::vector{plant_argument(target, calibration.slowdown)}
                                       : std::vector<std::string>());
    const std::string outcome = tally.add(result.verdict, target, run::now() - start);
    print(fmt::format("{} {}{}: {}", plants ? "planted" : "same", tally.runs,
                      loaded ? " (loaded)" : "", outcome));
    if (targets.empty()) targets = targets_in(result);
  }
  if (same.runs > 0) print(fmt::format("Same code, {} runs: {}", same.runs, same.totals()));
  if (planted.runs > 0) {
    print(fmt::format("One case {} slower, {} runs: {} caught, {}",
                      report::format_percent(calibration.slowdown), planted.runs, planted.caught,
                      planted.totals()));
  }
}

}  // namespace flopgate::gate
