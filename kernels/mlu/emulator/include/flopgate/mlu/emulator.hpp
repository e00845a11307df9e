#pragma once
// The host's view of the MLU emulator: which card it plays, what it counted, what it objects to.
// There is one emulated card in a process, and one host thread at a time may use it.

#include <array>
#include <cstdint>
#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>

namespace flopgate::mlu::emulator {

struct Profile {
  std::string_view name;
  /// The value of __BANG_ARCH__ on that card.
  int arch;
  int nram_kib;
  int wram_kib;
  int sram_kib;
  int clusters;

  /// The 2xx cards need aligned vectors of whole blocks, and saturate where others overflow.
  constexpr bool is_2xx() const { return arch < 300; }
};

inline constexpr int kCoresPerCluster = 4;
inline constexpr Profile kMlu270{"MLU270", 270, 512, 1024, 2048, 4};
/// The X4 card. Sources disagree on its SRAM, so this is the smaller figure.
inline constexpr Profile kMlu370{"MLU370", 372, 768, 1024, 2048, 8};
inline constexpr Profile kMlu590{"MLU590", 592, 512, 512, 2048, 12};
inline constexpr std::array kProfiles{kMlu270, kMlu370, kMlu590};

/// The card that kernels run on: an MLU370 until another is selected.
const Profile& profile();
void select(const Profile& card);

enum class Space { gdram, ldram, sram, nram, wram };
inline constexpr int kSpaces = 5;
std::string_view name(Space space);

/// What kernels did. Exact, and the same on every host.
struct Counts {
  /// Calls of intrinsics, copies and syncs included, over all tasks.
  std::int64_t calls = 0;
  /// Elements that went through vector intrinsics, and the products among them.
  std::int64_t elements = 0;
  std::int64_t multiplies = 0;
  /// The elements of each launch's busiest task.
  std::int64_t busiest_task_elements = 0;
  std::int64_t tasks = 0;
  /// The declared size of the NRAM arrays that one launch used, at most.
  std::int64_t peak_nram_bytes = 0;
  /// Bytes copied to or from DRAM with no vector work issued to hide the wait.
  std::int64_t exposed_bytes = 0;
  /// Bytes copied, by source and then destination Space.
  std::array<std::array<std::int64_t, kSpaces>, kSpaces> copied{};

  std::int64_t bytes(Space from, Space to) const {
    return copied.at(static_cast<std::size_t>(from)).at(static_cast<std::size_t>(to));
  }
  bool operator==(const Counts&) const = default;
};

/// The counts of the kernels that ran since the last call. A kernel runs when its queue is synced.
Counts take_counts();

enum class Rule {
  capacity,
  alignment,
  length,
  address_space,
  direction,
  bounds,
  overlap,
  sync,
  availability,
  barrier,
  launch,
};
std::string_view name(Rule rule);

/// An intrinsic or a launch, and where it was written.
struct Site {
  std::string_view intrinsic;
  std::source_location where;
};

/// Thrown by the launch or the cnrtQueueSync that runs a kernel which breaks a rule of the card.
struct Violation : std::runtime_error {
  Violation(const Site& at, Rule broken, const std::string& detail);
  Site site;
  Rule rule;
};

}  // namespace flopgate::mlu::emulator
