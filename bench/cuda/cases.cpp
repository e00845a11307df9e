// The CUDA backend: its identity, its peer and its cases.
#include "bench/cuda/cases.hpp"

#include <fmt/format.h>

#include <memory>

#include "bench/gemm_cases.hpp"
#include "kernels/arithmetic.hpp"
#include "kernels/cuda/kernels.hpp"
#include "kernels/cuda/runtime.hpp"

namespace flopgate::bench {
namespace {

std::string driver_version() {
  int version = 0;
  cudaDriverGetVersion(&version);
  return fmt::format("CUDA {}.{}", version / 1000, version % 1000 / 10);
}

void add_wmma_cases(Catalog& catalog, Gpu& gpu) {
  const std::vector<Shape> tiles{{16, 16, 16}, {32, 16, 16}, {32, 32, 16}, {64, 32, 16}};
  const Catalog alone{.suite = {.gemm = {{Backend::cuda, tiles}}}};
  for (const GemmSetting& setting : gemm_settings(alone, Backend::cuda)) {
    add_gemm_case(catalog, gpu.testbed, "wmma", {cuda::warp_multiply()}, setting);
  }
}

/// A fault such as a bad address ruins the context, so later cases name it instead of being blamed.
void guard_context(Case& entry, int ordinal, const std::shared_ptr<std::string>& culprit) {
  entry.run = [run = entry.run, name = entry.name, ordinal, culprit](benchmark::State& state) {
    if (!culprit->empty()) throw cuda::Error("not run: the GPU faulted in " + *culprit);
    cuda::check(cudaSetDevice(ordinal), "starting the GPU");
    try {
      run(state);
    } catch (const std::exception&) {
      if (cudaDeviceSynchronize() != cudaSuccess) *culprit = name;
      throw;
    }
  };
}

}  // namespace

void add_cuda_cases(Catalog& catalog) {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  const int ordinal = catalog.options.device.value_or(0);
  if (status != cudaSuccess || ordinal >= count) {
    const std::string reason = status == cudaSuccess
                                   ? fmt::format("this machine has {} GPU(s)", count)
                                   : fmt::format("no usable GPU ({})", cudaGetErrorString(status));
    if (catalog.options.device) throw UsageError(fmt::format("--device={}: {}", ordinal, reason));
    catalog.left_out.push_back("CUDA cases: " + reason);
    return;
  }
  cudaDeviceProp properties{};
  cuda::check(cudaGetDeviceProperties(&properties, ordinal), "reading the GPU's properties");
  catalog.declare_device(Backend::cuda, properties.name);
  catalog.context["flopgate_driver"] = driver_version();
  catalog.context["flopgate_compiler"] += ", nvcc " FLOPGATE_NVCC;

  std::vector<GemmContender> gemm_peers;
  std::vector<ReduceContender> reduce_peers;
  try {
    gemm_peers.push_back(cublas_gemm());
    reduce_peers.push_back(cublas_gemv());
  } catch (const Refused& reason) {
    catalog.left_out.push_back(std::string("cublas: ") + reason.what());
  }

  // Never destroyed: the CUDA runtime may be gone by the time static objects are.
  static Gpu& gpu = *new Gpu;
  const std::size_t first = catalog.cases.size();
  add_gemm_cases(catalog, gpu.testbed, Backend::cuda, gemm_peers,
                 round_up(4096, 128 * properties.multiProcessorCount));
  if (catalog.suite.wmma) add_wmma_cases(catalog, gpu);
  add_reduce_cases(catalog, gpu, reduce_peers);
  if (catalog.suite.limits) add_gpu_limits(catalog, gpu, properties.major * 10 + properties.minor);
  const auto culprit = std::make_shared<std::string>();
  for (std::size_t i = first; i < catalog.cases.size(); ++i) {
    guard_context(catalog.cases[i], ordinal, culprit);
  }
}

}  // namespace flopgate::bench
