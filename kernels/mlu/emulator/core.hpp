#pragma once
// One core running one task: what it has in flight, and the checks that every intrinsic makes.

#include <bang.h>

#include <functional>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "kernels/mlu/emulator/memory.hpp"

namespace flopgate::mlu::emulator {

/// A core's instruction streams run independently; each has its own sync.
enum class Stream { io, move, compute };
enum class Use { read, write };
enum class Barrier { cluster, all, all_ipu };

struct Access {
  Region region;
  Use use;
  Site site;
  int core;
};

/// An asynchronous copy. Until its sync the destination holds poison, which scalar code would read.
struct Transfer {
  Access dst;
  Access src;
  Stream stream;
  std::vector<std::byte> data;
  /// The core's elements when it began: any more by its sync ran beside it.
  std::int64_t elements_before;
};

/// The arrays that a launch has used; cncc allots them for its whole length.
struct Allotment {
  std::set<const Array*> used;
  std::array<std::int64_t, kSpaces> bytes{};
};

struct Core {
  Position position;
  Allotment* allotment = nullptr;
  /// The cluster's SRAM accesses since its last barrier. Null in a Block launch, which has no SRAM.
  std::vector<Access>* sram_accesses = nullptr;
  /// Blocks until the other cores arrive. Empty in a Block launch.
  std::function<void(Barrier, const Site&)> wait;

  std::vector<Transfer> transfers;
  /// Operands of vector work since the last compute sync, each once.
  std::map<std::tuple<const void*, std::int64_t, Use>, Access> computing;
  std::int64_t elements = 0;

  /// Waits for one stream, or for all.
  void drain(Stream stream);
  void drain();
};

/// Null outside a kernel.
extern Core* running_core;
extern Counts counts;
/// Intrinsic calls since the process began: the notifiers' clock.
extern std::int64_t device_ticks;

/// One call of an intrinsic on the running core.
class Call {
 public:
  explicit Call(const Site& site);

  /// Counts the call if this kind of core executes it. Both kinds run the same code, and each
  /// passes over the other's instructions.
  bool executes(bool on_memory_core = false) const;

  [[noreturn]] void fail(Rule rule, const std::string& detail) const;
  void require_arch(int arch, std::string_view cards) const;
  /// A count is positive, and a multiple of `anywhere`, or on 2xx cards of `on_2xx`.
  void length(std::string_view role, std::int64_t count, std::int64_t on_2xx,
              std::int64_t anywhere = 1) const;
  void aligned(std::string_view role, const void* address, std::int64_t bytes) const;
  void apart(const Region& dst, std::string_view role, const Region& src) const;

  /// Checks that the region lies in one block that the card has room for, and returns its space.
  Space locate(std::string_view role, const Region& region) const;
  /// Checks that nothing in flight conflicts with this use.
  Access touch(std::string_view role, const Region& region, Space space, Use use) const;
  /// Checks that vector work which conflicts with this asynchronous use has been waited for.
  void after_compute(std::string_view role, const Access& access) const;
  void begin_compute(const Access& access) const;

  /// Every check on an operand of a vector intrinsic.
  template <class T>
  Region vector(std::string_view role, const T* data, std::int64_t count, Use use) const {
    return vector(role, {data, count * static_cast<std::int64_t>(sizeof(T))}, use);
  }
  Region vector(std::string_view role, const Region& region, Use use) const;

  void count(std::int64_t elements, std::int64_t multiplies = 0) const;
  Core& core() const { return *core_; }

 private:
  void allot(const Block& block) const;
  void separate(std::string_view role, const Access& access, const Access& earlier,
                std::string_view sync) const;

  Site site_;
  Core* core_;
};

}  // namespace flopgate::mlu::emulator
