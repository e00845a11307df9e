#include "bench/verify/operands.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/arithmetic.hpp"

namespace flopgate::bench {

Operands::Operands(Memory& memory, std::vector<Matrix> matrices, int offset, int copies)
    : matrices_(std::move(matrices)), copies_(copies) {
  constexpr std::int64_t kPage = 4096;
  matrices_.back().is_output = true;
  double estimate = 0;
  for (Matrix& matrix : matrices_) {
    // Wide enough for a missing edge test to land in it: a few lines past the end.
    const std::int64_t line = matrix.extent.ld * matrix.element_bytes();
    matrix.guard = round_up(std::clamp<std::int64_t>(4 * line, 1, 1 << 18), kPage);
    // Counted in doubles first, as an absurd shape overflows 64 bits.
    estimate += static_cast<double>(line) * static_cast<double>(matrix.extent.outer()) +
                static_cast<double>(2 * matrix.guard + 2 * kPage);
  }
  base_ = memory.reserve(estimate * copies);
  for (Matrix& matrix : matrices_) {
    matrix.data = base_ + stride_ + matrix.guard + offset;
    stride_ += round_up(matrix.bytes() + 2 * matrix.guard + offset, kPage);
  }
}

void Operands::replicate(Memory& memory) const {
  for (int done = 1; done < copies_; done *= 2) {
    memory.copy(base_ + done * stride_, base_, std::min(done, copies_ - done) * stride_);
  }
}

void check_guards(Memory& memory, const Matrix& matrix, std::string_view name) {
  const std::optional<std::int64_t> damage = memory.first_damage(matrix);
  if (!damage) return;
  const std::int64_t offset = matrix.forbidden_offset(*damage);
  if (offset < 0) {
    throw WrongResult(fmt::format("wrote {} bytes before the start of {}", -offset, name));
  }
  if (offset >= matrix.bytes()) {
    throw WrongResult(fmt::format("wrote past the end of {}, from byte {}: is an edge unguarded?",
                                  name, offset - matrix.bytes()));
  }
  throw WrongResult(fmt::format(
      "wrote in the padding after {} {} of {}: is an edge unguarded, or the stride ignored?",
      matrix.extent.order == Order::n ? "column" : "row",
      offset / matrix.element_bytes() / matrix.extent.ld, name));
}

}  // namespace flopgate::bench
