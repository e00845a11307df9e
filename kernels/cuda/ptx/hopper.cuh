#pragma once
// Hopper's barriers, clusters and tensor copies. Shared memory is addressed by 32-bit offsets.

#include <cuda.h>

#include <cstdint>

namespace flopgate::cuda::ptx {

__device__ inline unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

/// In a grid without clusters, each block counts as one. Volatile, so that it can be made afresh.
__device__ inline int cluster_index() {
  int index = 0;
  asm volatile("mov.u32 %0, %%clusterid.x;" : "=r"(index));
  return index;
}

__device__ inline int rank_in_cluster() {
  int rank = 0;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  return rank;
}

__device__ inline void barrier_init(unsigned barrier, int arrivals) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals) : "memory");
}

/// Makes initialised barriers visible to the cluster and to the copy engine.
__device__ inline void barrier_publish() {
  asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
}

/// Arrives, and holds the phase open until this many bytes have landed.
__device__ inline void barrier_expect(unsigned barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
               : "memory");
}

/// The cluster-wide address of the same place in the cluster's block `rank`.
__device__ inline unsigned address_in(int rank, unsigned address) {
  unsigned there = 0;
  asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(there) : "r"(address), "r"(rank));
  return there;
}

/// Takes a cluster-wide address. A branch around it could make the compiler think that the warp has
/// parted for good.
__device__ inline void barrier_arrive(unsigned barrier, bool arrives, int count = 1) {
  asm volatile(
      "{ .reg .pred p; setp.ne.u32 p, %1, 0; @p mbarrier.arrive.shared::cluster.b64 _, [%0], %2; "
      "}" ::"r"(barrier),
      "r"(arrives ? 1U : 0U), "r"(count)
      : "memory");
}

/// True in one lane of a whole warp, always the same. Unlike a test of the lane's number, this
/// tells the compiler that one thread issues a copy, which spares a loop around the instruction.
__device__ inline bool elect() {
  unsigned elected = 0;
  asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }"
               : "=r"(elected));
  return elected != 0;
}

__device__ inline void barrier_wait(unsigned barrier, int parity) {
  asm volatile(
      "{ .reg .pred done;"
      "  again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;"
      "  @!done bra again; }" ::"r"(barrier),
      "r"(parity)
      : "memory");
}

/// Whether the first phase is complete; does not wait.
__device__ inline bool barrier_passed(unsigned barrier) {
  unsigned passed = 0;
  asm volatile(
      "{ .reg .pred p; mbarrier.test_wait.parity.shared::cta.b64 p, [%1], 0;"
      "  selp.u32 %0, 1, 0, p; }"
      : "=r"(passed)
      : "r"(barrier)
      : "memory");
  return passed != 0;
}

/// A barrier for the block's first `Threads` threads alone.
template <int Threads>
__device__ void sync_first() {
  asm volatile("bar.sync 1, %0;" ::"n"(Threads) : "memory");
}

/// Whether all threads of warpgroup 0 or 1 passed true.
__device__ inline bool all_of_warpgroup(int warpgroup, bool value) {
  unsigned all = 0;
  asm volatile(
      "{ .reg .pred p, second; setp.ne.u32 p, %1, 0; setp.ne.u32 second, %2, 0;"
      "  @!second bar.red.and.pred p, 2, 128, p; @second bar.red.and.pred p, 3, 128, p;"
      "  selp.u32 %0, 1, 0, p; }"
      : "=r"(all)
      : "r"(value ? 1U : 0U), "r"(warpgroup)
      : "memory");
  // The vote tells the compiler that a warp agrees on this.
  return __all_sync(~0U, all) != 0;
}

/// Waits for every thread of the cluster that has not exited. It orders no memory, which would wait
/// for global stores in flight.
__device__ inline void cluster_meet() {
  asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}

/// Stores 16 bytes in another block of the cluster, and counts them at its barrier.
__device__ inline void send(unsigned address, uint4 value, unsigned barrier) {
  asm volatile(
      "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 [%0], {%2, %3, %4, %5}, "
      "[%1];" ::"r"(address),
      "r"(barrier), "r"(value.x), "r"(value.y), "r"(value.z), "r"(value.w)
      : "memory");
}

/// Sums that left as bits would be kept as bits, and their conversions would serialise wgmma.
__device__ inline void send(unsigned address, const float (&value)[4], unsigned barrier) {
  asm volatile(
      "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.f32 [%0], {%2, %3, %4, %5}, "
      "[%1];" ::"r"(address),
      "r"(barrier), "f"(value[0]), "f"(value[1]), "f"(value[2]), "f"(value[3])
      : "memory");
}

