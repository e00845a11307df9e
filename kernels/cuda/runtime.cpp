#include "kernels/cuda/runtime.hpp"

#include <array>
#include <limits>
#include <string>

#include "flopgate/kernel.hpp"

namespace flopgate::cuda {
namespace {

int attribute(cudaDeviceAttr which) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device), "finding the current device");
  check(cudaDeviceGetAttribute(&value, which, device), "reading a device attribute");
  return value;
}

using Attributes = std::array<cudaLaunchAttribute, 2>;

cudaLaunchConfig_t configure(dim3 grid, Geometry geometry, bool overlaps, Attributes& attributes) {
  cudaLaunchConfig_t config{.gridDim = grid,
                            .blockDim = dim3(geometry.threads),
                            .dynamicSmemBytes = static_cast<std::size_t>(geometry.shared_bytes),
                            .attrs = attributes.data()};
  if (geometry.cluster > 1) {
    cudaLaunchAttribute& cluster = attributes.at(config.numAttrs++);
    cluster.id = cudaLaunchAttributeClusterDimension;
    cluster.val.clusterDim = {static_cast<unsigned>(geometry.cluster), 1, 1};
  }
  if (overlaps) {
    cudaLaunchAttribute& overlap = attributes.at(config.numAttrs++);
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
  }
  return config;
}

cudaFuncAttributes attributes_of(const void* kernel) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel),
        "loading a kernel (was it built for this GPU? see CMAKE_CUDA_ARCHITECTURES)");
  return attributes;
}

}  // namespace

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw Error(std::string("CUDA error while ") + action + ": " + cudaGetErrorString(status));
}

Device current_device() {
  return {.capability = 10 * attribute(cudaDevAttrComputeCapabilityMajor) +
                        attribute(cudaDevAttrComputeCapabilityMinor),
          .sms = attribute(cudaDevAttrMultiProcessorCount),
          .l2_bytes = attribute(cudaDevAttrL2CacheSize),
          .shared_bytes_per_sm = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor)};
}

int compiled_for(const void* kernel) { return attributes_of(kernel).ptxVersion; }

UntypedLauncher::UntypedLauncher(const void* kernel, Geometry geometry)
    : kernel_(kernel), geometry_(geometry) {
  const cudaFuncAttributes attributes = attributes_of(kernel);
  overlaps_ = attributes.ptxVersion >= 90;
  // The limit belongs to the function, which other plans share, so it only ever rises.
  if (geometry.shared_bytes > attributes.maxDynamicSharedSizeBytes) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) -
                                   static_cast<int>(attributes.sharedSizeBytes)),
          "raising a kernel's shared memory limit");
  }
}

int UntypedLauncher::resident_blocks() const {
  int count = 0;
  if (geometry_.cluster == 1) {
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&count, kernel_, geometry_.threads,
                                                        geometry_.shared_bytes),
          "reading a kernel's occupancy");
    return count * attribute(cudaDevAttrMultiProcessorCount);
  }
  Attributes attributes{};
  const cudaLaunchConfig_t config = configure(geometry_.cluster, geometry_, false, attributes);
  check(cudaOccupancyMaxActiveClusters(&count, kernel_, &config), "reading a kernel's occupancy");
  return count * geometry_.cluster;
}

void UntypedLauncher::launch(dim3 grid, const void* parameter, void* stream) const {
  if (grid.x == 0) return;
  Attributes attributes{};
  cudaLaunchConfig_t config = configure(grid, geometry_, overlaps_, attributes);
  config.stream = static_cast<cudaStream_t>(stream);
  std::array parameters{const_cast<void*>(parameter)};
  check(cudaLaunchKernelExC(&config, kernel_, parameters.data()), "launching a kernel");
}

unsigned grid_size(std::int64_t blocks) {
  if (blocks > std::numeric_limits<std::int32_t>::max()) {
    throw Refused("the problem needs over 2^31 blocks");
  }
  return static_cast<unsigned>(blocks);
}

}  // namespace flopgate::cuda
