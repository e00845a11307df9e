#pragma once

#include "bench/catalog.hpp"

namespace flopgate::bench {

/// The kernel-only and round-trip cases of a card. add_mlu_cases calls it only in a cncc build.
void add_card_cases(Catalog& catalog);

}  // namespace flopgate::bench
