#include "kernels/mlu/emulator/core.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace flopgate::mlu::emulator {

Position position{};
Core* running_core = nullptr;
Counts counts;
std::int64_t device_ticks = 0;

namespace {

using std::string;
using std::to_string;

std::string_view sync_of(Stream stream) {
  return std::array{"__sync_io", "__sync_move", "__sync_compute"}.at(
      static_cast<std::size_t>(stream));
}

/// Scalar code is not watched, but what it stored during a copy shows when the copy ends.
void complete(const Transfer& transfer) {
  const Region& dst = transfer.dst.region;
  for (std::int64_t index = 0; index < dst.pieces; ++index) {
    const std::byte* data = transfer.data.data() + index * dst.bytes;
    const bool src_kept =
        std::memcmp(data, transfer.src.region.piece(index).data(), dst.bytes) == 0;
    if (!src_kept || !is_poison(dst.piece(index))) {
      throw Violation(transfer.dst.site, Rule::sync,
                      string("scalar code wrote to its ") + (src_kept ? "dst" : "src") +
                          " before " + string(sync_of(transfer.stream)));
    }
    std::memcpy(dst.piece(index).data(), data, dst.bytes);
  }
}

}  // namespace

Counts take_counts() { return std::exchange(counts, {}); }

void Core::drain(Stream stream) {
  for (const Transfer& transfer : transfers) {
    if (transfer.stream != stream) continue;
    complete(transfer);
    if (stream == Stream::io && transfer.elements_before == elements) {
      counts.exposed_bytes += std::ssize(transfer.data);
    }
  }
  std::erase_if(transfers, [&](const Transfer& transfer) { return transfer.stream == stream; });
  if (stream == Stream::compute) computing.clear();
}

void Core::drain() {
  for (const Stream stream : {Stream::io, Stream::move, Stream::compute}) drain(stream);
}

Call::Call(const Site& site) : site_(site), core_(running_core) {
  if (core_ == nullptr) fail(Rule::launch, "it was called outside a launched kernel");
}

bool Call::executes(bool on_memory_core) const {
  if (on_memory_core != (core_->position.core == kMemoryCore)) return false;
  ++counts.calls;
  ++device_ticks;
  return true;
}

void Call::fail(Rule rule, const string& detail) const { throw Violation(site_, rule, detail); }

void Call::require_arch(int arch, std::string_view cards) const {
  if (profile().arch < arch) fail(Rule::availability, "it needs " + string(cards));
}

void Call::length(std::string_view role, std::int64_t count, std::int64_t on_2xx,
                  std::int64_t anywhere) const {
  const std::int64_t multiple = profile().is_2xx() ? on_2xx : anywhere;
  if (count > 0 && count % multiple == 0) return;
  fail(Rule::length, string(role) + " is " + to_string(count) + " and must be " +
                         (count > 0 ? "a multiple of " + to_string(multiple) : "positive"));
}

void Call::aligned(std::string_view role, const void* address, std::int64_t bytes) const {
  const std::int64_t past = reinterpret_cast<std::intptr_t>(address) % bytes;
  if (past == 0) return;
  fail(Rule::alignment,
       string(role) + " is " + to_string(past) + " bytes past a multiple of " + to_string(bytes));
}

void Call::apart(const Region& dst, std::string_view role, const Region& src) const {
  if (dst.overlaps(src)) fail(Rule::overlap, "dst overlaps " + string(role));
}

Space Call::locate(std::string_view role, const Region& region) const {
  const std::optional<Block> block = find_block(region.first);
  if (!block) {
    fail(
        Rule::address_space,
        string(role) +
            " is in no cnrtMalloc allocation and no on-chip array (the emulator sees those "
            "declared at file scope or in a kernel's body, but not in a template or __mlu_func__)");
  }
  if (region.low() < block->begin || region.high() > block->end) {
    fail(Rule::bounds, string(role) + " covers bytes " + to_string(region.low() - block->begin) +
                           " to " + to_string(region.high() - block->begin) + " of " +
                           block->describe());
  }
  if (block->space == Space::sram && core_->sram_accesses == nullptr) {
    fail(Rule::address_space, string(role) + " is in SRAM, which needs a Union launch");
  }
  if (block->array != nullptr) allot(*block);
  return block->space;
}

void Call::allot(const Block& block) const {
  if (block.space == Space::ldram || !core_->allotment->used.insert(block.array).second) return;
  std::int64_t& bytes = core_->allotment->bytes.at(static_cast<std::size_t>(block.space));
  bytes += block.end - block.begin;
  int kib = profile().nram_kib;
  if (block.space == Space::wram) kib = profile().wram_kib;
  if (block.space == Space::sram) kib = profile().sram_kib;
  if (bytes > std::int64_t{kib} * 1024) {
    fail(Rule::capacity, "with " + block.describe() + " the kernel needs " + to_string(bytes) +
                             " bytes, and there are " + to_string(kib * 1024));
  }
  if (block.space == Space::nram) counts.peak_nram_bytes = std::max(counts.peak_nram_bytes, bytes);
}

void Call::separate(std::string_view role, const Access& access, const Access& earlier,
                    std::string_view sync) const {
  if (access.use == Use::read && earlier.use == Use::read) return;
  if (!access.region.overlaps(earlier.region)) return;
  fail(Rule::sync, string(role) + " may still be " +
                       (earlier.use == Use::read ? "read" : "written") + " by the " +
                       string(earlier.site.intrinsic) + " at " + earlier.site.where.file_name() +
                       ":" + to_string(earlier.site.where.line()) + "; " + string(sync) +
                       " must come between them");
}

Access Call::touch(std::string_view role, const Region& region, Space space, Use use) const {
  const Access access{region, use, site_, core_->position.core};
  for (const Transfer& transfer : core_->transfers) {
    separate(role, access, transfer.dst, sync_of(transfer.stream));
    separate(role, access, transfer.src, sync_of(transfer.stream));
  }
  if (space == Space::sram) {
    for (const Access& earlier : *core_->sram_accesses) {
      if (earlier.core != access.core) separate(role, access, earlier, "__sync_cluster");
    }
    core_->sram_accesses->push_back(access);
  }
  return access;
}

void Call::after_compute(std::string_view role, const Access& access) const {
  for (const auto& [key, earlier] : core_->computing) {
    separate(role, access, earlier, sync_of(Stream::compute));
  }
}

void Call::begin_compute(const Access& access) const {
  core_->computing.try_emplace({access.region.first, access.region.bytes, access.use}, access);
}

Region Call::vector(std::string_view role, const Region& region, Use use) const {
  if (const Space space = locate(role, region); space != Space::nram) {
    fail(Rule::address_space,
         string(role) + " is in " + string(name(space)) + ", and vectors must be in NRAM");
  }
  if (profile().is_2xx()) aligned(role, region.first, 64);
  begin_compute(touch(role, region, Space::nram, use));
  return region;
}

void Call::count(std::int64_t elements, std::int64_t multiplies) const {
  core_->elements += elements;
  counts.elements += elements;
  counts.multiplies += multiplies;
}

}  // namespace flopgate::mlu::emulator
