#include "tools/results/shards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "common/shard.hpp"
#include "tools/results/error.hpp"

namespace flopgate::results {

void require_all_shards(std::span<const Run> runs, const std::string& source) {
  // For each commit and shard count, how often each shard is there.
  std::map<std::pair<std::string, int>, std::map<int, int>> sets;
  for (const Run& run : runs) {
    const std::string shard = context_value(run.context, "flopgate_shard");
    if (shard.empty()) continue;
    const auto part = Shard::parse(shard);
    if (!part) {
      throw InputError(
          fmt::format("{}: the shard '{}' is not {}", run.source, shard, Shard::kForm));
    }
    ++sets[{context_value(run.context, "flopgate_commit"), part->count}][part->index];
  }

  for (const auto& [key, copies] : sets) {
    const auto& [commit, count] = key;
    int most = 0;
    for (const auto& [index, times] : copies) most = std::max(most, times);
    std::string missing;
    int named = 0;
    for (int index = 1; named <= 8 && index <= count; ++index) {
      if (copies.contains(index) && copies.at(index) == most) continue;
      missing += named++ == 0 ? "" : ", ";
      missing += named > 8 ? "..." : fmt::format("{}/{}", index, count);
    }
    if (named == 0) continue;
    throw InputError(fmt::format(
        "{}: missing shard {}{}{}. Run what is missing again, or remove files of other runs",
        source, missing, sets.size() > 1 && !commit.empty() ? " of commit " + commit : "",
        most > 1 ? fmt::format(", where another is there {} times", most) : ""));
  }
}

}  // namespace flopgate::results
