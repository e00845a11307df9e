#pragma once
// Lets an MLU kernel be called on host operands, so that the host's verifier serves the card and
// the emulator alike.

#include <functional>

#include "flopgate/gemm.hpp"
#include "kernels/mlu/runtime.hpp"

namespace flopgate::bench {

/// A copy of one host matrix in GDRAM.
class Mirror {
 public:
  /// The host matrix must lie between guards of a page or more.
  Mirror(const void* host, const Extent& extent, Scalar scalar);

  void* data() const { return static_cast<std::byte*>(buffer_.get()) + before_; }
  void upload() const;
  void download() const;
  /// Brings back the guards too, for the verifier to inspect.
  void download_with_guards() const;

 private:
  std::byte* host_;
  std::size_t bytes_;
  std::size_t before_;
  mlu::Buffer buffer_;
};

/// A planned kernel with its operands on the device.
struct DeviceCall {
  const GemmProblem& problem;
  const GemmPlan& plan;
  Mirror a, b, c;
  mlu::Buffer workspace;
  mlu::Queue queue;

  void launch() const { plan.launch({a.data(), b.data(), c.data(), workspace.get(), queue.get()}); }
};

/// What a timer does between the copies in and the copy out.
using Driver = std::function<void(const DeviceCall&)>;

/// The same kernel, blocking, on host operands. A launch copies them in, runs the kernel once, and
/// copies C out; one whose `stream` points to a Driver runs that in the kernel's place.
GemmKernel bridged(GemmKernel kernel);

}  // namespace flopgate::bench
