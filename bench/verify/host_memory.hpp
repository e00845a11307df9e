#pragma once

#include <cstdlib>
#include <memory>

#include "bench/verify/memory.hpp"

namespace flopgate::bench {

#ifdef __aarch64__
using Half = __fp16;
#else
using Half = _Float16;
#endif

class HostMemory : public Memory {
 public:
  std::byte* reserve(double bytes) override;
  void set(std::byte* target, std::byte value, std::int64_t bytes) override;
  void copy(std::byte* target, const std::byte* source, std::int64_t bytes) override;
  void fill(const Matrix& matrix, const Pattern& pattern) override;
  std::vector<double> times(const Matrix& matrix, std::span<const double> vector) override;
  std::vector<double> gather(const Matrix& matrix, std::span<const Position> positions) override;
  std::vector<Dot> dots(const Matrix& a, const Matrix& b,
                        std::span<const Position> positions) override;
  std::optional<std::int64_t> first_damage(const Matrix& matrix) override;
  void run(const Launch& launch) override;

  /// Scratch for a kernel, apart from the operands.
  std::byte* workspace(std::size_t bytes) { return workspace_.grow(static_cast<double>(bytes)); }

 private:
  class Area {
   public:
    std::byte* grow(double bytes);

   private:
    std::unique_ptr<std::byte, decltype(&std::free)> data_{nullptr, std::free};
    double capacity_ = 0;
  };

  Area operands_;
  Area workspace_;
};

}  // namespace flopgate::bench
