#pragma once
// What stands in for <<<...>>> on the emulator. Kernels reach it through FLOPGATE_MLU_LAUNCH.

#include <cnrt.h>

#include <functional>
#include <type_traits>
#include <utility>

#include "flopgate/mlu/emulator.hpp"

namespace flopgate::mlu::emulator {

struct Launch {
  Site site;
  cnrtDim3_t dim;
  cnrtFunctionType_t type;
  cnrtQueue_t queue;
};

/// Scalar code may follow a pointer argument unseen, so it is checked when it is passed.
void check_pointer_argument(const Site& site, const void* pointer);
void enqueue_body(const Launch& launch, std::function<void()> body);

template <class Kernel, class... Args>
void enqueue(const Launch& launch, Kernel kernel, Args... args) {
  [[maybe_unused]] const auto check = [&]<class Arg>([[maybe_unused]] const Arg& arg) {
    if constexpr (std::is_pointer_v<Arg>) check_pointer_argument(launch.site, arg);
  };
  (check(args), ...);
  enqueue_body(launch, [kernel, ... args = std::move(args)] { kernel(args...); });
}

}  // namespace flopgate::mlu::emulator
