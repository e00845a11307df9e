// The copy and sync intrinsics.
#include <algorithm>
#include <cstring>

#include "kernels/mlu/emulator/core.hpp"

namespace flopgate::mlu::emulator {
namespace {

struct Copy {
  Region dst;
  Region src;
  Space from;
  Space to;
  bool strided;

  bool touches(Space space) const { return from == space || to == space; }
  bool plain_within_nram() const { return !strided && from == Space::nram && to == Space::nram; }
  Stream stream() const {
    if (touches(Space::gdram) || touches(Space::ldram)) return Stream::io;
    return plain_within_nram() ? Stream::compute : Stream::move;
  }
};

Copy plain(void* dst, const void* src, unsigned bytes, mluMemcpyDirection_t direction) {
  return {{dst, bytes},
          {src, bytes},
          static_cast<Space>(direction / kSpaces),
          static_cast<Space>(direction % kSpaces),
          false};
}

Copy strided(Copy copy, unsigned dst_stride, int src_stride, int segnum) {
  copy.strided = true;
  copy.dst.stride = dst_stride;
  copy.src.stride = src_stride;
  copy.dst.pieces = copy.src.pieces = std::int64_t{segnum} + 1;
  return copy;
}

void check_lengths(const Call& call, const Copy& copy) {
  const bool wram = copy.touches(Space::wram);
  int on_2xx = 1;
  if (wram) on_2xx = copy.strided ? 16 : 64;
  if (copy.plain_within_nram()) on_2xx = 128;
  call.length("the size", copy.dst.bytes, on_2xx, wram ? 16 : 1);
  if (!copy.strided) return;
  if (copy.dst.pieces < 1 || copy.dst.pieces > 65536) {
    call.fail(Rule::length,
              "segnum is " + std::to_string(copy.dst.pieces - 1) + " and must be 0 to 65535");
  }
  if (copy.dst.stride < copy.dst.bytes) {
    call.fail(Rule::length, "dst_stride is " + std::to_string(copy.dst.stride) +
                                " and must be at least the size, " +
                                std::to_string(copy.dst.bytes));
  }
  if (copy.to == Space::wram) call.length("dst_stride", copy.dst.stride, 8, 8);
}

void check_places(const Call& call, const Copy& copy) {
  const Space to = call.locate("dst", copy.dst);
  const Space from = call.locate("src", copy.src);
  if (from != copy.from || to != copy.to) {
    call.fail(Rule::direction, "it says " + std::string(name(copy.from)) + "2" +
                                   std::string(name(copy.to)) + ", but src is in " +
                                   std::string(name(from)) + " and dst in " +
                                   std::string(name(to)));
  }
  if (copy.touches(Space::wram)) {
    call.aligned("dst", copy.dst.first, 8);
    call.aligned("src", copy.src.first, 8);
  }
  call.apart(copy.dst, "src", copy.src);
}

/// Makes every check and counts the bytes. Empty if this core passes over the copy.
std::optional<Transfer> begin(const Call& call, const Copy& copy) {
  const bool memory_cores = copy.touches(Space::sram) && copy.touches(Space::gdram) &&
                            call.core().sram_accesses != nullptr;
  if (!call.executes(memory_cores)) return {};
  check_lengths(call, copy);
  check_places(call, copy);
  counts.copied.at(static_cast<std::size_t>(copy.from)).at(static_cast<std::size_t>(copy.to)) +=
      copy.dst.bytes * copy.dst.pieces;
  return Transfer{.dst = call.touch("dst", copy.dst, copy.to, Use::write),
                  .src = call.touch("src", copy.src, copy.from, Use::read),
                  .stream = copy.stream(),
                  .elements_before = call.core().elements};
}

void copy_now(const Site& site, const Copy& copy) {
  const Call call(site);
  const std::optional<Transfer> transfer = begin(call, copy);
  if (!transfer) return;
  for (std::int64_t index = 0; index < copy.dst.pieces; ++index) {
    std::memcpy(copy.dst.piece(index).data(), copy.src.piece(index).data(), copy.dst.bytes);
  }
  if (transfer->stream == Stream::io) counts.exposed_bytes += copy.dst.bytes * copy.dst.pieces;
  if (transfer->stream == Stream::compute) {
    call.begin_compute(transfer->dst);
    call.begin_compute(transfer->src);
  }
}

void copy_later(const Site& site, const Copy& copy) {
  const Call call(site);
  std::optional<Transfer> transfer = begin(call, copy);
  if (!transfer) return;
  if (transfer->stream != Stream::compute) {
    call.after_compute("dst", transfer->dst);
    call.after_compute("src", transfer->src);
  }
  transfer->data.resize(copy.dst.bytes * copy.dst.pieces);
  for (std::int64_t index = 0; index < copy.dst.pieces; ++index) {
    std::ranges::copy(copy.src.piece(index), transfer->data.data() + index * copy.dst.bytes);
    std::ranges::fill(copy.dst.piece(index), kPoison);
  }
  call.core().transfers.push_back(std::move(*transfer));
}

/// Both kinds of core execute a sync.
Core& syncing_core(const Site& site) {
  const Call call(site);
  call.executes(__is_mpu());
  return call.core();
}

void arrive(const Site& site, Barrier barrier) {
  if (barrier == Barrier::all_ipu && __is_mpu()) return;
  Core& core = syncing_core(site);
  core.drain();
  if (core.wait) core.wait(barrier, site);
}

}  // namespace
}  // namespace flopgate::mlu::emulator

using namespace flopgate::mlu::emulator;
using Where = std::source_location;

// NOLINTBEGIN(bugprone-reserved-identifier)
void __memcpy(void* dst, const void* src, unsigned bytes, mluMemcpyDirection_t direction,
              Where where) {
  copy_now({"__memcpy", where}, plain(dst, src, bytes, direction));
}

void __memcpy(void* dst, const void* src, unsigned bytes, mluMemcpyDirection_t direction,
              unsigned dst_stride, int src_stride, int segnum, Where where) {
  copy_now({"__memcpy", where},
           strided(plain(dst, src, bytes, direction), dst_stride, src_stride, segnum));
}

void __memcpy_async(void* dst, const void* src, unsigned bytes, mluMemcpyDirection_t direction,
                    Where where) {
  copy_later({"__memcpy_async", where}, plain(dst, src, bytes, direction));
}

void __memcpy_async(void* dst, const void* src, unsigned bytes, mluMemcpyDirection_t direction,
                    unsigned dst_stride, int src_stride, int segnum, Where where) {
  copy_later({"__memcpy_async", where},
             strided(plain(dst, src, bytes, direction), dst_stride, src_stride, segnum));
}

void __sync_io(Where where) { syncing_core({"__sync_io", where}).drain(Stream::io); }
void __sync_move(Where where) { syncing_core({"__sync_move", where}).drain(Stream::move); }
void __sync_compute(Where where) { syncing_core({"__sync_compute", where}).drain(Stream::compute); }
void __sync(Where where) { syncing_core({"__sync", where}).drain(); }
void __sync_cluster(Where where) { arrive({"__sync_cluster", where}, Barrier::cluster); }
void __sync_all(Where where) { arrive({"__sync_all", where}, Barrier::all); }
void __sync_all_ipu(Where where) { arrive({"__sync_all_ipu", where}, Barrier::all_ipu); }
// NOLINTEND(bugprone-reserved-identifier)
