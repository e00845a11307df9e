#include "tools/results/machine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "tools/results/text.hpp"

namespace flopgate::results {
namespace {

std::string backend_of(std::string_view name) {
  const std::size_t slash = name.find('/');
  if (slash == std::string_view::npos) return "";
  name.remove_prefix(slash + 1);
  return std::string(name.substr(0, name.find('/')));
}

/// Other tools rewrite 8 as 8.0 or "8". Empty when it is no number.
std::string plain_number(const std::string& text) {
  const auto value = parse_number<double>(text);
  return value ? fmt::format("{}", *value) : "";
}

double number_in(const nlohmann::json& value) {
  return value.is_string() ? parse_number<double>(value.get<std::string>()).value_or(0)
                           : value.get<double>();
}

/// Levels and sizes only: library versions disagree on how many CPUs share a cache.
std::string describe_caches(const std::string& text) try {
  std::vector<std::string> caches;
  for (const auto& cache : nlohmann::json::parse(text)) {
    const double bytes = number_in(cache.at("size"));
    // Before 1.5.1, Linux's "32K" was written as 32000000.
    const double kib = std::fmod(bytes, 1e6) == 0 ? bytes / 1e6 : bytes / 1024;
    const std::string type = cache.value("type", "");
    const char* letter = type == "Data" ? "d" : type == "Instruction" ? "i" : "";
    caches.push_back(fmt::format("L{}{} {} KiB", number_in(cache.at("level")), letter, kib));
  }
  std::ranges::sort(caches);
  std::string all;
  for (const std::string& cache : caches) all += (all.empty() ? "" : ", ") + cache;
  return all;
} catch (const nlohmann::json::exception&) {
  return text;
}

/// A suite asks about the same few texts once for each of its cases.
const std::string& known_caches(const std::string& text) {
  thread_local std::map<std::string, std::string> known;
  const auto [entry, is_new] = known.try_emplace(text);
  if (is_new) entry->second = describe_caches(text);
  return entry->second;
}

bool differ(const std::string& a, const std::string& b) {
  return !a.empty() && !b.empty() && a != b;
}

}  // namespace

std::string device_of(const Context& context, std::string_view case_name) {
  const std::string own = context_value(context, "flopgate_device_" + backend_of(case_name));
  return own.empty() ? context_value(context, "flopgate_device") : own;
}

std::optional<std::string> machine_difference(const Context& base, const Context& next,
                                              std::string_view case_name) {
  const auto both = [&](const std::string& key) {
    return std::pair(context_value(base, key), context_value(next, key));
  };
  const std::string base_device = device_of(base, case_name);
  const std::string next_device = device_of(next, case_name);
  if (differ(base_device, next_device)) return base_device + " against " + next_device;
  if (!base_device.empty() && !next_device.empty() &&
      (backend_of(case_name) != "cpu" || base_device == "any")) {
    return std::nullopt;
  }
  if (const auto [a, b] = both("flopgate_device_cpu"); differ(a, b)) return a + " against " + b;
  if (const auto [a, b] = both("num_cpus"); a != b && differ(plain_number(a), plain_number(b))) {
    return a + " CPUs against " + b;
  }
  if (const auto [a, b] = both("caches"); differ(a, b)) {
    const std::string& base_caches = known_caches(a);
    const std::string& next_caches = known_caches(b);
    if (differ(base_caches, next_caches))
      return "caches " + base_caches + " against " + next_caches;
  }
  return std::nullopt;
}

}  // namespace flopgate::results
