#include "tools/run/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "tools/judge/pattern.hpp"
#include "tools/results/error.hpp"
#include "tools/results/read.hpp"
#include "tools/run/process.hpp"

namespace flopgate::run {
namespace {

// Of two flags the later wins: the user's may replace the defaults, but not what flopgate relies
// on.
Invocation invocation_of(const Program& program, const std::string& filter,
                         const std::vector<std::string>& defaults,
                         const std::vector<std::string>& required) {
  std::vector<std::string> arguments = {program.path.string()};
  for (const auto* part : {&defaults, &program.arguments, &required}) {
    arguments.insert(arguments.end(), part->begin(), part->end());
  }
  arguments.push_back("--benchmark_filter=" + (filter.empty() ? "." : filter));
  return {.arguments = arguments, .folder = program.folder, .patience = program.sampling.timeout};
}

constexpr const char* kPaddingKey = "flopgate_padding";

// A program's heap has the same layout in every process, as the kernel moves it only by whole
// pages. So one more string at start-up can misalign an untouched case's buffers and slow it by
// 10%, every time. The library keeps this padding on the heap, which turns that bias into noise.
std::string heap_padding() {
  constexpr std::size_t kPage = 4096;
  return fmt::format("--benchmark_context={}={}", kPaddingKey,
                     std::string(1 + std::random_device()() % kPage, 'x'));
}

bool is_whole(const std::string& json) {
  const auto last = json.find_last_not_of(" \r\n");
  if (last == std::string::npos || last == 0 || json[last] != '}') return false;
  // A row ends in a number or a string; only the whole document ends in a list or an object.
  const char before = json[json.find_last_not_of(" \r\n", last - 1)];
  return before == ']' || before == '}';
}

/// The library describes the machine and warns of the bare min_time, which explains no crash.
void drop_chatter(std::string& log) {
  for (const char* mark : {"\nLoad Average:", kPaddingKey, "\n***WARNING***"}) {
    if (const auto at = log.rfind(mark); at != std::string::npos)
      log.erase(0, log.find('\n', at + 1));
  }
  constexpr std::string_view kWarningEnd = "for 30-seconds.";
  if (const auto at = log.rfind(kWarningEnd); at != std::string::npos)
    log.erase(0, at + kWarningEnd.size());
}

bool matched_nothing(const Exit& exit) {
  return exit.log.find("Failed to match any benchmarks") != std::string::npos;
}

std::vector<std::string> listing(const Program& program, const std::string& filter) {
  const Exit exit = execute(invocation_of(program, filter, {}, {"--benchmark_list_tests=true"}));
  if (!exit.ok() && !matched_nothing(exit)) {
    throw results::InputError(
        fmt::format("{} cannot list its cases: it {}", program.label, exit.describe()));
  }
  return lines_of(exit.out);
}

}  // namespace

Batch run_batch(const Program& program, const std::string& filter) {
  // A bare number is the one form of min_time that every version of the library accepts.
  Invocation invocation = invocation_of(
      program, filter,
      {fmt::format("--benchmark_min_time={:.6f}", program.sampling.min_time),
       fmt::format("--benchmark_repetitions={}", program.sampling.repetitions), heap_padding()},
      {"--benchmark_report_aggregates_only=false", "--benchmark_enable_random_interleaving=false",
       "--benchmark_out_format=json", fmt::format("--benchmark_out={}", kSideChannel)});
  Exit exit = execute(invocation);
  Batch batch{.began = exit.side.find("\"benchmarks\"") != std::string::npos,
              .finished = is_whole(exit.side),
              .startup_seconds = exit.seconds - exit.active_seconds,
              .active_seconds = exit.active_seconds,
              .cpu = exit.cpu};
  if (batch.began) {
    // The library flushes after each case, so a dead process leaves only the brackets open.
    batch.run = results::parse_run(exit.side + (batch.finished ? "" : "]}"), program.label);
    batch.run.context.erase(kPaddingKey);
    if (!exit.ok()) drop_chatter(exit.log);
  } else if (matched_nothing(exit)) {
    batch.finished = true;
    return batch;
  } else if (exit.ok()) {
    throw results::InputError(fmt::format(
        "{} wrote no results: is it a Google Benchmark program (1.7 or newer), and does it take "
        "these arguments? It {}",
        program.label, exit.describe()));
  } else if (exit.signal == 0) {
    throw results::InputError(fmt::format("{} {}", program.label, exit.describe()));
  }
  if (!exit.ok() || !batch.finished) batch.accident = exit.describe();
  return batch;
}

std::vector<std::string> list_cases(const Program& program, const std::string& filter) {
  auto names = listing(program, filter);
  // What a program prints when nothing matches is a banner of its own, not a case.
  for (const std::string& banner : listing(program, "^$")) std::erase(names, banner);
  return names;
}

std::string filter_for(std::span<const std::string> names) {
  std::vector<std::string> escaped(names.size());
  std::ranges::transform(names, escaped.begin(), judge::escape_pattern);
  return fmt::format("^({})$", fmt::join(escaped, "|"));
}

}  // namespace flopgate::run
