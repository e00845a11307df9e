#pragma once

#include <cuda_runtime_api.h>

#include "bench/verify/memory.hpp"

namespace flopgate::bench {

/// The current GPU's memory, in bytes.
struct DeviceSpace {
  std::size_t free = 0;
  std::size_t total = 0;
};

DeviceSpace device_space();

/// Device memory that only grows. It is first allocated when first needed.
class DeviceArea {
 public:
  DeviceArea() = default;
  DeviceArea(const DeviceArea&) = delete;
  DeviceArea& operator=(const DeviceArea&) = delete;
  ~DeviceArea();

  /// What it held is lost if it has to grow. Throws, with the sizes, if it cannot.
  std::byte* grow(double bytes);

 private:
  void* allocation_ = nullptr;
  double capacity_ = 0;
};

/// Verification's view of the current GPU. All its work goes on one stream.
class DeviceMemory final : public Memory {
 public:
  std::byte* reserve(double bytes) override { return operands_.grow(bytes); }
  void set(std::byte* target, std::byte value, std::int64_t bytes) override;
  void set_lines(std::byte* target, std::byte value, std::int64_t bytes, std::int64_t lines,
                 std::int64_t pitch) override;
  /// Either side may be on the host.
  void copy(std::byte* target, const std::byte* source, std::int64_t bytes) override;
  void fill(const Matrix& matrix, const Pattern& pattern) override;
  std::vector<double> times(const Matrix& matrix, std::span<const double> vector) override;
  std::vector<double> gather(const Matrix& matrix, std::span<const Position> positions) override;
  std::vector<Dot> dots(const Matrix& a, const Matrix& b,
                        std::span<const Position> positions) override;
  std::optional<std::int64_t> first_damage(const Matrix& matrix) override;
  void run(const Launch& launch) override;

  std::byte* workspace(std::size_t bytes) { return workspace_.grow(static_cast<double>(bytes)); }
  cudaStream_t stream();

  template <class T>
  const T* upload(std::span<const T> values) {
    std::byte* target = question_.grow(static_cast<double>(values.size_bytes()));
    copy(target, std::as_bytes(values).data(), static_cast<std::int64_t>(values.size_bytes()));
    return reinterpret_cast<const T*>(target);
  }

  /// Room for a kernel's results, which start as zeros.
  template <class T>
  T* answer(std::size_t count) {
    std::byte* room = answer_.grow(static_cast<double>(count * sizeof(T)));
    set(room, std::byte{0}, static_cast<std::int64_t>(count * sizeof(T)));
    return reinterpret_cast<T*>(room);
  }

  template <class T>
  std::vector<T> fetch(const T* source, std::size_t count) {
    std::vector<T> values(count);
    copy(reinterpret_cast<std::byte*>(values.data()), reinterpret_cast<const std::byte*>(source),
         static_cast<std::int64_t>(count * sizeof(T)));
    wait("verifying a result");
    return values;
  }

 private:
  void wait(const char* action);

  DeviceArea operands_;
  DeviceArea workspace_;
  DeviceArea question_;
  DeviceArea answer_;
  cudaStream_t stream_ = nullptr;
};

}  // namespace flopgate::bench
