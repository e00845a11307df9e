#pragma once
// Shapes that come from outside the suite tables: a seeded generator, or a user's file.

#include <cstdint>
#include <string>
#include <vector>

namespace flopgate::bench {

struct Shape {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  bool operator==(const Shape&) const = default;
};

/// m, n and k are each 2^u with u uniform in [5, 14), the same on every platform. m and n round up
/// to a multiple of 32 below 128 and of 128 from there; k to a multiple of 16.
std::vector<Shape> schmoo(int count, std::uint64_t seed);

/// One shape on each line, under an optional header that names the columns. Throws UsageError.
std::vector<Shape> read_shapes(const std::string& path);

}  // namespace flopgate::bench
