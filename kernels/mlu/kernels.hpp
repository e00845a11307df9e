#pragma once
// The MLU rows of the kernel table. Their backend is mlu in a cncc build and mlu_emu in any other;
// in both, operands come from cnrtMalloc and the stream is a cnrtQueue_t.

#include "flopgate/gemm.hpp"

namespace flopgate::mlu {

GemmKernel classic();
GemmKernel automatic();

}  // namespace flopgate::mlu
