#include "tools/judge/match.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace flopgate::judge {
namespace {

bool is_duration_setting(std::string_view segment) {
  constexpr std::array<std::string_view, 4> settings{
      "/min_time:", "/min_warmup_time:", "/iterations:", "/repeats:"};
  return std::ranges::any_of(settings, [&](auto setting) { return segment.starts_with(setting); });
}

}  // namespace

std::string case_key(std::string_view name) {
  std::string key;
  while (!name.empty()) {
    const auto segment = name.substr(0, name.find('/', 1));
    if (!is_duration_setting(segment)) key += segment;
    name.remove_prefix(segment.size());
  }
  return key;
}

std::vector<Pairing> match_cases(const results::Run& base, const results::Run& next) {
  std::vector<Pairing> pairs;
  pairs.reserve(next.cases.size());
  for (const auto& next_case : next.cases) pairs.push_back({nullptr, &next_case});
  std::vector<bool> taken(base.cases.size());

  // Whole names go first: two cases of one run may differ in nothing but `iterations:`.
  for (const bool by_key : {false, true}) {
    const auto id = [&](const results::Case& c) { return by_key ? case_key(c.name) : c.name; };
    std::unordered_map<std::string, std::vector<std::size_t>> waiting;
    for (std::size_t i = base.cases.size(); i-- > 0;) {
      if (!taken[i]) waiting[id(base.cases[i])].push_back(i);
    }
    for (Pairing& pair : pairs) {
      if (pair.base != nullptr) continue;
      const auto found = waiting.find(id(*pair.next));
      if (found == waiting.end() || found->second.empty()) continue;
      pair.base = &base.cases[found->second.back()];
      taken[found->second.back()] = true;
      found->second.pop_back();
    }
  }
  for (std::size_t i = 0; i < base.cases.size(); ++i) {
    if (!taken[i]) pairs.push_back({&base.cases[i], nullptr});
  }
  return pairs;
}

}  // namespace flopgate::judge
