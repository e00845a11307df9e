#pragma once

#include <vector>

#include "flopgate/gemm.hpp"

namespace flopgate {

/// The whole of flopgate-bench. `guests` are verified and timed on every suite, beside the
/// built-in kernels and the peers. Returns 0, 1 if a case was wrong or failed, or 2 for bad usage.
int bench_main(int argc, char** argv, const std::vector<GemmKernel>& guests = {});

}  // namespace flopgate
