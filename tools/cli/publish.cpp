#include "tools/cli/publish.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <utility>

#include "tools/judge/judge.hpp"
#include "tools/report/annotations.hpp"
#include "tools/report/render.hpp"
#include "tools/results/error.hpp"
#include "tools/results/file.hpp"

namespace flopgate::cli {
namespace {

using report::Format;

void publish_everywhere(const Shared& shared, const judge::Verdict& verdict,
                        const results::Run* judged) {
  if (shared.publish.empty()) return;
  for (const auto& [file, format] : {std::pair{"verdict.md", Format::markdown},
                                     {"verdict.json", Format::json},
                                     {"verdict.csv", Format::csv},
                                     {"verdict.xml", Format::junit},
                                     {"verdict.html", Format::html}}) {
    results::write_file(std::filesystem::path(shared.publish) / file,
                        report::render(verdict, format, false, judged));
  }
  const char* summary = std::getenv("GITHUB_STEP_SUMMARY");
  if (summary == nullptr || *summary == '\0') return;
  results::write_file("-", report::github_annotations(verdict));
  // Other commands of the same step write to this file too.
  std::ofstream file(summary, std::ios::app);
  file << '\n' << report::render(verdict, Format::markdown) << std::flush;
  if (!file) throw results::InputError(std::string("cannot write the job summary to ") + summary);
}

}  // namespace

int publish(const Shared& shared, const judge::Verdict& verdict, const results::Run* judged) {
  const bool colour = shared.output.empty() && report::stdout_wants_colour();
  write_output(shared,
               report::render(verdict, report::kFormatNames.at(shared.format), colour, judged));
  publish_everywhere(shared, verdict, judged);
  return judge::exit_code(verdict);
}

void publish_error(const Shared& shared, const std::string& message) {
  publish_everywhere(shared, {.overall = judge::Overall::cannot_judge, .reason = message}, nullptr);
}

}  // namespace flopgate::cli
