#pragma once
// A matrix times one vector, as a dot product for each of the matrix's rows along k. Its blocks are
// small and brief, so the next launch's take their places with hardly a pause for memory.

#include "flopgate/gemm.hpp"

namespace flopgate::cuda::hopper {

/// Whether m or n is 1, and both inputs run along k in whole, aligned packs of 16 bytes.
bool allows_dots(const GemmProblem& problem);

/// Whether they are also faster than the pipeline.
bool prefers_dots(const GemmProblem& problem);

GemmPlan plan_dots(const GemmProblem& problem);

}  // namespace flopgate::cuda::hopper
