#pragma once
// Splits a suite among machines, in the same way for the bench and for the tools.

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/names.hpp"

namespace flopgate {

struct Shard {
  static constexpr int kMost = 100000;
  static constexpr const char* kForm = "I/N, with I from 1 to N and N up to 100000";

  /// From 1.
  int index = 1;
  int count = 1;

  static std::optional<Shard> parse(const std::string& text) {
    Shard shard{0, 0};
    const char* end = text.data() + text.size();
    const char* slash = std::from_chars(text.data(), end, shard.index).ptr;
    if (*slash != '/' || std::from_chars(slash + 1, end, shard.count).ptr != end ||
        shard.index < 1 || shard.index > shard.count || shard.count > kMost) {
      return std::nullopt;
    }
    return shard;
  }

  [[nodiscard]] std::string text() const {
    return std::to_string(index) + '/' + std::to_string(count);
  }
  [[nodiscard]] bool is_whole() const { return count == 1; }

  /// This shard's part of `names`. A case and the peers that `context` declares form one group, and
  /// each group goes to the shard that holds the fewest cases so far.
  [[nodiscard]] std::set<std::string> share_of(
      const std::set<std::string>& names, const std::map<std::string, std::string>& context) const {
    std::set<std::string> problems_with_peers;
    for (const std::string& name : names) {
      if (is_peer(context, name)) problems_with_peers.insert(split_kernel(name).problem);
    }
    std::map<std::string, std::vector<std::string>> by_name;
    for (const std::string& name : names) {
      const std::string problem = split_kernel(name).problem;
      by_name[problems_with_peers.contains(problem) ? problem : name].push_back(name);
    }
    std::vector<std::vector<std::string>> groups;
    groups.reserve(by_name.size());
    for (auto& [name, group] : by_name) groups.push_back(std::move(group));
    // Large groups go first, so that the small ones can even out what is left.
    std::ranges::stable_sort(groups, std::greater(),
                             [](const auto& group) { return group.size(); });

    std::vector<std::size_t> loads(count);
    std::set<std::string> own;
    for (const auto& group : groups) {
      const auto lightest = std::ranges::min_element(loads);
      *lightest += group.size();
      if (lightest - loads.begin() == index - 1) own.insert(group.begin(), group.end());
    }
    return own;
  }
};

}  // namespace flopgate