/// Four 8 x 8 matrices of 16-bit elements, transposed. Each lane gives the address of one line.
__device__ inline uint4 load_transposed(unsigned address) {
  uint4 value;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(value.x), "=r"(value.y), "=r"(value.z), "=r"(value.w)
               : "r"(address)
               : "memory");
  return value;
}

/// Four 8 x 8 matrices of 16-bit elements. Each lane gives the address of one line.
__device__ inline void store_matrices(unsigned address, uint4 value) {
  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(address),
               "r"(value.x), "r"(value.y), "r"(value.z), "r"(value.w)
               : "memory");
}

__device__ inline void store_shared(unsigned address, unsigned value) {
  asm volatile("st.shared.u32 [%0], %1;" ::"r"(address), "r"(value) : "memory");
}

__device__ inline void prefetch(const CUtensorMap& map) {
  asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
}

/// L2 gives up the lines of a `passing` copy before any other. For the rest, `evict_normal` would
/// not be neutral: it slows reads that many blocks have in common.
__device__ inline std::uint64_t l2_policy(bool passing) {
  std::uint64_t first = 0;
  std::uint64_t neutral = 0;
  asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(first));
  asm("createpolicy.fractional.L2::evict_unchanged.b64 %0;" : "=l"(neutral));
  return passing ? first : neutral;
}

/// Reads what no other thread will, and so keeps it out of L1.
__device__ inline uint4 load_once(const uint4* source, std::uint64_t policy) {
  uint4 words;
  asm volatile("ld.global.L1::no_allocate.L2::cache_hint.v4.u32 {%0, %1, %2, %3}, [%4], %5;"
               : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
               : "l"(source), "l"(policy)
               : "memory");
  return words;
}

__device__ inline void tensor_load(unsigned target, const CUtensorMap& map, int inner, int outer,
                                   unsigned barrier, std::uint64_t policy) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
      ".L2::cache_hint [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(target),
      "l"(&map), "r"(inner), "r"(outer), "r"(barrier), "l"(policy)
      : "memory");
}

/// Has L2 fetch what the same load would read.
__device__ inline void tensor_prefetch(const CUtensorMap& map, int inner, int outer) {
  asm volatile("cp.async.bulk.prefetch.tensor.2d.L2.global [%0, {%1, %2}];" ::"l"(&map), "r"(inner),
               "r"(outer));
}

/// One read of L2 that lands in, and signals, each of the cluster's blocks in the mask.
__device__ inline void tensor_multicast(unsigned target, const CUtensorMap& map, int inner,
                                        int outer, unsigned barrier, std::uint16_t blocks,
                                        std::uint64_t policy) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
      ".multicast::cluster.L2::cache_hint [%0], [%1, {%2, %3}], [%4], %5, %6;" ::"r"(target),
      "l"(&map), "r"(inner), "r"(outer), "r"(barrier), "h"(blocks), "l"(policy)
      : "memory");
}

/// Orders this thread's shared loads and stores before those of the copy engine and of wgmma.
__device__ inline void fence_shared() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

__device__ inline void tensor_store(const CUtensorMap& map, int inner, int outer, unsigned source,
                                    std::uint64_t policy) {
  asm volatile(
      "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group.L2::cache_hint"
      " [%0, {%1, %2}], [%3], %4;"
      "cp.async.bulk.commit_group;" ::"l"(&map),
      "r"(inner), "r"(outer), "r"(source), "l"(policy)
      : "memory");
}

/// Waits until all but the last `Pending` of this thread's tensor stores have read their source.
template <int Pending>
__device__ void await_stores() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(Pending) : "memory");
}

template <int Count>
__device__ void release_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Count));
}

template <int Count>
__device__ void claim_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Count));
}

/// A warp's 16 x 8 x 8 product in double precision. With g = lane / 4 and q = lane % 4, element i
/// is a(g + 8 (i % 2), q + 4 (i / 2)), b(q + 4 i, g) and sum(g + 8 (i / 2), 2 q + i % 2).
__device__ inline void mma_f64(double (&sum)[4], const double (&a)[4], const double (&b)[2]) {
  asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64"
      " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+d"(sum[0]), "+d"(sum[1]), "+d"(sum[2]), "+d"(sum[3])
      : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]));
}

}  // namespace flopgate::cuda::ptx
