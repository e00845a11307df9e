#include "kernels/cpu/schedule.hpp"

#include <unistd.h>

#include <array>
#include <optional>

#include "kernels/arithmetic.hpp"

namespace flopgate::cpu {
namespace {

/// Multiply-adds that pay for waking a thread: about 5 microseconds of them.
constexpr double kWorkPerThread = 1 << 18;
/// Bringing in an element of A or B costs about as much as this many multiply-adds.
constexpr Index kFetchCost = 8;
/// Up to this many rows, packing B never pays; beyond the next it costs almost nothing.
constexpr Index kFewRows = 40;
constexpr Index kManyRows = 512;
/// Fewer rows of B than this do not repay a visit to C.
constexpr Index kShallow = 64;
/// A part of k this deep makes adding up the parts cheap.
constexpr Index kDepthPerThread = 256;
/// The smallest L1 in use: 32 KiB.
constexpr Index kL1Floats = 8192;

/// The grid whose largest cell costs least. Cutting the columns makes each thread read all of A,
/// and cutting the rows all of B. It also breaks B's rows into pieces, which halves the speed of a
/// stream from beyond L2; so few rows cut k first.
void share_out(const GemmProblem& problem, Index l2_floats, Schedule& schedule) {
  const auto cost = [&](Index rows, Index columns) {
    const Index m = ceil_div(problem.m, rows);
    const Index n = ceil_div(problem.n, columns);
    return static_cast<double>(m + kFetchCost) * static_cast<double>(n + kFetchCost);
  };
  const double work = cost(1, 1) * static_cast<double>(problem.k);
  auto threads = static_cast<int>(std::clamp<double>(work / kWorkPerThread, 1, problem.threads));
  if (problem.m <= kFewRows && problem.n * problem.k > threads * l2_floats / 2) {
    for (int parts = 2; parts <= std::min<Index>(threads, problem.k / kDepthPerThread); ++parts) {
      if (threads % parts == 0) schedule.depth_parts = parts;
    }
    threads /= schedule.depth_parts;
  }
  for (int rows = 1; rows <= std::min<Index>(threads, problem.m); ++rows) {
    const auto columns =
        static_cast<int>(std::clamp<Index>(problem.n / (4 * kLine), 1, threads / rows));
    if (cost(rows, columns) <= cost(schedule.row_parts, schedule.column_parts)) {
      schedule.row_parts = rows;
      schedule.column_parts = columns;
    }
  }
}

/// Whether `stream` does best with A in registers: the sums then must not leave L1.
bool holds_weights(Index m, Index n, const Isa& isa) {
  return m <= 2 || (isa.lanes == kLine && m <= 4 && m * n <= kL1Floats / 2);
}

/// Each row of A has its own cost for every row of B, which short rows do not repay.
bool is_long(Index m, Index n, const Isa& isa) {
  return n >= (holds_weights(m, n, isa) ? 12 : 24) * Index{isa.lanes};
}

/// The sums take at most half of L2.
Blocking streaming(Index m, Index n, Index k, const Isa& isa, Index l2_floats, bool prefetch) {
  return {Method::stream, k, std::min(n, round_up(l2_floats / 2 / m, 4 * kLine)), prefetch,
          holds_weights(m, n, isa)};
}

/// AMD's cores with AVX-512 feed tiles from L3 without a copy, one block of B in L2 at a time. Up
/// to four rows outrun that, and stream instead: in order, these cores read L2 half as fast again,
/// with no help from prefetches. Returns nothing where the general rules hold.
std::optional<Blocking> blocking_on_wide_amd(Index m, Index n, Index k, const Isa& isa,
                                             Index l2_floats, bool halved) {
  const Index size = n * k;
  if (halved && m <= 4 && size <= l2_floats) return Blocking{Method::tiles, k, n};
  // Beyond its L3, Zen 4 reads fastest in eight streams that L2 fetches a page ahead.
  if (halved && size > 32 * l2_floats && m >= 2 && m <= 64 && is_long(m, n, isa)) {
    Blocking blocking = streaming(m, n, k, isa, l2_floats, true);
    blocking.held = false;
    blocking.far = true;
    return blocking;
  }
  if (holds_weights(m, n, isa)) {
    if (size <= (m < 4 ? 2 * kL1Floats : l2_floats / 2) || !is_long(m, n, isa)) return std::nullopt;
    return streaming(m, n, k, isa, l2_floats, false);
  }
  const bool in_l3 = size <= 10 * l2_floats;
  if (!in_l3 && m <= 64 && is_long(m, n, isa)) {
    return streaming(m, n, k, isa, l2_floats, !halved || m > 4);
  }
  if (!in_l3 || m > kManyRows) return std::nullopt;
  if (m <= isa.tile_rows) {
    // A deeper walk down rows that are a page apart often loses the prefetcher.
    return Blocking{Method::tiles, n >= 1024 ? 256 : l2_floats / 2 / n, n};
  }
  const Index depth = std::min<Index>(k, 512);
  return Blocking{Method::tiles, depth, round_up(l2_floats / 3 / depth, isa.tile_columns)};
}

/// One thread's blocking for m rows and n >= isa.lanes columns.
Blocking choose_blocking(Index m, Index n, Index k, const Isa& isa, const Machine& machine) {
  const Index l2_floats = machine.l2_floats();
  const Index size = n * k;
  // Tiles of vectors as wide as a cache line read L2 quickly in any order. Narrower ones need the
  // prefetchers' help: they do better streaming when there is little to compute, packing when
  // there is much, and for one row taking a block that L1 holds.
  const bool whole_lines = isa.lanes == kLine;
  if (whole_lines && machine.amd) {
    const auto blocking = blocking_on_wide_amd(m, n, k, isa, l2_floats, machine.halved);
    if (blocking) return *blocking;
  }
  const bool many_rows = m > kFewRows;
  Index in_place = whole_lines && !machine.amd ? l2_floats * 5 / 8 : l2_floats / 2;
  if (!whole_lines && m <= 2 && k >= kShallow) in_place = l2_floats / 4;
  if (!whole_lines && many_rows) in_place = l2_floats / 3;
  const Index shallow = std::min(k, std::max(kShallow, kL1Floats / n));
  if (size <= kL1Floats || (size <= in_place && m <= kManyRows)) {
    return {Method::tiles, m == 1 && !whole_lines ? shallow : k, n};
  }
  if (!many_rows) {
    if (!is_long(m, n, isa)) return {Method::tiles, shallow, n};
    return streaming(m, n, k, isa, l2_floats, whole_lines || size > 16 * l2_floats);
  }
  // A block takes half of L2, and is deep so that C is visited seldom. But Intel's slow L3 shows in
  // packing for a middling count of rows, which does better with long rows of B, fetched ahead.
  const bool middling = whole_lines && !machine.amd && m <= kManyRows / 2;
  const Index deep = middling ? 256 : l2_floats < 256 << 10 ? 512 : 1024;
  const Index depth = std::min(k, std::max(deep, l2_floats / 2 / n));
  const Index width = std::min(n, round_up(l2_floats / 2 / depth, isa.tile_columns));
  return {Method::packed, depth, width, middling || (whole_lines && machine.amd)};
}

}  // namespace

Machine this_machine() {
  // Arm CPUs do not tell; few have less than this.
  static const Index kL2 = std::max<Index>(sysconf(_SC_LEVEL2_CACHE_SIZE), 0);
  Machine machine{isas(), kL2 == 0 ? 512 << 10 : kL2};
#if defined(__x86_64__)
  machine.amd = __builtin_cpu_is("amd") != 0;
  machine.halved = __builtin_cpu_is("amdfam19h") != 0;
#endif
  return machine;
}

Schedule choose_schedule(const GemmProblem& problem, const Machine& machine) {
  Schedule schedule{.isa = &machine.isas.front()};
  const Index l2_floats = machine.l2_floats();
  share_out(problem, l2_floats, schedule);
  const Index m = ceil_div(problem.m, schedule.row_parts);
  const Index n = problem.n / schedule.column_parts;
  const Index k = ceil_div(problem.k, schedule.depth_parts);

  // Where a row of C does not fill a vector, a long k can; a short one takes narrower vectors.
  const auto fitting =
      std::ranges::find_if(machine.isas, [&](const Isa& isa) { return isa.lanes <= n; });
  if (n < schedule.isa->lanes && (k >= 8 * n || fitting == machine.isas.end())) {
    schedule.blocking = {Method::dots, std::min(k, round_up(l2_floats / 4 / n, kLine)), n};
    return schedule;
  }
  schedule.isa = &*fitting;
  schedule.blocking = choose_blocking(m, n, k, *schedule.isa, machine);
  return schedule;
}

std::string describe(const Schedule& schedule) {
  constexpr std::array kMethods{"tiles", "packed", "stream", "dots"};
  return std::string(kMethods.at(static_cast<std::size_t>(schedule.blocking.method))) + ", " +
         std::string(schedule.isa->name);
}

}  // namespace flopgate::cpu
