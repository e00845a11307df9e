#include "tools/report/standings.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "tests/report/fixtures.hpp"
#include "tools/report/render.hpp"
#include "tools/report/standings_tables.hpp"
#include "tools/results/read.hpp"

namespace flopgate::report::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

TEST(Standings, PivotsMediansBesideTheBestPeerOfEachShape) {
  EXPECT_THAT(render(rank(kernel_run()), Format::text), HasSubstr(R"(
gemm/cuda f32, GFLOP/s
  shape              small     big  vendor   rival  winner  vs peer    of limit
  nnn 64x64x64        1000     500     250     125  small     4.00x     50% fma
  nnn 512x512x512      100     250     125     500  big       0.50x     12% fma
  tnn 64x64x64         200     100     200     100  small     1.00x  90% memory
  vs peer, geomean   0.93x   0.79x   0.63x   0.63x
  vs peer, worst     0.20x   0.50x   0.25x   0.50x
  best, of fma         50%     25%     12%     25%
  worst error       1.0e-6  1.0e-6  8.0e-7  1.0e-6
)"));
}

TEST(Standings, SummarisesEachLayoutAndAllOfThem) {
  const Standings standings = rank(kernel_run());
  ASSERT_EQ(standings.summaries.size(), 3);
  EXPECT_EQ(standings.summaries[0].layout, "nnn");
  EXPECT_NEAR(standings.summaries[0].score.geomean(), std::sqrt(2), 1e-12);
  const Summary& all = standings.summaries[2];
  EXPECT_EQ(all.layout, "all");
  EXPECT_NEAR(all.score.geomean(), std::cbrt(2), 1e-12);
  EXPECT_EQ(all.score.worst_at, "f32 nnn 512x512x512");
  EXPECT_THAT(standings_csv(standings, Sheet::summary),
              HasSubstr("\ngemm,cuda,f32,tnn,,1,1,1,f32 tnn 64x64x64\n"));
}

TEST(Standings, CsvHasARowForEachShapeAndAColumnForEachKernel) {
  const auto lines = run::lines_of(render(rank(kernel_run()), Format::csv));
  ASSERT_EQ(lines.size(), 4);
  EXPECT_EQ(
      lines[0],
      "op,backend,type,layout,settings,m,n,k,unit,small,big,vendor,rival,winner,best_peer,ratio,"
      "limit,share_of_limit,small_error,big_error,vendor_error,rival_error");
  EXPECT_THAT(lines[1],
              ::testing::StartsWith(
                  "gemm,cuda,f32,nnn,,64,64,64,GFLOP/s,1000,500,250,125,small,vendor,4,fma,0.5,"));
}

TEST(Standings, AFilteredKernelKeepsItsPeersAndLimits) {
  const Standings standings = rank(kernel_run(), judge::Pattern("big/f32/nnn/m:64"));
  ASSERT_EQ(standings.cases.size(), 3);
  const Problem& problem = standings.families.at(0).problems.at(0);
  EXPECT_EQ(problem.ratio(problem.winner), 2);
  EXPECT_EQ(problem.roof->fraction, 0.25);
}

TEST(Standings, AKernelIsNotSetAgainstAPeakThatItPasses) {
  results::Run run = kernel_run();
  run.cases.push_back(measured("limit/cuda/scalar/f32", {1}, {{"FLOP/s", 5e11}}));
  EXPECT_THAT(render(rank(run), Format::text),
              HasSubstr("best, of scalar             100%     50%    100%\n"));
}

TEST(Standings, AWrongKernelNeverWins) {
  results::Run run = kernel_run();
  run.cases[1].status = results::Status::failed;
  run.cases[1].message = "C[3] is wrong";
  const std::string text = render(rank(run), Format::text);
  EXPECT_THAT(text, HasSubstr("FAILED     500     250     125  big       2.00x"));
  EXPECT_THAT(text, ::testing::EndsWith(run.cases[1].name + "\n    C[3] is wrong\n"));
}

TEST(Standings, OtherSettingsAreOtherProblems) {
  results::Run run = kernel_run();
  run.cases.push_back(
      measured("gemm/cuda/big/f32/nnn/m:64/n:64/k:64/cache:warm/iterations:5/manual_time", {1e-4},
               {{"FLOP/s", 1e8}, {"bytes_per_second", 1e9}}));
  const Standings standings = rank(run);
  ASSERT_EQ(standings.families.size(), 2);
  EXPECT_EQ(standings.families[1].settings, "cache:warm");
  const Problem& warm = standings.families[1].problems.at(0);
  EXPECT_FALSE(warm.peer);
  EXPECT_EQ(warm.roof->limit, "fma") << "memory does not bound a warm cache";
}

TEST(Standings, ACpuCaseMeetsTheCacheThatHoldsItsData) {
  results::Run run{.context = {{"flopgate_limits", "limit/"},
                               {"caches", R"([{"type":"Data","level":1,"size":1000},
                                              {"type":"Instruction","level":1,"size":9000},
                                              {"type":"Unified","level":2,"size":10000}])"}}};
  run.cases = {
      measured("limit/cpu/read/l2", {1}, {{"bytes_per_second", 1e4}}),
      measured("limit/cpu/read/memory", {1}, {{"bytes_per_second", 1e3}}),
      measured("gemm/cpu/a/f32/ttt/m:1/n:1/k:1", {1}, {{"bytes_per_second", 5e3}}),
      measured("gemm/cpu/a/f32/ttt/m:2/n:2/k:2", {100}, {{"bytes_per_second", 8e4}}),
      measured("gemm/cpu/a/f32/ttt/m:2/n:2/k:2/threads:2", {50}, {{"bytes_per_second", 8e4}})};
  const Standings standings = rank(run);
  EXPECT_THAT(*standings.families[0].problems[0].roof, ::testing::FieldsAre("L2", 0.5));
  EXPECT_THAT(*standings.families[0].problems[1].roof, ::testing::FieldsAre("memory", 0.8));
  EXPECT_FALSE(standings.families[1].problems[0].roof) << "one thread's limit does not bound two";
}

TEST(Standings, EmulatedCasesShowCountsAndNeverASpeed) {
  results::Run run;
  run.cases = {measured("gemm/emu/a/f16/ttt/m:4/n:8/k:8/iterations:1", {0.125},
                        {{"count:calls", 1234567}, {"FLOP/s", 1e9}})};
  const Standings standings = rank(run);
  EXPECT_FALSE(standings.families.at(0).problems.at(0).winner);
  for (const Format format : {Format::text, Format::markdown, Format::csv, Format::json}) {
    EXPECT_THAT(
        render(standings, format),
        ::testing::AllOf(HasSubstr("1234567"), Not(HasSubstr("FLOP")), Not(HasSubstr("125"))));
  }
}

TEST(Standings, ReductionsShowBandwidth) {
  results::Run run;
  run.cases = {measured("reduce/cuda/a/f32-f32-f32/n/m:8/n:8/r:4", {1},
                        {{"FLOP/s", 1e9}, {"bytes_per_second", 4e9}})};
  EXPECT_THAT(render(rank(run), Format::text),
              ::testing::AllOf(HasSubstr(", GB/s\n"), HasSubstr("n 8x8x4  4.00")));
}

TEST(Standings, AnotherProjectsCasesGetTheirTimesAndCounters) {
  results::Run run;
  run.cases = {measured("BM_copy/64", {1e-6, 2e-6, 4e-6}, {{"bytes_per_second", 64}}),
               measured("BM_idle", {3e-9})};
  EXPECT_THAT(render(rank(run), Format::text), HasSubstr(R"(
  name        real_time  spread  runs  bytes_per_second
  BM_copy/64    2.00 us   74.1%     3         32.0 MB/s
  BM_idle       3.00 ns
)"));
}

TEST(Standings, MarkdownFitsAComment) {
  results::Run run;
  for (int i = 0; i < 3000; ++i) {
    run.cases.push_back(measured(
        "gemm/cpu/a/type" + std::to_string(i / 3) + "/ttt/m:1/n:1/k:" + std::to_string(i), {1}));
  }
  const std::string markdown = render(rank(run), Format::markdown);
  EXPECT_LE(markdown.size(), kMarkdownBytes);
  EXPECT_THAT(markdown, HasSubstr("more tables"));
}

TEST(Standings, EveryCaseOfARealFileIsReported) {
  const std::filesystem::path folder = FLOPGATE_SOURCE_DIR "/../shared/results/public";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << folder << " is absent";
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() != ".json" || file.path().stem().string().ends_with("truncated"))
      continue;
    const results::Run run = results::read_run(file.path());
    const Standings standings = rank(run);
    EXPECT_EQ(run::lines_of(render(standings, Format::csv)).size(), run.cases.size() + 1) << file;
    EXPECT_THAT(render(standings, Format::text), HasSubstr(run.cases.back().name)) << file;
  }
}

}  // namespace
}  // namespace flopgate::report::testing
