#pragma once
// Which case of one run is which case of another.

#include <string>
#include <string_view>
#include <vector>

#include "tools/results/run.hpp"

namespace flopgate::judge {

/// A name without the segments that only say how long it was measured.
std::string case_key(std::string_view name);

/// One side is null for a case that the other alone has.
struct Pairing {
  const results::Case* base = nullptr;
  const results::Case* next = nullptr;
};

/// Pairs cases by key and occurrence, in the order of `next`, with the removed ones last.
std::vector<Pairing> match_cases(const results::Run& base, const results::Run& next);

}  // namespace flopgate::judge
