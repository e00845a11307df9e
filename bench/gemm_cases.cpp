#include "bench/gemm_cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <set>

#include "bench/crash_note.hpp"
#include "bench/gemm_trial.hpp"
#include "kernels/arithmetic.hpp"

namespace flopgate::bench {
namespace {

std::vector<Layout> all_layouts() {
  std::vector<Layout> layouts;
  for (const Order c : {Order::n, Order::t}) {
    for (const Order a : {Order::n, Order::t}) {
      for (const Order b : {Order::n, Order::t}) layouts.push_back({a, b, c});
    }
  }
  return layouts;
}

}  // namespace

Work gemm_work(const GemmProblem& problem) {
  const auto m = static_cast<double>(problem.m);
  const auto n = static_cast<double>(problem.n);
  const auto k = static_cast<double>(problem.k);
  const auto input = static_cast<double>(size_of(input_scalar(problem.type)));
  const auto output = static_cast<double>(size_of(output_scalar(problem.type)));
  return {2 * m * n * k + 2 * m * n,
          (m * k + k * n) * input + m * n * output * (problem.beta == 0 ? 1 : 2)};
}

std::vector<GemmSetting> gemm_settings(const Catalog& catalog, Backend backend,
                                       std::int64_t default_m) {
  const Options& options = catalog.options;
  const std::vector all_types{Type::f32, Type::f64,    Type::f16,
                              Type::i8,  Type::f16f32, Type::bf16f32};
  std::vector<GemmSetting> settings;
  std::set<std::string> seen;
  for (const GemmRow& row : catalog.suite.gemm) {
    if (row.backend != backend) continue;
    for (const Shape& shape : row.shapes) {
      for (const Type type : row.types.empty() ? all_types : row.types) {
        for (const Layout layout : row.layouts.empty() ? all_layouts() : row.layouts) {
          const GemmSetting setting{
              {.type = type,
               .layout = layout,
               .m = shape.m == kDefaultM ? default_m : shape.m,
               .n = shape.n,
               .k = options.schmoo > 0 && type == Type::i8 ? round_up(shape.k, 32) : shape.k,
               .alpha = options.alpha.value_or(1),
               .beta = options.beta.value_or(0),
               .alignment = row.offset == 0 ? 256 : row.offset & -row.offset,
               .threads = row.threads},
              row.offset};
          if (seen.insert(gemm_name("", {}, setting)).second) settings.push_back(setting);
        }
      }
    }
  }
  return settings;
}

std::string scalar_suffix(const char* name, double value, double usual) {
  return value == usual ? "" : fmt::format("/{}:{}", name, value);
}

std::string cache_suffix(const Options& options, Cache usual) {
  if (options.cache.value_or(usual) == usual) return "";
  return usual == Cache::cold ? "/cache:warm" : "/cache:cold";
}

std::string gemm_name(std::string_view op, const GemmKernel& kernel, const GemmSetting& setting,
                      std::string_view cache_suffix) {
  const GemmProblem& problem = setting.problem;
  return fmt::format("{}/{}/{}/{}/{}/m:{}/n:{}/k:{}{}{}{}{}{}", op, name(kernel.backend),
                     kernel.name, name(problem.type), name(problem.layout), problem.m, problem.n,
                     problem.k, scalar_suffix("alpha", problem.alpha, 1),
                     scalar_suffix("beta", problem.beta, 0), cache_suffix,
                     scalar_suffix("threads", problem.threads, 1),
                     scalar_suffix("offset", setting.offset, 0));
}

Job make_job(const Catalog& catalog, const Testbed& testbed, const std::string& name, Work work) {
  return {.cache = catalog.options.cache.value_or(testbed.default_cache),
          .work = work,
          .planted = catalog.planted(name),
          .iterations = catalog.options.iterations};
}

void add_gemm_case(Catalog& catalog, Testbed& testbed, std::string_view op,
                   const GemmContender& contender, const GemmSetting& setting, bool guest) {
  const GemmKernel& kernel = contender.kernel;
  if (!kernel.covers(setting.problem)) return;
  const std::string name =
      gemm_name(op, kernel, setting, cache_suffix(catalog.options, testbed.default_cache));
  Job job = make_job(catalog, testbed, name, gemm_work(setting.problem));
  job.threads = setting.problem.threads;

  std::string dump_folder = catalog.options.dump_folder;
  if (!dump_folder.empty()) {
    std::string leaf = name;
    std::ranges::replace(leaf, '/', '_');
    std::erase(leaf, ':');
    dump_folder += "/" + leaf;
  }
  const Clock host_clock = job.threads > 1 ? Clock::real : Clock::cpu;
  auto trial = std::make_shared<GemmTrial>(testbed, job, contender, setting.problem, setting.offset,
                                           guest, dump_folder);
  catalog.cases.push_back({name, kernel.backend == Backend::cpu ? host_clock : Clock::manual,
                           [trial, guest, name](benchmark::State& state) {
                             std::optional<CrashNote> note;
                             if (guest) note.emplace(name);
                             trial->measure(state);
                           }});
}

void add_gemm_cases(Catalog& catalog, Testbed& testbed, Backend backend,
                    const std::vector<GemmContender>& peers, std::int64_t default_m) {
  for (const GemmContender& peer : peers) catalog.declare_peer(peer.kernel.name, peer.version);
  for (const GemmSetting& setting : gemm_settings(catalog, backend, default_m)) {
    const std::size_t before = catalog.cases.size();
    for (const GemmKernel& kernel : catalog.built_ins()) {
      if (kernel.backend == backend) add_gemm_case(catalog, testbed, "gemm", {kernel}, setting);
    }
    for (const GemmKernel& guest : catalog.guests) {
      if (guest.backend == backend) add_gemm_case(catalog, testbed, "gemm", {guest}, setting, true);
    }
    if (catalog.cases.size() == before) continue;  // A peer needs a kernel to stand beside.
    for (const GemmContender& peer : peers) add_gemm_case(catalog, testbed, "gemm", peer, setting);
  }
}

}  // namespace flopgate::bench
