#include "tools/report/render.hpp"

#include <fmt/core.h>

#include "tools/report/escape.hpp"
#include "tools/report/page.hpp"
#include "tools/report/standings_formats.hpp"
#include "tools/report/standings_tables.hpp"
#include "tools/report/verdict_formats.hpp"
#include "tools/report/verdict_view.hpp"

namespace flopgate::report {
namespace {

/// A page's own script, after those that draw a run's kernels.
std::vector<std::string> scripts_of(const char* page) {
  return {"kernels.js", "peers.js", "winners.js", "roofline.js", "shapes.js", page};
}

std::string verdict_html(const judge::Verdict& verdict, const results::Run* judged) {
  const std::string title = std::string(title_of(verdict.overall)) + ": " + tally(verdict);
  const std::string run = judged == nullptr ? "null" : standings_json(rank(*judged));
  const std::string data = fmt::format(R"({{"verdict":{},"view":{},"run":{}}})",
                                       verdict_json(verdict), verdict_view_json(verdict), run);
  return html_page(title, data, scripts_of("verdict.js"));
}

}  // namespace

std::string render(const judge::Verdict& verdict, Format format, bool colour,
                   const results::Run* judged) {
  switch (format) {
    case Format::markdown:
      return verdict_markdown(verdict);
    case Format::json:
      return verdict_json(verdict);
    case Format::csv:
      return verdict_csv(verdict);
    case Format::junit:
      return verdict_junit(verdict);
    case Format::html:
      return verdict_html(verdict, judged);
    case Format::text:
      break;
  }
  return log_text(verdict_text(verdict, colour));
}

std::string render(const Standings& standings, Format format, bool colour) {
  switch (format) {
    case Format::markdown:
      return standings_markdown(standings);
    case Format::json:
      return standings_json(standings);
    case Format::csv:
      return standings_csv(standings, Sheet::automatic);
    case Format::junit:
      return standings_junit(standings);
    case Format::html:
      return html_page(standings.source, standings_json(standings), scripts_of("run.js"));
    case Format::text:
      break;
  }
  return log_text(standings_text(standings, colour));
}

}  // namespace flopgate::report
