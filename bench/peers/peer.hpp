#pragma once

#include <functional>
#include <string>
#include <vector>

#include "flopgate/gemm.hpp"

namespace flopgate::bench {

/// A kernel as the bench sees it. A vendor's library stands behind the same contract as ours, and
/// may offer several plans in place of `kernel.plan`; the bench keeps the fastest.
template <class Problem, class Args>
struct Contender {
  Kernel<Problem, Args> kernel;
  /// Set for a peer.
  std::string version = {};
  /// The same list whatever alpha and a non-zero beta are. A launch may still throw Refused.
  std::function<std::vector<Plan<Args>>(const Problem&)> candidates = {};

  std::vector<Plan<Args>> plans(const Problem& problem) const {
    return candidates ? candidates(problem) : std::vector{kernel.plan(problem)};
  }
};

using GemmContender = Contender<GemmProblem, GemmArgs>;

}  // namespace flopgate::bench
