#pragma once

#include "bench/peers/peer.hpp"
#include "flopgate/reduce.hpp"

namespace flopgate::bench {

using ReduceContender = Contender<ReduceProblem, ReduceArgs>;

// Both throw Refused where the library is missing.

/// cublasGemmEx and cuBLASLt's best 16 algorithms, with 64 MiB of workspace, at the type's own
/// precision.
GemmContender cublas_gemm();

/// The reduction as the slices times a vector of ones. D must be C.
ReduceContender cublas_gemv();

}  // namespace flopgate::bench
