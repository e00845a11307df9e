#pragma once
// One side of a measurement: a program, and one sample of each case from every process that ran it.

#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "tools/judge/policy.hpp"
#include "tools/run/program.hpp"

namespace flopgate::run {

class Sampler {
 public:
  /// With `controlled`, a host case that brings no control gets flopgate's own.
  Sampler(Program program, judge::Policy policy, bool controlled);

  /// Runs every case that matches. When one kills its process it is marked failed, and the rest go
  /// on in a fresh one.
  void measure_matching(const std::string& filter);
  /// The same for the cases with these keys (judge::case_key), of those that this side has.
  void measure(std::span<const std::string> keys);
  /// Learns the context and the names that match, but takes no sample.
  void survey(const std::string& filter);
  void annotate(const std::string& key, const std::string& value) { run_.context[key] = value; }

  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] const results::Run& run() const { return run_; }
  /// What a process costs before and after its cases, and what a case adds, when last seen.
  [[nodiscard]] double startup_seconds() const { return startup_seconds_; }
  [[nodiscard]] double seconds_of(const std::string& key) const;

 private:
  void measure_names(std::vector<std::string> names);
  std::vector<std::string> survive(const Batch& batch, std::vector<std::string> names);
  void learn(const std::string& name);
  void absorb(Batch& batch);
  void adopt_context(const results::Context& context);
  results::Case& entry_for(const results::Case& reported);
  void fail(const std::string& name, const std::string& message);

  Program program_;
  judge::Policy policy_;
  bool controlled_;
  results::Run run_;
  int processes_ = 0;
  double startup_seconds_ = 0;
  std::map<std::pair<std::string, int>, std::size_t> places_;
  std::unordered_map<std::string, std::vector<std::string>> names_by_key_;
  std::unordered_map<std::string, double> seconds_by_key_;
};

}  // namespace flopgate::run
