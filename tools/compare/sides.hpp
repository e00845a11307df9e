#pragma once

#include <string>
#include <vector>

#include "tools/compare/compare.hpp"

namespace flopgate::compare {

/// Makes the runs of two sides fit to be merged and compared: one convention for threaded times,
/// families under common names, and no measurement from elsewhere where there is one from here.
void prepare_sides(Side& base, Side& next, const Options& options, std::vector<std::string>& notes);

}  // namespace flopgate::compare
