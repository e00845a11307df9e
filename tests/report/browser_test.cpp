// The HTML reports in headless Chromium. A script added to the page uses it as a reader would, and
// what the script returns comes back as JSON.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "tests/report/fixtures.hpp"
#include "tools/report/json.hpp"
#include "tools/report/render.hpp"
#include "tools/report/standings.hpp"

namespace flopgate::report::testing {
namespace {

using nlohmann::json;

constexpr const char* kProbe = R"(<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent);
const press = (selector, text) => all(selector).find((node) => node.textContent.includes(text)).click();
const type = (id, value) => Object.assign(all(`#${id} input`)[0], { value }).dispatchEvent(new Event("input"));
const names = () => all("#changes td.name").map((cell) => cell.firstChild.textContent);
const chart = (id) => Chart.getChart(all(`#${id} canvas`)[0]);
const plotted = (id) => Object.fromEntries(chart(id).data.datasets.map((d) => [d.label, d.data.map((p) => p?.y ?? p)]));
const painted = ({ ctx, canvas }) => ctx.getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
const seen = {};
addEventListener("load", () => setTimeout(() => {
  try { look(); } catch (error) { seen.thrown = String(error); }
  seen.errors = texts(".script-error");
  seen.requests = performance.getEntriesByType("resource").length;
  document.documentElement.textContent = `SEEN${JSON.stringify(seen).replace(/[<>&]/g, (c) => `\\u00${c.charCodeAt(0).toString(16)}`)}SEEN`;
}, 200));
</script>)";

class Browser : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!scratch_.has_program("chromium")) GTEST_SKIP() << "chromium is not installed";
  }

  json visit(const std::string& page, const std::string& script, const std::string& fragment = "") {
    const auto file = scratch_.write(
        "page.html",
        fmt::format("{}{}<script>function look() {{ {} }}</script>", page, kProbe, script));
    const run::Exit exit = scratch_.shell(fmt::format(
        "timeout 300 chromium --headless {} --disable-gpu --disable-quic --no-first-run "
        "--disable-background-networking "
        "--disable-component-update --disable-sync --user-data-dir=profile --window-size=1280,900 "
        "--virtual-time-budget=2000 --dump-dom 'file://{}{}'",
        geteuid() == 0 ? "--no-sandbox" : "", file.string(), fragment));
    const std::size_t start = exit.out.find("SEEN{");
    if (start == std::string::npos) throw std::runtime_error("the page did not load: " + exit.log);
    json seen = json::parse(exit.out.substr(start + 4, exit.out.rfind("SEEN") - start - 4));
    EXPECT_EQ(seen["thrown"], nullptr);
    EXPECT_EQ(seen["errors"], json::array());
    EXPECT_EQ(seen["requests"], 0);
    return seen;
  }

  Scratch scratch_;
};

TEST_F(Browser, VerdictSortsFiltersAndShowsSamples) {
  const results::Run run = kernel_run();
  judge::Verdict verdict = failing_verdict();
  verdict.gate_changes = {{"flopgate.toml", "added: threshold = 50%"}};
  json seen = visit(render(verdict, Format::html, false, &run), R"(
    seen.title = texts("h1")[0];
    seen.gate = texts("#gate li");
    seen.painted = ["overview", "samples", "peers", "roofline"].filter((id) => painted(chart(id)));
    seen.order = names();
    seen.intervals = all("#changes .range").length;
    press("#changes th button", "change");
    seen.descending = names();
    press("#changes th button", "change");
    seen.ascending = names();
    press("#changes tbody tr", "quick");
    seen.samples = plotted("samples");
    press("#changes .chips button", "slower");
    seen.slower = names();
    type("changes", "WOR");
    seen.filtered = names();)");
  EXPECT_EQ(seen["title"], "FAIL: 2 slower, 1 failed, 1 faster, 2 same; the gate itself changed");
  EXPECT_EQ(seen["gate"], json({"flopgate.toml: added: threshold = 50%"}));
  EXPECT_EQ(seen["painted"].size(), 4);
  EXPECT_EQ(seen["order"], json({"worst", "mild", "wrong", "quick", "level", "steady"}));
  EXPECT_EQ(seen["intervals"], 5);
  EXPECT_EQ(seen["descending"], json({"worst", "mild", "level", "steady", "quick", "wrong"}));
  EXPECT_EQ(seen["ascending"], json({"quick", "steady", "level", "mild", "worst", "wrong"}));
  EXPECT_EQ(seen["samples"]["base"], json(verdict.cases[2].base_samples));
  EXPECT_EQ(seen["samples"]["new"], json(verdict.cases[2].new_samples));
  EXPECT_EQ(seen["slower"], json({"mild", "worst"}));
  EXPECT_EQ(seen["filtered"], json({"worst"}));
}

