// The verdict comes first and the worst regression next; the command to reproduce it comes last,
// where the eye rests in a CI log. A name has a line to itself, so it is whole and can be copied.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "tools/report/escape.hpp"
#include "tools/report/verdict_formats.hpp"
#include "tools/report/verdict_view.hpp"
#include "tools/report/words.hpp"

namespace flopgate::report {
namespace {

constexpr std::size_t kBlockingShown = 50;
constexpr std::size_t kOthersShown = 10;
constexpr std::size_t kRemarkWidth = 1000;

std::string section_text(const Section& section, double threshold, bool colour) {
  std::string out = '\n' + paint(fmt::format("{} ({})", section.title, section.cases.size()),
                                 section.ink, colour);
  out += '\n';
  const std::size_t shown =
      std::min(section.cases.size(), section.blocking ? kBlockingShown : kOthersShown);
  const bool has_changes =
      std::ranges::any_of(section.cases, [](const auto* c) { return c->ratio.has_value(); });
  for (std::size_t i = 0; i < shown; ++i) {
    const judge::CaseVerdict& c = *section.cases[i];
    const Figures words = figures(c, threshold);
    if (has_changes) out += paint(fmt::format("{:>9}", words.change), section.ink, colour);
    out += "  " + printable(c.name) + "\n";
    out +=
        paragraph(std::string(has_changes ? 13 : 4, ' '), shorten(sentence(words), kRemarkWidth));
  }
  if (shown < section.cases.size()) {
    out += fmt::format("  ... and {} more; --format csv lists every case\n",
                       section.cases.size() - shown);
  }
  return out;
}

}  // namespace

std::string verdict_text(const judge::Verdict& verdict, bool colour) {
  const Ink ink =
      std::array{Ink::green, Ink::red, Ink::yellow}.at(static_cast<std::size_t>(verdict.overall));
  const std::string title = std::string(title_of(verdict.overall)) + ":";
  std::string out = paragraph(title + " ", tally(verdict));
  out.replace(0, title.size(), paint(title, ink, colour));
  out += paragraph("  ", verdict.reason);
  for (const Section& section : sections(verdict)) {
    out += section_text(section, verdict.threshold, colour);
  }
  if (!verdict.gate_changes.empty())
    out += '\n' + paint(kGateChangesTitle, Ink::yellow, colour) + '\n';
  std::string_view file;
  for (const judge::GateChange& change : verdict.gate_changes) {
    if (std::exchange(file, change.file) != change.file) out += "  " + printable(file) + '\n';
    out += paragraph("    ", change.what);
  }
  out += '\n';
  out += paragraph("Base: ", verdict.base_source);
  out += paragraph("New:  ", verdict.new_source);
  out += paragraph("Gate: ", method(verdict));
  for (const std::string& note : verdict.notes) out += paragraph("Note: ", note);
  if (verdict.overall != judge::Overall::pass && !verdict.reproduce.empty()) {
    out += "\nTo reproduce:\n  " + printable(verdict.reproduce) + "\n";
  }
  return out;
}

}  // namespace flopgate::report
