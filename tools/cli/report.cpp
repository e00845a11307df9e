#include <map>
#include <memory>

#include "tools/cli/command.hpp"
#include "tools/report/render.hpp"
#include "tools/report/standings_tables.hpp"
#include "tools/results/error.hpp"
#include "tools/results/file.hpp"
#include "tools/results/folder.hpp"
#include "tools/results/merge.hpp"

namespace flopgate::cli {
namespace {

struct ReportArguments {
  std::string file;
  std::string sheet;
};

report::Sheet sheet_of(const ReportArguments& arguments, report::Format format) {
  static const std::map<std::string, report::Sheet> kSheets = {{"", report::Sheet::automatic},
                                                               {"shapes", report::Sheet::shapes},
                                                               {"summary", report::Sheet::summary},
                                                               {"cases", report::Sheet::cases}};
  if (!kSheets.contains(arguments.sheet)) {
    throw results::InputError("--sheet is shapes, summary or cases, not '" + arguments.sheet + "'");
  }
  if (!arguments.sheet.empty() && format != report::Format::csv) {
    throw results::InputError("--sheet chooses a CSV table: add --format csv");
  }
  return kSheets.at(arguments.sheet);
}

int run(const ReportArguments& arguments, const Shared& shared) {
  const report::Format format = report::kFormatNames.at(shared.format);
  const report::Sheet sheet = sheet_of(arguments, format);
  const judge::Pattern filter(shared.filter);
  const results::Run run =
      results::merge_runs(results::read_runs(arguments.file), results::source_name(arguments.file));
  const report::Standings standings = report::rank(run, filter);
  if (run.cases.empty()) throw results::CannotJudge(run.source + " holds no case");
  if (standings.cases.empty()) {
    throw results::CannotJudge("no case in " + run.source + " matches '" + shared.filter +
                               "'; its first is " + run.cases.front().name);
  }
  const bool colour = shared.output.empty() && report::stdout_wants_colour();
  write_output(shared, format == report::Format::csv ? report::standings_csv(standings, sheet)
                                                     : report::render(standings, format, colour));
  return standings.count(results::Status::failed) > 0 ? 1 : 0;
}

}  // namespace

Command report_command() {
  const auto arguments = std::make_shared<ReportArguments>();
  return {.name = "report",
          .summary = "One run: kernels against their peers and the machine's limits",
          .examples = {"flopgate-bench --benchmark_out=run.json && flopgate report run.json",
                       "flopgate report run.json --filter /auto/     one kernel beside its peers",
                       "flopgate report run.json -o report.html      charts, in one offline file",
                       "flopgate report run.json --format csv --sheet summary"},
          .options = {{"FILE", &arguments->file, "",
                       "A result file, a folder of runs or shards, or - for standard input", true},
                      {"--sheet", &arguments->sheet, "NAME",
                       "The table that CSV holds: shapes, summary or cases"}},
          .takes_threshold = false,
          .run = [arguments](const Shared& shared) { return run(*arguments, shared); }};
}

}  // namespace flopgate::cli
