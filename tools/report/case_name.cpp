#include "tools/report/case_name.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tools/results/text.hpp"

namespace flopgate::report {
namespace {

bool is_timing_suffix(std::string_view segment) {
  static constexpr std::array<std::string_view, 7> kSuffixes = {
      "manual_time",     "real_time",  "process_time", "min_time",
      "min_warmup_time", "iterations", "repeats"};
  return std::ranges::count(kSuffixes, segment.substr(0, segment.find(':'))) > 0;
}

}  // namespace

std::vector<std::string> name_segments(std::string_view name) {
  std::vector<std::string> segments;
  for (std::size_t start = 0; start <= name.size();) {
    const std::string_view segment = name.substr(start, name.find('/', start) - start);
    if (!is_timing_suffix(segment)) segments.emplace_back(segment);
    start += segment.size() + 1;
  }
  return segments;
}

std::optional<CaseName> parse_case_name(std::string_view name) {
  const std::vector<std::string> parts = name_segments(name);
  if (parts.size() < 8) return std::nullopt;
  CaseName out{parts[0], parts[1], parts[2], parts[3], parts[4]};
  for (std::size_t i = 0; i < out.shape.size(); ++i) {
    const std::string_view part = parts[5 + i];
    if (part.find(':') != 1 || (i == 0 && part[0] != 'm')) return std::nullopt;
    const auto size = results::parse_number<std::int64_t>(part.substr(2));
    if (!size) return std::nullopt;
    out.shape[i] = *size;
  }
  out.settings = fmt::format("{}", fmt::join(parts.begin() + 8, parts.end(), "/"));
  return out;
}

std::string setting(std::string_view settings, const std::string& key) {
  for (const std::string& segment : name_segments(settings)) {
    if (segment.starts_with(key + ':')) return segment.substr(key.size() + 1);
  }
  return "";
}

std::string format_shape(const Shape& shape) { return fmt::format("{}", fmt::join(shape, "x")); }

}  // namespace flopgate::report
