#pragma once
// One function for each format of a run's standings. Commands go through render().

#include <string>

#include "tools/report/standings.hpp"

namespace flopgate::report {

std::string standings_text(const Standings& standings, bool colour);
std::string standings_markdown(const Standings& standings);
std::string standings_junit(const Standings& standings);
/// Also the data of the HTML page.
std::string standings_json(const Standings& standings);

}  // namespace flopgate::report
