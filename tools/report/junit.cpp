#include "tools/report/junit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tools/report/escape.hpp"

namespace flopgate::report {

std::string junit_xml(const std::vector<JunitCase>& cases, const std::vector<std::string>& notes) {
  const auto count = [&](JunitCase::Result r) {
    return std::ranges::count(cases, r, &JunitCase::result);
  };
  std::string out = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "<testsuite name=\"flopgate\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n",
      cases.size(), count(JunitCase::failure), count(JunitCase::error), count(JunitCase::skipped));
  for (const JunitCase& c : cases) {
    out += fmt::format(R"(<testcase classname="{}" name="{}" time="{:.9f}">)",
                       xml_text(c.name.substr(0, c.name.find('/'))), xml_text(c.name), c.seconds);
    if (c.result != JunitCase::passed) {
      const char* element = std::array{"", "failure", "error", "skipped"}.at(c.result);
      out += fmt::format(R"(<{0} message="{1}">{1}</{0}>)", element, xml_text(c.message));
    } else if (!c.message.empty()) {
      out += fmt::format("<system-out>{}</system-out>", xml_text(c.message));
    }
    out += "</testcase>\n";
  }
  out += "<system-out>";
  for (const std::string& note : notes) out += xml_text(note) + '\n';
  return out + "</system-out>\n</testsuite>\n</testsuites>\n";
}

}  // namespace flopgate::report
