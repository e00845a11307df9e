#pragma once
// Checks every element of a batched reduction against a plain loop in double precision.

#include "bench/cuda/device_memory.hpp"
#include "bench/verify/operands.hpp"
#include "flopgate/reduce.hpp"

namespace flopgate::bench {

class ReduceCheck {
 public:
  /// Lays out and fills the operands: integers in -8..7, which must come out exactly, or reals.
  /// `in_place` makes D the same matrix as C, as a BLAS needs.
  ReduceCheck(DeviceMemory& memory, const ReduceProblem& problem, bool integers, bool in_place,
              int copies = 1);

  const Operands& operands() const { return operands_; }
  Launch bind(const ReducePlan& plan) const;
  void reset_output();
  /// Returns the worst error relative to the sum of magnitudes. Throws WrongResult.
  double verify();

 private:
  Matrix output() const { return operands_.at(in_place_ ? 1 : 2); }

  DeviceMemory& memory_;
  ReduceProblem problem_;
  bool integers_;
  bool in_place_;
  Operands operands_;
};

}  // namespace flopgate::bench
