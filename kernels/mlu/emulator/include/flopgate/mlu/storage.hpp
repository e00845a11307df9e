#pragma once
// Makes `__nram__ half x[64];` a host array whose exact bounds and address space the emulator
// knows.
//
// A storage keyword comes before the type, so no C++ construct can see the array. The assembler
// can: each declaration gets a section of its own, a label in a later subsection marks its end,
// and a row in the section flopgate_mlu_arrays (the layout of Array) records both. g++ does not
// honour the section inside templates and inline functions; such an array counts as host memory.

#include <cstddef>
#include <cstdint>

namespace flopgate::mlu::emulator {

/// A poisoned zone of this size follows each array, to catch stores by scalar code.
inline constexpr std::size_t kGuardBytes = 64;

struct Array {
  std::byte* begin;
  std::byte* end;
  const char* file;
  std::int32_t line;
  /// The number of its Space.
  std::int32_t space;
};

}  // namespace flopgate::mlu::emulator

#define FLOPGATE_MLU_STORAGE(space) FLOPGATE_MLU_EXPAND(space, __COUNTER__, __LINE__)
#define FLOPGATE_MLU_EXPAND(space, id, line) FLOPGATE_MLU_ARRAY(space, id, line)
// clang-format off
#define FLOPGATE_MLU_ARRAY(space, id, line)                                    \
  asm(".ifndef .Lmlu_end" #id "\n" /* Inlining may repeat this statement. */   \
      ".pushsection .bss.mlu" #id ",\"aw\",%nobits\n"                          \
      ".subsection 1\n"                                                        \
      ".Lmlu_end" #id ": .skip 64\n"                                           \
      ".popsection\n"                                                          \
      ".pushsection .rodata\n"                                                 \
      ".Lmlu_file" #id ": .asciz \"" __FILE__ "\"\n"                           \
      ".popsection\n"                                                          \
      ".pushsection flopgate_mlu_arrays,\"awR\"\n"                             \
      ".balign 8\n"                                                            \
      ".quad .bss.mlu" #id ", .Lmlu_end" #id ", .Lmlu_file" #id "\n"           \
      ".long " #line ", " #space "\n"                                          \
      ".popsection\n"                                                          \
      ".endif");                                                               \
  static __attribute__((section(".bss.mlu" #id), aligned(64)))
// clang-format on
