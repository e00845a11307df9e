#pragma once
// What every format says about a verdict, and in which order: the formats only differ in markup.

#include <string>
#include <string_view>
#include <vector>

#include "tools/judge/verdict.hpp"
#include "tools/report/format.hpp"

namespace flopgate::report {

inline constexpr const char* kGateChangesTitle = "The gate itself changed";

/// The words of the JSON contract: "slower", "cannot_judge".
std::string_view name_of(judge::Outcome outcome);
std::string_view name_of(judge::Overall overall);

/// "PASS", "FAIL" or "CANNOT JUDGE".
std::string_view title_of(judge::Overall overall);
/// "2 slower, 1 failed, 117 same", peers and limits counted apart.
std::string tally(const judge::Verdict& verdict);
/// "Threshold 5%; geometric mean +1.2%; judged on real_time."
std::string method(const judge::Verdict& verdict);

struct Section {
  std::string_view title;
  Ink ink = Ink::plain;
  /// Whether its cases are why the gate failed.
  bool blocking = false;
  std::vector<const judge::CaseVerdict*> cases;
};

/// Every case that is not `same`, in sections by falling urgency, the largest change first in each.
std::vector<Section> sections(const judge::Verdict& verdict);

/// The indices of all cases: those of the sections in their order, then the rest.
std::vector<std::size_t> by_urgency(const judge::Verdict& verdict);

/// A case's figures in words, each empty where unknown.
struct Figures {
  std::string change;
  std::string interval;
  std::string base;
  std::string now;
  /// The detail, the reason for acceptance, and a threshold that is not the suite's.
  std::string remark;
};

Figures figures(const judge::CaseVerdict& c, double suite_threshold);
/// "2.70 ms -> 3.03 ms (+10.1% to +14.2%); remark".
std::string sentence(const Figures& figures);
/// The outcome and the change before that: "slower, +12.3%: 2.70 ms -> ...".
std::string describe(const judge::CaseVerdict& c, double suite_threshold);

}  // namespace flopgate::report
