#include "tools/report/annotations.hpp"

#include <fmt/core.h>

#include <vector>

#include "tools/report/escape.hpp"
#include "tools/report/verdict_view.hpp"
#include "tools/report/words.hpp"

namespace flopgate::report {
namespace {

/// GitHub shows this many of each level for a step, and drops the others without a word.
constexpr std::size_t kShown = 10;
constexpr std::size_t kMessageWidth = 1000;

struct Annotation {
  std::string title;
  std::string message;
  std::string file;
};

std::string message_text(std::string_view text) {
  return replaced(printable(shorten(text, kMessageWidth)), '%', "%25");
}

std::string property_text(std::string_view text) {
  return replaced(replaced(message_text(text), ':', "%3A"), ',', "%2C");
}

std::string commands(std::string_view level, std::vector<Annotation> annotations) {
  if (annotations.size() > kShown) {
    const std::size_t more = annotations.size() - (kShown - 1);
    annotations.resize(kShown);
    annotations.back() = {"flopgate", fmt::format("{} more are in the job summary", more)};
  }
  std::string out;
  for (const Annotation& a : annotations) {
    const std::string file = a.file.empty() ? "" : fmt::format("file={},", property_text(a.file));
    out += fmt::format("::{} {}title={}::{}\n", level, file, property_text(a.title),
                       message_text(a.message));
  }
  return out;
}

}  // namespace

std::string github_annotations(const judge::Verdict& verdict) {
  std::vector<Annotation> errors;
  for (const std::size_t i : by_urgency(verdict)) {
    const judge::CaseVerdict& c = verdict.cases[i];
    if (c.fails_gate) errors.push_back({c.name, describe(c, verdict.threshold)});
  }
  if (errors.empty() && verdict.overall != judge::Overall::pass) {
    errors.push_back({std::string(title_of(verdict.overall)), verdict.reason});
  }
  std::vector<Annotation> warnings;
  warnings.reserve(verdict.gate_changes.size());
  for (const judge::GateChange& change : verdict.gate_changes) {
    warnings.push_back({kGateChangesTitle, change.what, change.file});
  }
  return commands("error", std::move(errors)) + commands("warning", std::move(warnings));
}

}  // namespace flopgate::report
