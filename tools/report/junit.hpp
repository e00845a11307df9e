#pragma once

#include <string>
#include <vector>

namespace flopgate::report {

struct JunitCase {
  /// Each but `passed` is the name of its XML element.
  enum Result { passed, failure, error, skipped };
  std::string name;
  Result result = passed;
  std::string message;
  double seconds = 0;
};

/// One test suite. A case's class is the first segment of its name, which CI pages group by.
std::string junit_xml(const std::vector<JunitCase>& cases, const std::vector<std::string>& notes);

}  // namespace flopgate::report
