#pragma once
// The launch line: all that differs between a kernel file's cncc build and its emulated one.
//
//   FLOPGATE_MLU_LAUNCH(kernel, dim, cnrtFuncTypeBlock, queue, a, b, n);

#include <cnrt.h>

#ifdef FLOPGATE_MLU_EMULATED
#include "flopgate/mlu/enqueue.hpp"
#define FLOPGATE_MLU_LAUNCH(kernel, dim, type, queue, ...)            \
  ::flopgate::mlu::emulator::enqueue(                                 \
      {{#kernel, std::source_location::current()}, dim, type, queue}, \
      [](const auto&... args) { kernel(args...); } __VA_OPT__(, ) __VA_ARGS__)
#else
// clang-format off
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define FLOPGATE_MLU_LAUNCH(kernel, dim, type, queue, ...) kernel<<<dim, type, queue>>>(__VA_ARGS__)
// clang-format on
#endif
