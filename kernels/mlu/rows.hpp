#pragma once
// Copies of a block of rows between GDRAM and NRAM, in BANG C. Pitches are in elements.

#include <bang.h>

#include <cstdint>

namespace flopgate::mlu {

/// One strided copy moves all the rows, unless the pitch in bytes overflows its int.
constexpr std::int64_t kLongestPitch = INT32_MAX / 2;

/// Starts the copy; the caller syncs.
__mlu_func__ void load_rows(half* nram, int nram_pitch, const half* gdram, std::int64_t pitch,
                            int rows, int columns) {
  const int bytes = columns * 2;
  if (pitch <= kLongestPitch) {
    __memcpy_async(nram, gdram, bytes, GDRAM2NRAM, nram_pitch * 2, static_cast<int>(pitch * 2),
                   rows - 1);
    return;
  }
  for (int row = 0; row < rows; ++row) {
    __memcpy_async(nram + row * nram_pitch, gdram + row * pitch, bytes, GDRAM2NRAM);
  }
}

/// Starts the copy; the caller syncs.
__mlu_func__ void store_rows(half* gdram, std::int64_t pitch, const half* nram, int nram_pitch,
                             int rows, int columns) {
  const int bytes = columns * 2;
  if (pitch <= kLongestPitch) {
    __memcpy_async(gdram, nram, bytes, NRAM2GDRAM, static_cast<unsigned>(pitch * 2), nram_pitch * 2,
                   rows - 1);
    return;
  }
  for (int row = 0; row < rows; ++row) {
    __memcpy_async(gdram + row * pitch, nram + row * nram_pitch, bytes, NRAM2GDRAM);
  }
}

}  // namespace flopgate::mlu
