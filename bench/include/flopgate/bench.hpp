#pragma once

#include <vector>

#include "flopgate/gemm.hpp"
#include "flopgate/guest.hpp"

namespace flopgate {

/// The whole of flopgate-bench. `guests` take the place of the built-in kernels (--built-in keeps
/// those too): they are verified and timed on every suite, beside the peers. Returns 0, 1 if a case
/// was wrong or failed, or 2 for bad usage.
int bench_main(int argc, char** argv, const std::vector<GemmKernel>& guests = {});

}  // namespace flopgate
