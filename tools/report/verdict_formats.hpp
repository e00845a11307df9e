#pragma once
// One function for each format of a verdict. Commands go through render().

#include <string>

#include "tools/judge/verdict.hpp"

namespace flopgate::report {

std::string verdict_text(const judge::Verdict& verdict, bool colour);
std::string verdict_markdown(const judge::Verdict& verdict);
std::string verdict_csv(const judge::Verdict& verdict);
std::string verdict_junit(const judge::Verdict& verdict);
/// Also the data of the HTML page.
std::string verdict_json(const judge::Verdict& verdict);
/// The words and the order of verdict_view.hpp, for that page.
std::string verdict_view_json(const judge::Verdict& verdict);

}  // namespace flopgate::report
