#include "bench/verify/host_memory.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <cstring>
#include <stdexcept>

#include "kernels/arithmetic.hpp"

namespace flopgate::bench {
namespace {

/// Calls `visit` with the matrix's data as a typed pointer.
template <class Visit>
void with_elements(const Matrix& matrix, Visit visit) {
  switch (matrix.scalar) {
    case Scalar::f16:
      return visit(reinterpret_cast<Half*>(matrix.data));
    case Scalar::f32:
      return visit(reinterpret_cast<float*>(matrix.data));
    case Scalar::f64:
      return visit(reinterpret_cast<double*>(matrix.data));
    default:
      throw Refused(fmt::format("{} cannot be verified on the host", name(matrix.scalar)));
  }
}

/// Visits the elements in memory order.
template <class Visit>
void for_each_element(const Matrix& matrix, Visit visit) {
  const Extent extent = matrix.extent;
  with_elements(matrix, [&](auto* data) {
    for (std::int64_t outer = 0; outer < extent.outer(); ++outer) {
      auto* line = data + outer * extent.ld;
      if (extent.order == Order::n) {
        for (std::int64_t i = 0; i < extent.rows; ++i) visit(line[i], i, outer);
      } else {
        for (std::int64_t i = 0; i < extent.columns; ++i) visit(line[i], outer, i);
      }
    }
  });
}

}  // namespace

std::byte* HostMemory::Area::grow(double bytes) {
  if (bytes <= capacity_) return data_.get();
  const double installed =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  data_.reset();
  capacity_ = 0;
  // On huge pages the operands map onto the caches the same way in every process.
  constexpr std::size_t kHugePage = 2 << 20;
  if (bytes < 0.9 * installed) {
    const std::size_t size = round_up(static_cast<std::size_t>(bytes), kHugePage);
    data_.reset(static_cast<std::byte*>(std::aligned_alloc(kHugePage, size)));
    if (data_) {
      madvise(data_.get(), size, MADV_HUGEPAGE);
      capacity_ = static_cast<double>(size);
      return data_.get();
    }
  }
  throw std::runtime_error(
      fmt::format("does not fit in memory: it needs {:.3g} GB, and this machine has {:.3g} GB",
                  bytes / 1e9, installed / 1e9));
}

std::byte* HostMemory::reserve(double bytes) { return operands_.grow(bytes); }

void HostMemory::set(std::byte* target, std::byte value, std::int64_t bytes) {
  std::memset(target, std::to_integer<int>(value), bytes);
}

void HostMemory::copy(std::byte* target, const std::byte* source, std::int64_t bytes) {
  std::memcpy(target, source, bytes);
}

void HostMemory::fill(const Matrix& matrix, const Pattern& pattern) {
  for_each_element(matrix, [pattern]<class T>(T& element, std::int64_t row, std::int64_t column) {
    element = static_cast<T>(pattern.at(row, column));
  });
}

std::vector<double> HostMemory::times(const Matrix& matrix, std::span<const double> vector) {
  std::vector<double> product(matrix.extent.rows);
  for_each_element(matrix, [sums = product.data(), vector](const auto& element, std::int64_t row,
                                                           std::int64_t column) {
    sums[row] += static_cast<double>(element) * vector[column];
  });
  return product;
}

std::vector<double> HostMemory::gather(const Matrix& matrix, std::span<const Position> positions) {
  std::vector<double> values;
  with_elements(matrix, [&](const auto* data) {
    for (const auto [row, column] : positions) {
      values.push_back(static_cast<double>(data[matrix.extent.offset(row, column)]));
    }
  });
  return values;
}

std::vector<Dot> HostMemory::dots(const Matrix& a, const Matrix& b,
                                  std::span<const Position> positions) {
  std::vector<Dot> sums(positions.size());
  with_elements(a, [&]<class T>(const T* left) {
    const auto* right = reinterpret_cast<const T*>(b.data);
    for (std::int64_t k = 0; k < a.extent.columns; ++k) {
      for (std::size_t i = 0; i < positions.size(); ++i) {
        const double product = static_cast<double>(left[a.extent.offset(positions[i].row, k)]) *
                               static_cast<double>(right[b.extent.offset(k, positions[i].column)]);
        sums[i].value += product;
        sums[i].magnitude += std::abs(product);
      }
    }
  });
  return sums;
}

std::optional<std::int64_t> HostMemory::first_damage(const Matrix& matrix) {
  for (std::int64_t i = 0, count = matrix.forbidden_bytes(); i < count; ++i) {
    if (matrix.data[matrix.forbidden_offset(i)] != matrix.poison()) return i;
  }
  return std::nullopt;
}

void HostMemory::run(const Launch& launch) {
  std::byte* scratch = workspace(launch.workspace_bytes);
  if (scratch != nullptr) std::memset(scratch, 0xFF, launch.workspace_bytes);
  launch.enqueue(0, scratch, nullptr);
}

}  // namespace flopgate::bench
