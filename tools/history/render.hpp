#pragma once

#include <string>

#include "tools/history/history.hpp"
#include "tools/report/format.hpp"

namespace flopgate::history {

/// Any format but JUnit.
std::string render(const History& history, report::Format format, bool colour = false);

/// The runs, the changes and every series. The HTML page draws from the same.
std::string history_json(const History& history);

}  // namespace flopgate::history
