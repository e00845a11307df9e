#pragma once
// What the producer and the consumers keep in step on: the ring of stages, and the order of tiles.

#include "kernels/cuda/hopper/pipeline.hpp"
#include "kernels/cuda/ptx/hopper.cuh"
#include "kernels/cuda/tile.cuh"

namespace flopgate::cuda::hopper {

/// A place in the ring. Each stage has a barrier that says it is full and one that says it is free.
/// It holds B's tile and then A's; a splitter adds A's halves, and a barrier for them.
struct Ring {
  unsigned base;
  int stage = 0;
  int lap = 0;

  __device__ unsigned full() const { return base + 16 * stage; }
  __device__ unsigned free() const { return full() + 8; }
  __device__ unsigned split() const { return full() + kSplitOffset; }
  __device__ unsigned offset(const PipelineParams& p) const {
    return kHeaderBytes + stage * p.stage_bytes;
  }
  __device__ void advance(const PipelineParams& p) {
    if (++stage == p.stages) {
      stage = 0;
      lap ^= 1;
    }
  }
};

/// The blocks whose copies land in this one's stages: itself, and those that it shares with.
__device__ inline int writers(const PipelineParams& p) {
  return (1 << p.sharing.a) + (1 << p.sharing.b) - 1;
}

/// The bits in which the i-th writer's rank differs from this block's.
__device__ inline int writer_bits(const PipelineParams& p, int i) {
  const int along_n = 1 << p.sharing.a;
  return i < along_n ? i : (i - along_n + 1) << p.sharing.a;
}

__device__ inline int place_along_n(const PipelineParams& p, int rank) {
  return rank & ((1 << p.sharing.a) - 1);
}

__device__ inline int place_along_m(const PipelineParams& p, int rank) {
  return (rank & (p.sharing.blocks() - 1)) >> p.sharing.a;
}

/// This block's part of the units of work.
template <int TileM, int TileN>
struct Schedule {
  int rank;
  int unit;
  int row = 0;
  int column = 0;
  int slice = 0;
  Range steps = {};
  /// Which of the last wave's units this is, if they are relayed, and which leg of it.
  int relayed = -1;
  int leg = 0;

  __device__ explicit Schedule(const PipelineParams& p)
      : rank(ptx::rank_in_cluster()), unit(ptx::cluster_index()) {
    locate(p);
  }

  /// Whether this is the block's last piece of work, and not a leg.
  __device__ bool ends_whole(const PipelineParams& p) const {
    return relayed < 0 && unit + p.clusters >= p.units;
  }

  __device__ bool next(const PipelineParams& p) {
    if (relayed >= 0) {
      relayed = p.relay.after(ptx::cluster_index(), relayed);
      if (relayed < 0) return false;
      place(p, p.relay.whole() + relayed);
      return true;
    }
    unit += p.clusters;
    if (unit >= p.units) return false;
    locate(p);
    return true;
  }

 private:
  __device__ void locate(const PipelineParams& p) {
    int index = 0;
    if (unit < p.relay.whole()) {
      slice = p.units_in_slice.quotient(unit);
      index = unit - slice * p.units_in_slice.value();
      steps = p.steps.at(slice * p.cluster_k + (rank >> p.sharing.bits()));
    } else {
      const Relay::Leg first = p.relay.first(ptx::cluster_index());
      relayed = first.unit;
      leg = first.index;
      steps = first.steps;
      index = p.relay.whole() + relayed;
    }
    place(p, index);
  }

  __device__ void place(const PipelineParams& p, int index) {
    const Tile tile = p.order.at(index);
    row = ((tile.m << p.sharing.b) + place_along_m(p, rank)) * TileM;
    column = ((tile.n << p.sharing.a) + place_along_n(p, rank)) * TileN;
  }
};

}  // namespace flopgate::cuda::hopper
