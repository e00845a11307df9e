#pragma once
// The card's memory: declared arrays and GDRAM allocations, each a block with exact bounds.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "flopgate/mlu/emulator.hpp"
#include "flopgate/mlu/storage.hpp"

namespace flopgate::mlu::emulator {

/// A NaN as half and as float, so whatever is computed from fresh memory shows.
inline constexpr std::byte kPoison{0xff};

bool is_poison(std::span<const std::byte> bytes);

/// The bytes that an operand covers: `pieces` runs of `bytes`, `stride` apart.
struct Region {
  const void* first = nullptr;
  std::int64_t bytes = 0;
  std::int64_t stride = 0;
  std::int64_t pieces = 1;

  std::span<std::byte> piece(std::int64_t index) const;
  /// The lowest address, and the one past the highest.
  std::intptr_t low() const;
  std::intptr_t high() const;
  bool overlaps(const Region& other) const;
};

struct Block {
  Space space;
  std::intptr_t begin;
  std::intptr_t end;
  /// Null for a GDRAM allocation.
  const Array* array;

  std::string describe() const;
};

/// Every array that this program declares in NRAM, WRAM, SRAM or LDRAM.
std::span<const Array> arrays();
Block block_of(const Array& array);

/// The block that holds the address, or whose guard zone does. Empty for host memory.
std::optional<Block> find_block(const void* address);

/// Poisoned GDRAM, or null when the card is full.
void* allocate_gdram(std::size_t bytes);
/// False if this is not the start of a live allocation.
bool free_gdram(void* pointer);

}  // namespace flopgate::mlu::emulator
