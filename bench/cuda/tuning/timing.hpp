#pragma once
// A line of flopgate-sweep's output, which flopgate-fit reads: numbers, separated by spaces.

#include <istream>
#include <ostream>
#include <type_traits>

#include "kernels/cuda/hopper/choice.hpp"

namespace flopgate::bench {

struct Timing {
  cuda::Device device;
  GemmProblem problem;
  cuda::hopper::Choice choice;
  double microseconds = 0;

  template <class Visit>
  void each_field(Visit visit) {
    const auto each = [&](auto&... fields) { (visit(fields), ...); };
    each(device.sms, device.l2_bytes, device.shared_bytes_per_sm);
    each(problem.type, problem.layout.a, problem.layout.b, problem.m, problem.n, problem.k);
    cuda::hopper::Shape& shape = choice.shape;
    each(shape.engine, shape.m, shape.n, shape.warps_m, shape.warps_n);
    each(choice.resident, choice.sharing.a, choice.sharing.b, choice.cluster_k, choice.slices,
         choice.deep_buffers, choice.transposes, choice.relays, microseconds);
  }
};

inline std::ostream& operator<<(std::ostream& out, Timing timing) {
  timing.each_field([&]<class Field>(Field field) {
    out << static_cast<std::conditional_t<std::is_enum_v<Field>, int, Field>>(field) << ' ';
  });
  return out << '\n';
}

inline std::istream& operator>>(std::istream& in, Timing& timing) {
  timing.each_field([&]<class Field>(Field& field) {
    std::conditional_t<std::is_enum_v<Field>, int, Field> number{};
    in >> number;
    field = static_cast<Field>(number);
  });
  return in;
}

}  // namespace flopgate::bench
