#pragma once
// The estimator of `ab` and `bisect`. The i-th samples of the two sides come from two fresh
// processes run back to back in random order, so drift cancels in their ratio and the log ratio of
// unchanged code is symmetric about zero, however heavy its tails.

#include "tools/judge/judge.hpp"

namespace flopgate::judge {

/// The context key under which both sides of one measurement carry the same token.
inline constexpr const char* kPairingKey = "flopgate_pairing";

bool are_paired(const results::Run& base, const results::Run& next);

std::vector<Estimate> estimate_paired(std::span<const Matched> cases, double alpha);

}  // namespace flopgate::judge
