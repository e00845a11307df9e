#pragma once
// Which machine a case's time depends on. Host names and clock rates are no part of it: one is a
// container's id in CI, the other an idle clock.

#include <optional>
#include <string>
#include <string_view>

#include "tools/results/run.hpp"

namespace flopgate::results {

/// The model that the context declares for the case's backend, such as "NVIDIA H100 80GB HBM3", or
/// "any". Empty for benchmarks that declare none.
std::string device_of(const Context& context, std::string_view case_name);

/// How two machines differ as far as this case can tell, such as "2 CPUs against 8"; nothing when
/// they are the same. Only fields that both have count: a device's model alone for its cases, and
/// the CPU's model, count and caches for the rest.
std::optional<std::string> machine_difference(const Context& base, const Context& next,
                                              std::string_view case_name);

}  // namespace flopgate::results
