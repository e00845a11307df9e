#include "tools/run/shard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "tools/judge/match.hpp"
#include "tools/results/error.hpp"
#include "tools/results/text.hpp"

namespace flopgate::run {

Shard Shard::parse(const std::string& text) {
  constexpr int kMostShards = 100000;
  const auto slash = std::min(text.find('/'), text.size());
  const auto index = results::parse_number<int>(text.substr(0, slash));
  const auto count = results::parse_number<int>(text.substr(std::min(slash + 1, text.size())));
  if (!index || !count || *index < 1 || *index > *count || *count > kMostShards) {
    throw results::InputError(fmt::format(
        "--shard takes I/N, with I from 1 to N and N up to {}, not '{}'", kMostShards, text));
  }
  return {*index, *count};
}

std::string Shard::text() const { return fmt::format("{}/{}", index, count); }

std::set<std::string> shard_keys(const std::vector<std::string>& names,
                                 const results::Context& context, Shard shard) {
  std::set<std::string> keys;
  std::set<std::string> problems_with_peers;
  for (const std::string& name : names) {
    const auto parts = judge::split_kernel(*keys.insert(judge::case_key(name)).first);
    if (context.contains("flopgate_peer_" + parts.kernel))
      problems_with_peers.insert(parts.problem);
  }
  std::map<std::string, std::vector<std::string>> by_name;
  for (const std::string& key : keys) {
    const std::string problem = judge::split_kernel(key).problem;
    by_name[problems_with_peers.contains(problem) ? problem : key].push_back(key);
  }
  std::vector<std::vector<std::string>> groups;
  groups.reserve(by_name.size());
  for (auto& [name, group] : by_name) groups.push_back(std::move(group));
  // Large groups go first, so that the small ones can even out what is left.
  std::ranges::stable_sort(groups, std::greater(), [](const auto& group) { return group.size(); });

  std::vector<std::size_t> loads(shard.count);
  std::set<std::string> own;
  for (const auto& group : groups) {
    const auto lightest = std::ranges::min_element(loads);
    *lightest += group.size();
    if (lightest - loads.begin() == shard.index - 1) own.insert(group.begin(), group.end());
  }
  return own;
}

}  // namespace flopgate::run
