// What every measuring command adds to its verdict.

#include <fmt/core.h>

#include <algorithm>

#include "common/names.hpp"
#include "tools/gate/gate.hpp"
#include "tools/judge/judge.hpp"

namespace flopgate::gate {
namespace {

std::string subject_of(const std::string& key) {
  constexpr std::string_view kPeer = kPeerKey;
  if (key.starts_with(kPeer)) return fmt::format("The peer {}", key.substr(kPeer.size()));
  if (key == "flopgate_compiler") return "The compiler";
  if (key == "flopgate_driver") return "The driver";
  if (key == "flopgate_sampling") return "Sampling";
  return key == "library_version" ? "Google Benchmark" : "";
}

}  // namespace

void excuse_idle_shard(const run::Campaign& campaign, judge::Verdict& verdict) {
  if (!campaign.is_part_of_more() || verdict.overall != judge::Overall::cannot_judge ||
      std::ranges::any_of(verdict.cases,
                          [](auto& c) { return c.gated && judge::was_compared(c); })) {
    return;
  }
  verdict.overall = judge::Overall::pass;
  verdict.reason = "Other shards have the cases to judge: this one has none.";
}

void note_versions(const results::Run& base, const results::Run& next, judge::Verdict& verdict) {
  for (const auto& [key, before] : base.context) {
    const std::string subject = subject_of(key);
    const std::string after = results::context_value(next.context, key);
    if (subject.empty() || after.empty() || after == before) continue;
    const std::string note = fmt::format("{} changed from {} to {}.", subject, before, after);
    if (std::ranges::count(verdict.notes, note) == 0) verdict.notes.push_back(note);
  }
}

}  // namespace flopgate::gate
