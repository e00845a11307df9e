// The MLU backend: timed cases on a card, counted ones on the emulator.
#include "bench/mlu/cases.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <utility>

#include "bench/gemm_cases.hpp"
#include "bench/mlu/timers.hpp"
#include "bench/verify/gemm_verify.hpp"
#include "bench/verify/host_memory.hpp"
#include "kernels/arithmetic.hpp"

#ifdef FLOPGATE_MLU_EMULATED
#include "flopgate/mlu/emulator.hpp"
#endif

namespace flopgate::bench {
namespace {

/// Each testbed has its own memory, as it alone knows whose operands are there.
struct MluTestbed {
  explicit MluTestbed(MluLoop loop) : timer(loop) {}
  HostMemory memory;
  MluTimer timer;
  Testbed testbed{memory, timer, Cache::warm};
};

/// The usual exact pass thins long sums with zeros, behind which a single dropped product could
/// hide. Sums of 1 and -1 need no thinning: up to this k they stay 8 deviations short of 2048,
/// where half stops being exact.
void verify_dense(Testbed& testbed, const GemmKernel& kernel, GemmProblem problem,
                  const std::string& dump_folder) {
  if (problem.k > 65536) return;
  problem.alpha = 1;
  problem.beta = 0;
  if (kernel.refusal(problem)) return;
  testbed.staged = nullptr;
  const Operands operands = place_operands(testbed.memory, problem);
  GemmCheck check(testbed.memory, problem, operands,
                  {{.seed = 7, .range = 1}, {.seed = 8, .range = 1}, {.seed = 9, .range = 1}});
  testbed.memory.run(bind(kernel.plan(problem), operands));
  check.verify(0, dump_folder);
}

/// Adds our kernels and the user's for one setting, and returns the new cases.
std::span<Case> add_cases(Catalog& catalog, Testbed& testbed, std::string_view op,
                          const GemmSetting& setting) {
  const std::size_t first = catalog.cases.size();
  const auto add = [&](GemmKernel kernel, bool guest) {
    if (kernel.backend != Backend::mlu && kernel.backend != Backend::mlu_emu) return;
    if (!kernel.covers(setting.problem)) return;
    kernel.backend = mlu::kBackend;
    kernel = bridged(kernel);
    add_gemm_case(catalog, testbed, op, {kernel}, setting, guest);
    Case& entry = catalog.cases.back();
    entry.run = [&testbed, kernel, setting, folder = catalog.options.dump_folder, run = entry.run,
                 verified = false](benchmark::State& state) mutable {
      run(state);
      if (!std::exchange(verified, true)) verify_dense(testbed, kernel, setting.problem, folder);
    };
  };
  for (const GemmKernel& kernel : catalog.built_ins()) add(kernel, false);
  for (const GemmKernel& kernel : catalog.guests) add(kernel, true);
  return std::span(catalog.cases).subspan(first);
}

#ifdef FLOPGATE_MLU_EMULATED
/// Counts products with their padding, and the extra exact passes that a long k with few outputs
/// needs. At the limit a case takes a few seconds.
bool too_large_to_emulate(const GemmProblem& problem) {
  const auto padded = [](std::int64_t size, int to) {
    return static_cast<double>(round_up(std::max<std::int64_t>(size, 1), to));
  };
  const double k = padded(problem.k, 64);
  const double passes = std::max(1.0, k / (128 * padded(problem.m, 1) * padded(problem.n, 1)));
  return padded(problem.m, 8) * padded(problem.n, 64) * k * passes > 0x1p28;
}

void add_emulated_cases(Catalog& catalog) {
  static MluTestbed counted(count_kernel);
  catalog.declare_device(Backend::mlu_emu, "any");
  // There is no cache here, and --cache must not rename these cases.
  const std::optional<Cache> cache = std::exchange(catalog.options.cache, {});
  bool left_out = false;
  for (const GemmSetting& setting : gemm_settings(catalog, Backend::mlu)) {
    if (too_large_to_emulate(setting.problem)) {
      left_out = true;
      continue;
    }
    for (Case& entry : add_cases(catalog, counted.testbed, "gemm", setting)) {
      entry.clock = Clock::cpu;
      entry.once = true;
      entry.run = [run = entry.run](benchmark::State& state) {
        run(state);
        state.counters.erase("FLOP/s");
        state.counters.erase("bytes_per_second");
        state.SetLabel(fmt::format("emulated {}", mlu::emulator::profile().name));
      };
    }
  }
  catalog.options.cache = cache;
  if (left_out)
    catalog.left_out.emplace_back("MLU cases too large to emulate (over 2^28 products)");
}
#endif

}  // namespace

void add_card_cases(Catalog& catalog) {
  unsigned cards = 0;
  cnrtDeviceProp_t card{};
  if (cnrtGetDeviceCount(&cards) != cnrtSuccess || cards == 0) {
    catalog.left_out.emplace_back("MLU cases: CNRT finds no card");
    return;
  }
  mlu::check(cnrtSetDevice(0), "cnrtSetDevice");
  mlu::check(cnrtGetDeviceProperties(&card, 0), "cnrtGetDeviceProperties");
  catalog.declare_device(mlu::kBackend, card.name);
  std::array<int, 3> version{};
  cnrtGetLibVersion(version.data(), &version[1], &version[2]);
  std::string& driver = catalog.context["flopgate_driver"];
  driver += fmt::format("{}CNRT {}", driver.empty() ? "" : ", ", fmt::join(version, "."));

  static MluTestbed kernel_only(time_kernel);
  static MluTestbed round_trip(time_round_trip);
  for (const GemmSetting& setting : gemm_settings(catalog, Backend::mlu)) {
    add_cases(catalog, kernel_only.testbed, "gemm", setting);
    add_cases(catalog, round_trip.testbed, "roundtrip", setting);
  }
}

void add_mlu_cases(Catalog& catalog) {
#ifdef FLOPGATE_MLU_EMULATED
  add_emulated_cases(catalog);
#else
  add_card_cases(catalog);
#endif
}

}  // namespace flopgate::bench
