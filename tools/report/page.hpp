#pragma once
// One HTML file that needs no network: the style, the chart library, the scripts and the data.

#include <string>
#include <string_view>
#include <vector>

namespace flopgate::report {

/// `scripts` name files in tools/report/web/. They run in order after Chart.js and the helpers of
/// common.js, charts.js and grid.js, and find `json` parsed in the constant `data`.
std::string html_page(std::string_view title, std::string_view json,
                      const std::vector<std::string>& scripts);

/// A file that the build embedded, by its name without the folder.
std::string_view web_asset(const std::string& name);

}  // namespace flopgate::report
