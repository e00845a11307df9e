// Succeeds if both kernels present themselves as a card's, and multiply ones by ones.
#include <cstdint>
#include <vector>

#include "kernels/mlu/kernels.hpp"
#include "kernels/mlu/runtime.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): an exception is a failure of the test.
int main() {
  using namespace flopgate;
  constexpr std::uint16_t kOne = 0x3c00;
  constexpr std::uint16_t kSixtyFour = 0x5400;
  constexpr std::size_t kElements = 4096;
  constexpr std::size_t kBytes = 2 * kElements;
  for (const GemmKernel& kernel : {mlu::classic(), mlu::automatic()}) {
    std::vector<std::uint16_t> host(kElements, kOne);
    const mlu::Buffer ones = mlu::make_buffer(kBytes);
    const mlu::Buffer product = mlu::make_buffer(kBytes);
    const mlu::Queue queue = mlu::make_queue();
    mlu::copy(ones.get(), host.data(), kBytes, cnrtMemcpyHostToDev);
    kernel.plan({.type = Type::f16, .layout = kRowMajor, .m = 64, .n = 64, .k = 64})
        .launch({ones.get(), ones.get(), product.get(), nullptr, queue.get()});
    mlu::sync(queue);
    mlu::copy(host.data(), product.get(), kBytes, cnrtMemcpyDevToHost);
    if (kernel.backend != Backend::mlu || host != std::vector(kElements, kSixtyFour)) return 1;
  }
}
