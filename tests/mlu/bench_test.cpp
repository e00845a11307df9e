// The MLU cases of the bench. Those for a card run here on the emulated runtime, whose notifiers
// count calls: that shows what each timer brackets, and says nothing of a card's speed.
#include "bench/mlu/cases.hpp"
#include "tests/mlu/emulated.hpp"

namespace flopgate::bench {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Key;
using testing::Not;
using Row = benchmark::BenchmarkReporter::Run;

struct Collector : benchmark::BenchmarkReporter {
  bool ReportContext(const Context&) override { return true; }
  void ReportRuns(const std::vector<Row>& runs) override { row = runs.at(0); }
  Row row;
};

/// Runs the case whose name starts with `prefix`. What it throws becomes the row's label.
Row measure(const Catalog& catalog, const std::string& prefix, int iterations = 1) {
  for (const Case& entry : catalog.cases) {
    if (!entry.name.starts_with(prefix)) continue;
    std::string failure;
    auto* registered = benchmark::RegisterBenchmark("case", [&](benchmark::State& state) {
      try {
        entry.run(state);
      } catch (const std::exception& error) {
        failure = error.what();
        state.SkipWithError("failed");
      }
    });
    registered->Iterations(iterations);
    if (entry.clock == Clock::manual) registered->UseManualTime();
    Collector collector;
    benchmark::RunSpecifiedBenchmarks(&collector, "case");
    benchmark::ClearRegisteredBenchmarks();
    if (!failure.empty()) collector.row.report_label = failure;
    return collector.row;
  }
  throw std::out_of_range("no case " + prefix);
}

Catalog catalog_of(void (*add)(Catalog&), Shape shape, std::vector<GemmKernel> guests = {},
                   Options options = {}) {
  Catalog catalog{std::move(options), {.gemm = {{Backend::mlu, {shape}}}}, std::move(guests)};
  add(catalog);
  return catalog;
}

/// `auto`, followed by a kernel that is given the operands.
GemmKernel guest(void (*after)(const half* a, const half* b, half* c)) {
  return {.name = "guest",
          .backend = Backend::mlu,
          .covers =
              [](const GemmProblem& it) { return it.type == Type::f16 && it.layout == kRowMajor; },
          .refusal = [](const GemmProblem& it) { return it.m == 1 ? Refusal() : "one row only"; },
          .plan =
              [after](const GemmProblem& problem) {
                const GemmPlan plan = plan_gemm(Backend::mlu_emu, "auto", problem);
                return GemmPlan{[=](const GemmArgs& args) {
                  plan.launch(args);
                  FLOPGATE_MLU_LAUNCH(std::invoke, (cnrtDim3_t{1, 1, 1}), cnrtFuncTypeBlock,
                                      static_cast<cnrtQueue_t>(args.stream), std::function(after),
                                      static_cast<const half*>(args.a),
                                      static_cast<const half*>(args.b), static_cast<half*>(args.c));
                }};
              }};
}

TEST(MluBench, EmulatedCasesShowCountsAndNoDeviceTiming) {
  const Catalog catalog = catalog_of(add_mlu_cases, {4, 128, 128});
  ASSERT_EQ(catalog.cases.size(), 2);
  for (const Case& entry : catalog.cases) EXPECT_NE(entry.clock, Clock::manual);
  EXPECT_THAT(catalog.context,
              testing::ElementsAre(testing::Pair("flopgate_device_mlu-emu", "any")));
  Row row = measure(catalog, "gemm/mlu-emu/classic/f16/ttt/m:4/n:128/k:128");
  EXPECT_THAT(row.counters, Not(Contains(Key("FLOP/s"))));
  EXPECT_THAT(row.counters, Not(Contains(Key("bytes_per_second"))));
  EXPECT_EQ(row.counters["count:gdram2nram_bytes"], 2 * (4 * 128 + 128 * 128));
  EXPECT_EQ(row.counters["count:nram2gdram_bytes"], 2 * 4 * 128);
  EXPECT_EQ(row.counters["count:multiplies"], 4 * 128 * 128);
  EXPECT_EQ(row.counters["count:busiest_task_permille"], 1000);
}

TEST(MluBench, AShapeTooLargeToEmulateIsLeftOutWithANote) {
  for (const Shape& shape : {Shape{4096, 4096, 4096}, Shape{1, 1, 500000}}) {
    const Catalog catalog = catalog_of(add_mlu_cases, shape);
    EXPECT_TRUE(catalog.cases.empty());
    EXPECT_EQ(catalog.left_out.size(), 1);
  }
}

TEST(MluBench, OneDroppedProductInALongSumIsAWrongResult) {
  const GemmKernel right = guest([](const half*, const half*, half*) {});
  const GemmKernel wrong =
      guest([](const half* a, const half* b, half* c) { c[5] -= a[1234] * b[1234 * 64 + 5]; });
  const Shape shape{1, 64, 4096};
  EXPECT_EQ(measure(catalog_of(add_mlu_cases, shape, {right}), "gemm/mlu-emu/guest").report_label,
            "emulated MLU370");
  EXPECT_THAT(measure(catalog_of(add_mlu_cases, shape, {wrong}), "gemm/mlu-emu/guest").report_label,
              HasSubstr("C(0, 5) is"));
}

TEST(MluBench, ALoadPastAnOperandFailsTheCase) {
  const GemmKernel greedy = guest([](const half* a, const half*, half*) {
    __nram__ half row[64];
    __memcpy(row, a, sizeof(row), GDRAM2NRAM);
  });
  EXPECT_THAT(
      measure(catalog_of(add_mlu_cases, {1, 8, 63}, {greedy}), "gemm/mlu-emu/guest").report_label,
      HasSubstr("__memcpy breaks the bounds rule"));
}

TEST(MluBench, ACardsTimersBracketTheKernelAndTheRoundTrip) {
  for (const double beta : {0, 1}) {
    const Options options{.beta = beta};
    const double calls =
        measure(catalog_of(add_mlu_cases, {4, 128, 128}, {}, options), "gemm/mlu-emu/auto")
            .counters["count:calls"];
    const Catalog card = catalog_of(add_card_cases, {4, 128, 128}, {}, options);
    EXPECT_EQ(card.cases.size(), 4);
    // Not a multiple of the timer's batch.
    const int iterations = 35;
    Row kernel = measure(card, "gemm/mlu-emu/auto", iterations);
    EXPECT_EQ(kernel.iterations, iterations);
    EXPECT_NEAR(kernel.real_accumulated_time * 1e6 / iterations, calls, 1e-3);
    EXPECT_THAT(kernel.counters, Contains(Key("FLOP/s")));
    EXPECT_THAT(kernel.counters, Not(Contains(Key("count:calls"))));
    const Row trip = measure(card, "roundtrip/mlu-emu/auto", 2);
    EXPECT_NEAR(trip.real_accumulated_time * 1e6 / 2, calls + 3 + beta, 1e-3);
  }
}

}  // namespace
}  // namespace flopgate::bench
