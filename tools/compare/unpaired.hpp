#pragma once
// The estimator for runs that were not measured in pairs.
//
// Two processes of one binary differ by far more than their repetitions show: where the pages of
// a buffer land can cost 50% for the life of a process. With several processes, a case's own
// spread between them sets its interval. With one a side that spread cannot be measured, so it is
// bounded from what the files do show: the repetitions, and how the other cases moved.

#include <span>
#include <vector>

#include "tools/judge/judge.hpp"

namespace flopgate::compare {

/// Whether most cases should take the same time on both sides. Two versions of one program should;
/// two families of cases need not, and how their ratios scatter then says little about noise.
enum class Sides { versions, families };

/// `low` holds at `alpha`. `high` holds at 95%, and is below 1 only if that holds at `alpha` too.
std::vector<judge::Estimate> estimate_unpaired(std::span<const judge::Matched> cases, double alpha,
                                               Sides sides = Sides::versions);

}  // namespace flopgate::compare