TEST_F(Browser, RunChartsPeersWinnersAndRoofline) {
  results::Run run = kernel_run();
  run.cases.push_back(measured("gemm/emu/a/f16/ttt/m:4/n:8/k:8", {1}, {{"count:calls", 1234}}));
  json seen = visit(render(rank(run), Format::html), R"(
    seen.ratios = plotted("peers");
    seen.winners = texts("#winners td b");
    press("#winners .toggles button", "small");
    seen.withoutSmall = texts("#winners td b");
    seen.roofline = plotted("roofline");
    press("#peers .chips button", "speed");
    seen.speeds = plotted("peers");
    press(".tile", "gemm/emu");
    seen.counts = texts("#counts td");
    seen.canvases = all("canvas").length;)",
                    "#layout=nnn");
  EXPECT_EQ(seen["ratios"], json({{"best peer", {1, 1}}, {"small", {4, 0.2}}, {"big", {2, 0.5}}}));
  EXPECT_EQ(seen["speeds"]["rival"], json({125e9, 500e9}));
  EXPECT_EQ(seen["winners"], json({"big", "small"}));
  EXPECT_EQ(seen["withoutSmall"], json({"big", "big"}));
  EXPECT_EQ(seen["roofline"]["fma 2.00 TFLOP/s"], json({2e12, 2e12}));
  EXPECT_EQ(seen["roofline"]["memory 200 GB/s"][1], 2e12);
  EXPECT_EQ(seen["roofline"]["small"], json({1e12, 1e11}));
  EXPECT_EQ(seen["counts"], json({"ttt 4\u00d78\u00d78", "a", "1,234"}));
  EXPECT_EQ(seen["canvases"], 0);
}

TEST_F(Browser, AnotherProjectsNamesStayTextAndItsSizesAreCharted) {
  results::Run run{.source = awkward_names()[10]};
  std::vector<std::string> expected;
  for (const std::string& name : awkward_names()) {
    run.cases.push_back(measured(name, {1}));
    expected.push_back(valid_utf8(name));
  }
  run.cases.push_back(measured("BM_copy/8", {2}));
  run.cases.push_back(measured("BM_copy/64", {3}));
  json seen = visit(render(rank(run), Format::html), R"(
    seen.names = all("#cases td.name").map((cell) => cell.firstChild.textContent).slice(0, -2);
    seen.injected = all("#injected").length;
    seen.lines = plotted("times");
    type("cases", "left|");
    seen.bars = chart("times").data.labels;)");
  EXPECT_EQ(seen["names"], json(expected));
  EXPECT_EQ(seen["injected"], 0);
  EXPECT_EQ(seen["lines"], json({{"BM_copy/N", {2, 3}}}));
  EXPECT_EQ(seen["bars"], json({"left|right"}));
}

TEST_F(Browser, TenThousandCasesKeepTheDocumentSmall) {
  judge::Verdict verdict = failing_verdict();
  for (int i = 0; i < 10000; ++i) {
    verdict.cases.push_back(timed(fmt::format("case/{}", i), judge::Outcome::same, 1 + i * 1e-6));
  }
  json seen = visit(render(verdict, Format::html), R"(
    seen.elements = all("*").length;
    press("#changes .pager button", "Next");
    seen.pager = texts("#changes .pager span")[0];
    type("changes", "case/4321");
    seen.found = names();)");
  EXPECT_LT(seen["elements"], 1000);
  EXPECT_EQ(seen["pager"], "16\u201330 of 10,006 rows");
  EXPECT_EQ(seen["found"], json({"case/4321"}));
}

}  // namespace
}  // namespace flopgate::report::testing
