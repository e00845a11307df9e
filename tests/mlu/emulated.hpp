#pragma once

#include <bang.h>
#include <gmock/gmock.h>

#include <vector>

#include "flopgate/mlu/launch.hpp"
#include "kernels/mlu/runtime.hpp"

namespace flopgate::mlu::emulator {

/// Selects a card for a scope, with fresh counts.
struct OnCard {
  explicit OnCard(const Profile& card) : trace(__FILE__, __LINE__, std::string(card.name)) {
    select(card);
    take_counts();
  }
  OnCard(const OnCard&) = delete;
  ~OnCard() { select(kMlu370); }
  testing::ScopedTrace trace;
};

/// Runs the body as a kernel, to its end.
inline void run(const std::function<void()>& body, cnrtDim3_t dim = {1, 1, 1},
                cnrtFunctionType_t type = cnrtFuncTypeBlock) {
  FLOPGATE_MLU_LAUNCH(std::invoke, dim, type, nullptr, body);
  cnrtQueueSync(nullptr);
}

/// An array in GDRAM.
template <class T>
class OnDevice {
 public:
  explicit OnDevice(const std::vector<T>& values)
      : size_(values.size()), buffer_(make_buffer(size_ * sizeof(T))) {
    copy(get(), values.data(), size_ * sizeof(T), cnrtMemcpyHostToDev);
  }
  explicit OnDevice(std::size_t size) : OnDevice(std::vector<T>(size)) {}

  T* get() const { return static_cast<T*>(buffer_.get()); }
  std::vector<T> read() const {
    std::vector<T> values(size_);
    copy(values.data(), get(), size_ * sizeof(T), cnrtMemcpyDevToHost);
    return values;
  }

 private:
  std::size_t size_;
  Buffer buffer_;
};

}  // namespace flopgate::mlu::emulator
