#pragma once
// The parts of `<op>/<backend>/<kernel>/<type>/<layout>/m:M/n:N/k:K[/setting:value...]`.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace flopgate::report {

using Shape = std::array<std::int64_t, 3>;

struct CaseName {
  std::string op;
  std::string backend;
  std::string kernel;
  std::string type;
  std::string layout;
  /// m, n, and k or a reduction's r.
  Shape shape{};
  /// What else changes the work, such as "beta:1/cache:warm". Not Google Benchmark's suffixes.
  std::string settings;
};

/// Nothing for a name of any other form.
std::optional<CaseName> parse_case_name(std::string_view name);

/// A name's segments, less those by which Google Benchmark says how it timed the case.
std::vector<std::string> name_segments(std::string_view name);

/// The value of `key` in a CaseName's settings; empty when absent.
std::string setting(std::string_view settings, const std::string& key);

/// "4096x4096x4096".
std::string format_shape(const Shape& shape);

}  // namespace flopgate::report
