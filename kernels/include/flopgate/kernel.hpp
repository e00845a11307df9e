#pragma once
// The kernel contract, shared by every operation and by the vendors' libraries.

#include <cstddef>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace flopgate {

enum class Backend { cpu, cuda, mlu, mlu_emu };
enum class Scalar { i8, i32, f16, bf16, f32, f64 };

/// `n` is column-major and `t` is row-major.
enum class Order : char { n = 'n', t = 't' };

std::string_view name(Backend backend);
std::string_view name(Scalar scalar);

constexpr std::size_t size_of(Scalar scalar) {
  switch (scalar) {
    case Scalar::i8:
      return 1;
    case Scalar::f16:
    case Scalar::bf16:
      return 2;
    case Scalar::f64:
      return 8;
    default:
      return 4;
  }
}

/// Why a kernel cannot take a problem; empty when it can.
using Refusal = std::optional<std::string>;

/// Thrown by a plan step that finds out only then that it cannot take the problem.
struct Refused : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A kernel made ready for one problem. It keeps nothing derived from operands between launches.
template <class Args>
struct Plan {
  /// On a device, only enqueues work on `Args::stream`.
  std::function<void(const Args&)> launch;
  /// Scratch that the caller passes in `Args::workspace`: 256-byte aligned, with any contents.
  std::size_t workspace_bytes = 0;
  /// What was chosen for this problem, in a few words.
  std::string choice = {};
};

template <class Problem, class Args>
struct Kernel {
  std::string name;
  Backend backend = Backend::cpu;
  /// Whether the kernel exists for the problem's types and layout.
  std::function<bool(const Problem&)> covers;
  /// The support check for a covered problem. Cheap: it touches no device memory.
  std::function<Refusal(const Problem&)> refusal = [](const Problem&) { return Refusal{}; };
  /// May allocate or tune.
  std::function<Plan<Args>(const Problem&)> plan;
};

}  // namespace flopgate
