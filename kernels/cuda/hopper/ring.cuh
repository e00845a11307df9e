#pragma once
// What the producer and the consumers keep in step on: the ring of stages, and the order of tiles.

#include "kernels/cuda/hopper/pipeline.hpp"
#include "kernels/cuda/ptx/hopper.cuh"
#include "kernels/cuda/tile.cuh"

namespace flopgate::cuda::hopper {

/// A place in the ring. Each stage has a barrier that says it is full and one that says it is free.
/// It holds B's tile and then A's.
struct Ring {
  unsigned base;
  int stage = 0;
  int lap = 0;

  __device__ unsigned full() const { return base + 16 * stage; }
  __device__ unsigned free() const { return full() + 8; }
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

/// The blocks whose copies land in this one's stages: itself, and a neighbour for each shared
/// input.
__device__ inline int writers(const PipelineParams& p) { return 1 + p.sharing.a + p.sharing.b; }

/// The bit of a block's rank that gives its place along m; its place along n is the lowest bit.
__device__ inline int rank_bit_m(const PipelineParams& p) { return p.sharing.a ? 2 : 1; }

/// This block's part of the units of work.
template <int TileM, int TileN>
struct Schedule {
  int rank;
  int unit;
  int row = 0;
  int column = 0;
  int slice = 0;
  Range steps = {};

  __device__ explicit Schedule(const PipelineParams& p)
      : rank(ptx::rank_in_cluster()), unit(ptx::cluster_index()) {
    locate(p);
  }

  __device__ bool next(const PipelineParams& p) {
    unit += p.clusters;
    if (unit >= p.units) return false;
    locate(p);
    return true;
  }

 private:
  __device__ void locate(const PipelineParams& p) {
    slice = p.units_in_slice.quotient(unit);
    const Tile tile = p.order.at(unit - slice * p.units_in_slice.value());
    row = (p.sharing.b ? 2 * tile.m + ((rank & rank_bit_m(p)) != 0) : tile.m) * TileM;
    column = (p.sharing.a ? 2 * tile.n + rank % 2 : tile.n) * TileN;
    steps = p.steps.at(slice * p.cluster_k + (rank >> p.sharing.bits()));
  }
};

}  // namespace flopgate::cuda::hopper
