#pragma once

#include <stdexcept>
#include <string_view>
#include <vector>

#include "bench/verify/memory.hpp"

namespace flopgate::bench {

struct WrongResult : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A case's matrices laid out between guards, in `copies` identical sets.
class Operands {
 public:
  /// Places `matrices` (whose data and guard are ignored) `offset` bytes past page boundaries.
  /// The last is the output.
  Operands(Memory& memory, std::vector<Matrix> matrices, int offset = 0, int copies = 1);

  Matrix at(std::size_t index, int copy = 0) const {
    return matrices_[index].moved(copy * stride_);
  }
  int copies() const { return copies_; }
  /// Makes every set equal to the first.
  void replicate(Memory& memory) const;

 private:
  std::vector<Matrix> matrices_;
  std::byte* base_ = nullptr;
  std::int64_t stride_ = 0;
  int copies_;
};

/// Throws WrongResult, naming the place, if the matrix's guards or padding were written.
void check_guards(Memory& memory, const Matrix& matrix, std::string_view name);

}  // namespace flopgate::bench
