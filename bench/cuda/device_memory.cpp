#include "bench/cuda/device_memory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bench/verify/operands.hpp"
#include "kernels/arithmetic.hpp"
#include "kernels/cuda/runtime.hpp"

namespace flopgate::bench {

using cuda::check;

DeviceSpace device_space() {
  DeviceSpace space;
  check(cudaMemGetInfo(&space.free, &space.total), "asking for the free device memory");
  return space;
}

DeviceArea::~DeviceArea() {
  if (allocation_ != nullptr) cudaFree(allocation_);
}

std::byte* DeviceArea::grow(double bytes) {
  if (bytes <= capacity_) return static_cast<std::byte*>(allocation_);
  check(cudaFree(allocation_), "freeing device memory");
  allocation_ = nullptr;
  capacity_ = 0;
  // Allocating is slow, so leave room to grow, where there is room.
  const auto available = static_cast<double>(device_space().free);
  const double roomy = std::max(2 * bytes, 0x1p21);
  const double size = roomy < available / 4 ? roomy : bytes;
  if (size > available || cudaMalloc(&allocation_, static_cast<std::size_t>(size)) != cudaSuccess) {
    cudaGetLastError();
    throw std::runtime_error(
        fmt::format("does not fit in GPU memory: it needs {:.3g} GB, and {:.3g} GB is free",
                    bytes / 1e9, available / 1e9));
  }
  capacity_ = size;
  return static_cast<std::byte*>(allocation_);
}

cudaStream_t DeviceMemory::stream() {
  if (stream_ == nullptr) {
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "creating a stream");
  }
  return stream_;
}

void DeviceMemory::set(std::byte* target, std::byte value, std::int64_t bytes) {
  if (bytes == 0) return;
  check(cudaMemsetAsync(target, std::to_integer<int>(value), bytes, stream()), "filling memory");
}

void DeviceMemory::set_lines(std::byte* target, std::byte value, std::int64_t bytes,
                             std::int64_t lines, std::int64_t pitch) {
  if (lines == 1) return set(target, value, bytes);
  check(cudaMemset2DAsync(target, pitch, std::to_integer<int>(value), bytes, lines, stream()),
        "filling memory");
}

void DeviceMemory::copy(std::byte* target, const std::byte* source, std::int64_t bytes) {
  if (bytes == 0) return;
  check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, stream()), "copying memory");
}

void DeviceMemory::wait(const char* action) {
  check(cudaGetLastError(), action);
  check(cudaDeviceSynchronize(), action);
}

void DeviceMemory::run(const Launch& launch) {
  constexpr std::int64_t kGuard = 4096;
  const auto bytes = static_cast<std::int64_t>(launch.workspace_bytes);
  const Matrix scratch{workspace(bytes + 2 * kGuard + 4) + kGuard,
                       Scalar::f32,
                       {ceil_div(bytes, 4), 1, Order::n, ceil_div(bytes, 4)},
                       kGuard};
  poison(scratch);
  wait("preparing the operands");
  launch.enqueue(0, scratch.data, stream());
  wait("running the kernel");
  if (bytes > 0) check_guards(*this, scratch, "the workspace");
}

}  // namespace flopgate::bench
