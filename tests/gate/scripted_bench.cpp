// A Google Benchmark program whose times are dictated, so that no test depends on the machine.
// Each line of --script=FILE is a case: its name, its time in milliseconds, and any of
//   crash, hang, wrong, skip     what it does in place of running
//   hot                          throttled and twice as slow in the first two processes
//   heap                         adds to FILE.heap where in its page a new buffer lies
//   NAME=VALUE                   a counter
// A line "context KEY VALUE" adds to the context. Each process adds a line to FILE.log.

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

namespace {

struct Line {
  std::string name;
  double milliseconds = 0;
  std::vector<std::string> words;
};

void perform(benchmark::State& state, const Line& line, const std::string& script, bool early) {
  double seconds = line.milliseconds / 1000;
  for (const std::string& word : line.words) {
    if (word == "crash") std::raise(SIGKILL);
    if (word == "hang") {
      const pid_t helper = fork();
      if (helper > 0) std::ofstream(script + ".pids") << getpid() << ' ' << helper << '\n';
      while (true) pause();
    }
    if (word == "heap") {
      const std::vector<char> buffer(50000);
      std::ofstream(script + ".heap", std::ios::app)
          << reinterpret_cast<std::uintptr_t>(buffer.data()) % 4096 << '\n';
    }
    if (word == "wrong") state.SkipWithError("wrong result");
    if (word == "skip") state.SkipWithError("skipped: no such unit");
    if (word == "hot" && early) {
      state.counters["throttled"] = 1;
      seconds *= 2;
    }
    if (const auto equals = word.find('='); equals != std::string::npos) {
      state.counters[word.substr(0, equals)] = std::stod(word.substr(equals + 1));
    }
  }
  while (state.KeepRunning()) state.SetIterationTime(seconds);
}

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  std::string script = "cases";
  std::string planted;
  double extra = 0;
  for (const std::string& argument : std::vector<std::string>(argv + 1, argv + argc)) {
    const std::string value = argument.substr(argument.find('=') + 1);
    if (argument.starts_with("--script=")) script = value;
    if (!argument.starts_with("--plant=")) continue;
    planted = value.substr(1, value.rfind("$:") - 1);
    extra = std::stod(value.substr(value.rfind(':') + 1)) / 100;
  }
  std::ofstream(script + ".log", std::ios::app) << '\n';
  const bool early = std::ifstream(script + ".log", std::ios::ate).tellg() <= 2;

  std::ifstream file(script);
  for (std::string text; std::getline(file, text);) {
    std::istringstream fields(text);
    Line line;
    fields >> line.name;
    if (line.name != "context") fields >> line.milliseconds;
    line.words.assign(std::istream_iterator<std::string>(fields), {});
    if (line.name == "context") {
      benchmark::AddCustomContext(line.words.at(0), line.words.at(1));
      continue;
    }
    if (line.name == planted) line.milliseconds *= 1 + extra;
    benchmark::RegisterBenchmark(line.name.c_str(), [=](benchmark::State& state) {
      perform(state, line, script, early);
    })->UseManualTime();
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
} catch (const std::exception&) {
  return 2;
}
