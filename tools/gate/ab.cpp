#include <fmt/core.h>

#include <random>

#include "tools/compare/compare.hpp"
#include "tools/gate/gate.hpp"
#include "tools/judge/paired.hpp"
#include "tools/judge/sequential.hpp"

namespace flopgate::gate {

Result ab(const run::Program& base, const run::Program& next, const judge::Policy& policy,
          const run::Plan& plan) {
  constexpr std::size_t kFewestPairs = 3;
  run::Sampler before(base, policy, false);
  run::Sampler after(next, policy, false);
  run::Campaign campaign({&before, &after}, plan);
  campaign.open();
  const std::string token = fmt::format("{:08x}", std::random_device()());
  before.annotate(judge::kPairingKey, token);
  after.annotate(judge::kPairingKey, token);

  // Judged just as `compare` judges the saved samples, so the two cannot disagree.
  const auto judge_now = [&] {
    return compare::compare({base.label, {before.run()}}, {next.label, {after.run()}}, {policy})
        .verdict;
  };
  campaign.pursue(
      [&] { return run::wishes_of(judge_now(), after.run(), kFewestPairs, judge::kLooks.back()); });

  Result result{judge_now(), before.run(), after.run()};
  note_versions(result.base, result.next, result.verdict);
  excuse_idle_shard(campaign, result.verdict);
  return result;
}

}  // namespace flopgate::gate
