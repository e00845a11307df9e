// Strings together the kernels that a choice needs.
#include <algorithm>

#include "kernels/cuda/hopper/pipeline.hpp"
#include "kernels/cuda/split_k.hpp"

namespace flopgate::cuda::hopper {

GemmPlan plan(const GemmProblem& problem, const Choice& choice) {
  const Repack repack = plan_repack(problem, choice.transposes);
  const bool splits = choice.splits_first(problem.type);
  const Split split = splits ? plan_split(problem) : Split{};
  const Pipeline pipeline(problem, choice, repack.a, repack.b);
  // Floats are repacked only when their halves are of no use, so the two can share their room.
  const std::size_t repack_offset = splits ? Screen::kMostBlocks : 0;
  const std::size_t parcels =
      round_up(std::max(split.workspace_bytes, repack_offset + repack.workspace_bytes), 256);
  const auto launch = [=](GemmArgs args, const Output& output) {
    auto* workspace = static_cast<std::byte*>(args.workspace);
    const Halves halves = splits ? split.launch(args) : Halves{};
    args.workspace = workspace + repack_offset;
    pipeline.launch(repack.launch(args, halves.screen), halves, output, workspace + parcels,
                    args.stream);
  };
  return plan_slices(problem, choice.slices, describe(choice), launch,
                     parcels + pipeline.parcel_bytes());
}

}  // namespace flopgate::cuda::hopper
