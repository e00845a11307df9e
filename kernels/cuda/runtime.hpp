#pragma once
// Errors, facts about the current device, and launches.

#include <cuda_runtime_api.h>

#include <cstdint>
#include <stdexcept>

namespace flopgate::cuda {

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws Error, saying what was being done.
void check(cudaError_t status, const char* action);

struct Device {
  /// 90 for an H100.
  int capability = 0;
  int sms = 0;
  int l2_bytes = 0;
  int shared_bytes_per_sm = 0;
};

/// Creates no context, so it touches no device memory.
Device current_device();

/// The architecture that a kernel's code was generated for, such as 90.
int compiled_for(const void* kernel);

struct Geometry {
  int threads = 0;
  int shared_bytes = 0;
  /// Blocks in a cluster, along x.
  int cluster = 1;
};

/// A kernel with one parameter. From sm_90 on it is launched while the stream's previous kernel is
/// still running, which hides about a microsecond, so it must call ptx::await_previous_kernel()
/// before it touches global memory.
class UntypedLauncher {
 public:
  UntypedLauncher(const void* kernel, Geometry geometry);

  /// How many blocks the whole device runs at once.
  int resident_blocks() const;

 protected:
  void launch(dim3 grid, const void* parameter, void* stream) const;

 private:
  const void* kernel_;
  Geometry geometry_;
  bool overlaps_;
};

template <class Parameter>
class Launcher : public UntypedLauncher {
 public:
  Launcher(void (*kernel)(Parameter), Geometry geometry)
      : UntypedLauncher(reinterpret_cast<const void*>(kernel), geometry) {}

  void operator()(dim3 grid, const Parameter& parameter, void* stream) const {
    launch(grid, static_cast<const void*>(&parameter), stream);
  }
};

/// A grid's x size. Throws Refused beyond the hardware's limit.
unsigned grid_size(std::int64_t blocks);

}  // namespace flopgate::cuda
