#pragma once
// CNRT with exceptions and owners, the same on a card and on the emulator.

#include <cnrt.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "flopgate/kernel.hpp"

namespace flopgate::mlu {

#ifdef FLOPGATE_MLU_EMULATED
inline constexpr Backend kBackend = Backend::mlu_emu;
#else
inline constexpr Backend kBackend = Backend::mlu;
#endif

inline void check(cnrtRet_t result, std::string_view call) {
  if (result == cnrtSuccess) return;
  // CNRT keeps the error, and the next launch's check would report it as its own.
  static_cast<void>(cnrtGetLastError());
  throw std::runtime_error(std::string(call) + ": " + cnrtGetErrorStr(result));
}

template <auto destroy>
struct Destroy {
  void operator()(auto* handle) const { static_cast<void>(destroy(handle)); }
};

using Buffer = std::unique_ptr<void, Destroy<cnrtFree>>;
using Queue = std::unique_ptr<std::remove_pointer_t<cnrtQueue_t>, Destroy<cnrtQueueDestroy>>;
using Notifier =
    std::unique_ptr<std::remove_pointer_t<cnrtNotifier_t>, Destroy<cnrtNotifierDestroy>>;

inline Buffer make_buffer(std::size_t bytes) {
  void* pointer = nullptr;
  check(cnrtMalloc(&pointer, std::max<std::size_t>(bytes, 1)), "cnrtMalloc");
  return Buffer(pointer);
}

inline Queue make_queue() {
  cnrtQueue_t queue = nullptr;
  check(cnrtQueueCreate(&queue), "cnrtQueueCreate");
  return Queue(queue);
}

inline Notifier make_notifier() {
  cnrtNotifier_t notifier = nullptr;
  check(cnrtNotifierCreate(&notifier), "cnrtNotifierCreate");
  return Notifier(notifier);
}

/// Blocks, but does not wait for any queue.
inline void copy(void* dst, const void* src, std::size_t bytes, cnrtMemTransDir_t direction) {
  if (bytes > 0) check(cnrtMemcpy(dst, const_cast<void*>(src), bytes, direction), "cnrtMemcpy");
}

inline void sync(const Queue& queue) { check(cnrtQueueSync(queue.get()), "cnrtQueueSync"); }

}  // namespace flopgate::mlu
