#pragma once
// A sharded run says "I/N" in its context's flopgate_shard.

#include <span>
#include <string>

#include "tools/results/run.hpp"

namespace flopgate::results {

/// An InputError unless the shards of each commit among `runs` are all there, equally often.
void require_all_shards(std::span<const Run> runs, const std::string& source);

}  // namespace flopgate::results
