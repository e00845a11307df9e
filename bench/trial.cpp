#include "bench/trial.hpp"

#include <algorithm>

namespace flopgate::bench {

std::size_t Trial::fastest(const std::vector<Candidate>& options) {
  std::vector<std::pair<double, std::size_t>> ranking;
  std::string refusal = "the library offers no algorithm";
  Job job = job_;
  job.planted = 0;
  for (std::size_t i = 0; i < options.size(); ++i) {
    job.launch = options[i].launch;
    try {
      ranking.emplace_back(testbed_.timer.estimate(job), i);
    } catch (const Refused& reason) {
      refusal = reason.what();
    }
  }
  if (ranking.empty()) throw Refused(refusal);
  // Rivals get a second look, in case one was unlucky: a neighbour's burst can halve a speed.
  std::ranges::sort(ranking);
  const double close = 2 * ranking[0].first;
  for (std::size_t i = 0; ranking.size() > 1 && i < std::min<std::size_t>(3, ranking.size()); ++i) {
    if (ranking[std::max<std::size_t>(i, 1)].first > close) break;
    job.launch = options[ranking[i].second].launch;
    ranking[i].first = std::min(ranking[i].first, testbed_.timer.estimate(job));
  }
  return std::ranges::min(ranking).second;
}

void Trial::stage() {
  testbed_.staged = nullptr;
  job_.copies = job_.cache == Cache::cold ? testbed_.timer.cold_copies(job_.work) : 1;
  if (!chosen_) {
    std::size_t best = 0;
    if (tunes()) {
      const Operands operands = place(job_.copies);
      operands.replicate(memory());
      best = fastest(candidates(operands));
    }
    verify_exactly(best);
    chosen_ = best;
  }

  const Operands operands = place(job_.copies);
  const Candidate candidate = candidates(operands).at(*chosen_);
  job_.launch = candidate.launch;
  choice_ = candidate.choice;
  if (!error_) {
    memory().run(job_.launch);
    error_ = check_output();
  }
  operands.replicate(memory());
  testbed_.timer.load(job_);
  // From here on, only a timed launch can put a right answer in the output.
  reset_output();
  testbed_.staged = this;
}

void Trial::measure(benchmark::State& state) {
  const bool first = !error_;
  if (testbed_.staged != this) stage();
  testbed_.timer.time(state);
  if (first && !idempotent()) {
    reset_output();
    memory().run(job_.launch);
  }
  if (first || idempotent()) check_output();

  const auto iterations = static_cast<double>(state.iterations());
  state.counters["FLOP/s"] = {job_.work.flops * iterations, benchmark::Counter::kIsRate};
  state.counters["bytes_per_second"] = {job_.work.bytes * iterations, benchmark::Counter::kIsRate};
  state.counters["error"] = *error_;
  state.SetLabel(choice_);
}

}  // namespace flopgate::bench
