#pragma once
// The cases of one run, gathered from every backend before any of them is registered. Building the
// catalog touches no device memory: a case does its work when it is first run.

#include <benchmark/benchmark.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "bench/options.hpp"
#include "bench/suites.hpp"
#include "common/names.hpp"
#include "flopgate/gemm.hpp"

namespace flopgate::bench {

enum class Clock { cpu, real, manual };

struct Case {
  std::string name;
  Clock clock = Clock::cpu;
  /// Throws Refused to skip the case and anything else to fail it; it is then not called again.
  std::function<void(benchmark::State&)> run;
  /// For a case that counts instead of timing: one iteration says it all.
  bool once = false;
};

struct Catalog {
  Options options;
  Suite suite;
  /// The user's own kernels.
  std::vector<GemmKernel> guests;

  std::vector<Case> cases = {};
  /// Goes into Google Benchmark's context.
  std::map<std::string, std::string> context = {};
  /// Backends and peers that cannot run here, each with the reason.
  std::vector<std::string> left_out = {};

  /// A user's bench is about the user's kernels, unless --built-in asks for ours too.
  bool guests_only() const { return !guests.empty() && !options.built_in; }
  bool wants(Backend backend) const;
  std::span<const GemmKernel> built_ins() const {
    return guests_only() ? std::span<const GemmKernel>{} : gemm_kernels();
  }

  /// Declares the model that a backend's cases depend on.
  void declare_device(Backend backend, const std::string& model) {
    context["flopgate_device_" + std::string(name(backend))] = model;
  }
  void declare_peer(const std::string& kernel, const std::string& version) {
    context[kPeerKey + kernel] = version;
  }
  /// The share of extra launches that --plant asks of a case.
  double planted(const std::string& case_name) const;
};

void add_cpu_cases(Catalog& catalog);
void add_cuda_cases(Catalog& catalog);
void add_mlu_cases(Catalog& catalog);

}  // namespace flopgate::bench
