#include "kernels/mlu/emulator/memory.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>

// The linker defines these around the rows that FLOPGATE_MLU_STORAGE emits, if there are any.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] const flopgate::mlu::emulator::Array __start_flopgate_mlu_arrays[];
extern "C" [[gnu::weak]] const flopgate::mlu::emulator::Array __stop_flopgate_mlu_arrays[];
// NOLINTEND(bugprone-reserved-identifier)

namespace flopgate::mlu::emulator {
namespace {

/// Far less than a card has, so that a huge request fails instead of exhausting the host.
constexpr std::size_t kGdramBytes = std::size_t{4} << 30;
constexpr std::size_t kGdramAlignment = 256;

struct Gdram {
  std::map<const void*, std::size_t> sizes;
  std::size_t used = 0;
};

/// Never destroyed: static objects elsewhere may free their buffers at exit.
Gdram& gdram() {
  static auto* const state = new Gdram;
  return *state;
}

std::intptr_t number(const void* address) { return reinterpret_cast<std::intptr_t>(address); }

}  // namespace

bool is_poison(std::span<const std::byte> bytes) {
  return bytes.empty() || (bytes[0] == kPoison &&
                           std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0);
}

std::span<std::byte> Region::piece(std::int64_t index) const {
  return {static_cast<std::byte*>(const_cast<void*>(first)) + index * stride,
          static_cast<std::size_t>(bytes)};
}

std::intptr_t Region::low() const {
  return number(first) + std::min<std::int64_t>(0, (pieces - 1) * stride);
}

std::intptr_t Region::high() const {
  return number(first) + std::max<std::int64_t>(0, (pieces - 1) * stride) + bytes;
}

bool Region::overlaps(const Region& other) const {
  if (high() <= other.low() || other.high() <= low()) return false;
  const std::int64_t step = std::max<std::int64_t>(1, std::abs(other.stride));
  for (std::int64_t index = 0; index < pieces; ++index) {
    const std::intptr_t begin = number(first) + index * stride;
    if (begin >= other.high()) continue;
    // Only the other's lowest piece that ends after `begin` can start early enough.
    const std::int64_t past_first = begin - (other.low() + other.bytes);
    const std::int64_t next = past_first < 0 ? 0 : past_first / step + 1;
    if (other.low() + next * step < begin + bytes) return true;
  }
  return false;
}

std::string Block::describe() const {
  const std::string text =
      "the " + std::to_string(end - begin) + "-byte " + std::string(name(space));
  if (array == nullptr) return text + " allocation";
  return text + " array declared at " + array->file + ":" + std::to_string(array->line);
}

std::span<const Array> arrays() {
  return {__start_flopgate_mlu_arrays, __stop_flopgate_mlu_arrays};
}

Block block_of(const Array& array) {
  return {static_cast<Space>(array.space), number(array.begin), number(array.end), &array};
}

std::optional<Block> find_block(const void* address) {
  const auto holds = [at = number(address)](const Block& block) {
    return at >= block.begin && at < block.end + static_cast<std::intptr_t>(kGuardBytes);
  };
  for (const Array& array : arrays()) {
    if (holds(block_of(array))) return block_of(array);
  }
  const auto after = gdram().sizes.upper_bound(address);
  if (after == gdram().sizes.begin()) return {};
  const auto [start, size] = *std::prev(after);
  const Block block{Space::gdram, number(start), number(start) + static_cast<std::intptr_t>(size),
                    nullptr};
  return holds(block) ? std::optional(block) : std::nullopt;
}

void* allocate_gdram(std::size_t bytes) {
  if (bytes > kGdramBytes - gdram().used) return nullptr;
  const std::size_t padded = (bytes / kGdramAlignment + 2) * kGdramAlignment;
  void* pointer = std::aligned_alloc(kGdramAlignment, padded);
  if (pointer == nullptr) return nullptr;
  std::fill_n(static_cast<std::byte*>(pointer), padded, kPoison);
  gdram().sizes.emplace(pointer, bytes);
  gdram().used += bytes;
  return pointer;
}

bool free_gdram(void* pointer) {
  const auto node = gdram().sizes.extract(pointer);
  if (node.empty()) return false;
  gdram().used -= node.mapped();
  std::free(pointer);
  return true;
}

}  // namespace flopgate::mlu::emulator
