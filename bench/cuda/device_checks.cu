// The kernels behind verification: plain loops in double precision.
#include "bench/cuda/device_memory.hpp"
#include "bench/cuda/elements.cuh"
#include "kernels/arithmetic.hpp"
#include "kernels/cuda/tile.cuh"

namespace flopgate::bench {

void DeviceMemory::fill(const Matrix& matrix, const Pattern& pattern) {
  const Extent extent = matrix.extent;
  for_each_index(extent.rows * extent.columns, stream(), [=] __device__(std::int64_t i) {
    const std::int64_t outer = i / extent.inner();
    const std::int64_t inner = i - outer * extent.inner();
    const double value =
        extent.order == Order::n ? pattern.at(inner, outer) : pattern.at(outer, inner);
    set_element(matrix, outer * extent.ld + inner, value);
  });
}

std::vector<double> DeviceMemory::times(const Matrix& matrix, std::span<const double> vector) {
  const double* weights = upload(vector);
  const Extent extent = matrix.extent;
  // A row is cut into pieces, each for one thread or, where rows are contiguous, for one warp.
  const int lanes = extent.order == Order::n ? 1 : 32;
  const std::int64_t piece = 64 * lanes;
  const std::int64_t count = extent.rows * ceil_div(extent.columns, piece) * lanes;
  double* sums = answer<double>(extent.rows);
  for_each_index(count, stream(), [=] __device__(std::int64_t i) {
    const std::int64_t row = i / lanes % extent.rows;
    const std::int64_t first = i / lanes / extent.rows * piece;
    double sum = 0;
    for (std::int64_t j = first + i % lanes; j < min(first + piece, extent.columns); j += lanes) {
      sum += element(matrix, row, j) * weights[j];
    }
    if (lanes > 1) sum = cuda::warp_sum(sum);
    if (i % lanes == 0) atomicAdd(sums + row, sum);
  });
  return fetch(sums, extent.rows);
}

std::vector<double> DeviceMemory::gather(const Matrix& matrix,
                                         std::span<const Position> positions) {
  const Position* at = upload(positions);
  double* values = answer<double>(positions.size());
  for_each_index(std::ssize(positions), stream(), [=] __device__(std::int64_t i) {
    values[i] = element(matrix, at[i].row, at[i].column);
  });
  return fetch(values, positions.size());
}

std::vector<Dot> DeviceMemory::dots(const Matrix& a, const Matrix& b,
                                    std::span<const Position> positions) {
  const Position* at = upload(positions);
  Dot* dots = answer<Dot>(positions.size());
  constexpr int kThreadsEach = 512;
  for_each_index(std::ssize(positions) * kThreadsEach, stream(), [=] __device__(std::int64_t i) {
    const Position position = at[i / kThreadsEach];
    Dot dot;
    for (std::int64_t k = i % kThreadsEach; k < a.extent.columns; k += kThreadsEach) {
      const double product = element(a, position.row, k) * element(b, k, position.column);
      dot.value += product;
      dot.magnitude += fabs(product);
    }
    dot = {cuda::warp_sum(dot.value), cuda::warp_sum(dot.magnitude)};
    if (i % 32 != 0) return;
    atomicAdd(&dots[i / kThreadsEach].value, dot.value);
    atomicAdd(&dots[i / kThreadsEach].magnitude, dot.magnitude);
  });
  return fetch(dots, positions.size());
}

std::optional<std::int64_t> DeviceMemory::first_damage(const Matrix& matrix) {
  const std::int64_t count = matrix.forbidden_bytes();
  auto* from_end = answer<long long>(1);
  for_each_index(count, stream(), [=] __device__(std::int64_t i) {
    if (matrix.data[matrix.forbidden_offset(i)] != matrix.poison()) atomicMax(from_end, count - i);
  });
  const long long distance = fetch(from_end, 1)[0];
  return distance == 0 ? std::nullopt : std::optional<std::int64_t>(count - distance);
}

}  // namespace flopgate::bench
