// Predicts a choice's time from what it asks of each part of the GPU: the tensor cores, each SM's
// link to L2, L2 itself and memory. No shape is special.
#include "kernels/cuda/hopper/model.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/arithmetic.hpp"
#include "kernels/cuda/hopper/pipeline.hpp"

namespace flopgate::cuda::hopper {
namespace {

/// Close to the largest of the times, and more where others come near it.
double slowest(std::initializer_list<double> times, double sharpness) {
  double sum = 0;
  for (const double time : times) sum += std::pow(time, sharpness);
  return std::pow(sum, 1 / sharpness);
}

constexpr double real(auto value) { return static_cast<double>(value); }

/// What the inputs ask of the GPU. Rows are those of one stage, in units of 256.
struct Traffic {
  double received = 0;
  double requested = 0;
  double turned = 0;
  /// Megabytes that a pass beforehand rewrites, and that several blocks read.
  double prepared = 0;
  double reshared = 0;
  /// The share of the SMs that ask for the same line at once.
  double crowd = 0;
  /// Megabytes that run along k, times their tile's rows in units of 128.
  double scattered = 0;
};

class Estimate {
 public:
  Estimate(const GemmProblem& problem, const Choice& choice, const Device& device,
           const Costs& costs)
      : problem_(problem), choice_(choice), device_(device), c_(costs) {
    add_input(input_a(problem), shape_.m, choice.sharing.a);
    add_input(input_b(problem), staging_.rows_b, choice.sharing.b);
    // Blocks that split k are neighbours with no lines in common.
    if (choice.cluster_k > 1) traffic_.requested *= c_.apart;
    if (!halved_ && choice.cluster() > 2)
      traffic_.requested *= std::pow(c_.packed, early_ * choice.cluster() / 8);
    if (traffic_.prepared == 0 && choice.slices == 1) {
      const double most = std::min(inputs_, lookahead_bytes(problem, device) / 1e6);
      seen_ = -most * std::expm1(-c_.pace * early_ * started_ * on_sm() / most);
    }
  }

  double total() const {
    const double streamed = blocks_ * steps_ * traffic_.requested * 256 * kRowBytes / 1e6;
    const double busiest = on_sm();
    return slowest({busiest, c_.l2 * streamed, in_memory(streamed)}, c_.sharpness) +
           (squeezed_ ? c_.squeezed * busiest : 0) + drift() + at_the_ends() + other_kernels();
  }

 private:
  void add_input(const Input& input, int extent, int sharing) {
    const bool splits = choice_.splits_first(type_);
    const bool copied = splits || needs_repack(input, type_, choice_.transposes);
    const bool k_major = splits || staged_k_major(input, type_, choice_.transposes);
    const double rows = real(tile_bytes(extent, k_major, type_)) / kRowBytes / 256;
    const bool straddles = !copied && std::fmod(real(input.ld) * input_bytes_, kRowBytes) != 0;
    const double inside = std::min(1.0, real(input.extent) / extent);
    // Tiles that are not whole slabs start within a line.
    const bool offset = !k_major && extent % depth_of(type_) != 0 && input.extent > extent;
    traffic_.received += rows * (offset ? c_.offset : 1);
    traffic_.requested += rows * (inside + c_.overhang * (1 - inside)) *
                          (straddles ? c_.straddle : 1) / (1 << sharing);
    // How many requests there are for each line, in one wave.
    const double across = blocks_ / cuts_ / ceil_div(input.extent, extent);
    const double readers = std::max(1.0, std::min(across, sms_ * together_) / (1 << sharing));
    traffic_.crowd += readers / sms_ * (straddles ? c_.hot_straddle : 1);
    const double megabytes = real(input.extent) * real(input.k) * input_bytes_ / 1e6;
    traffic_.reshared += megabytes * (1 - 1 / readers);
    if (shape_.engine == Engine::splitter) traffic_.turned += round_up(extent, 64) / 256.0;
    if (choice_.transposes && !k_major) traffic_.turned += extent / 256.0;
    if (k_major) traffic_.scattered += megabytes * extent / 128;
    if (copied) traffic_.prepared += megabytes;
  }

  double step() const {
    const int readers_of_a = shape_.warps_n / (shape_.engine == Engine::dmma ? 1 : 4);
    const double operand_rows = shape_.m * readers_of_a + shape_.n * shape_.warps_m;
    const double products =
        c_.product * shape_.m * shape_.n / 16384 * (shape_.warps() * together_ <= 4 ? c_.lone : 1);
    const double operands = c_.operands * operand_rows / 256 + c_.turning * traffic_.turned;
    const double latency = c_.latency + c_.cold * (1 - seen_ / inputs_);
    const bool spills =
        squeezed_ && type_ == Type::i8 && shape_.sum_registers(type_) + 32 * traffic_.turned > 80;
    return slowest(
               {products, operands, c_.receive * traffic_.received, c_.request * traffic_.requested,
                c_.step / together_, latency / (stages_ * together_)},
               c_.step_sharpness) *
           (choice_.sharing.blocks() > 1 ? c_.lockstep : 1) *
           (choice_.resident > 1 ? c_.cramped : 1) * (spills ? c_.spilling : 1) *
           (together_ > 1 ? c_.paired : 1) * (fours_ ? c_.fours : 1);
  }

  double epilogue() const {
    if (choice_.cluster_k > 1) {
      return c_.cluster +
             c_.cluster_sums * tile_results_ * live_columns(problem_, shape_) / shape_.n;
    }
    // A chunk that is cut short takes ordinary stores, and so does all of a slice.
    const double chunks = shape_.m * output_bytes_ / (kRowBytes * shape_.warps_m);
    const double plain = choice_.slices > 1 ? 1 : 1 - std::floor(chunks) / std::ceil(chunks);
    return c_.tile + c_.results * tile_results_ * (1 + (c_.plain - 1) * plain);
  }

  double handover() const {
    if (relay_.legs() == 1) return 0;
    return c_.relay + c_.relay_leg * relay_.helped() +
           tile_results_ * together_ *
               (c_.relay_sums * (relay_.legs() - 1) + c_.relay_help * relay_.helped());
  }

  double on_sm() const {
    double turns = turns_;
    if (relay_.legs() > 1) {
      const Range last = relay_.first(relay_.runners() - 1).steps;
      turns = real(relay_.whole()) * choice_.cluster() / sms_ +
              (last.end - last.begin) / steps_ * choice_.resident;
    } else if (together_ > 1 && turns_ > 2) {
      turns += c_.imbalance * std::fmod(turns_, 2);
    }
    turns += c_.busy * blocks_ / device_.sms;
    if (halved_ && turns_ == 1) turns += c_.doubling * started_ / sms_ * std::min(turns, 1.0);
    const double held =
        std::min(1.0, real(shape_.spare_registers(type_) / 16 * 16) / shape_.sum_registers(type_));
    const double exposed = together_ > 1          ? c_.twice
                           : choice_.deep_buffers ? c_.deep
                                                  : std::pow(c_.held, 2 * held);
    const double waves = choice_.cluster_k > 1 ? std::ceil(turns_ / together_) : 1;
    return turns * steps_ * step() + epilogue() * (1 + (turns_ - 1) * exposed) +
           c_.wave * (waves - 1) + handover();
  }

  double in_memory(double streamed) const {
    double time = c_.read * (inputs_ - seen_ + c_.unread * seen_) + c_.write * results_;
    time += (c_.twofold + (choice_.cluster_k > 1 ? c_.scatter : 0)) * traffic_.reshared;
    time += c_.height * traffic_.scattered;
    time += c_.narrow * results_ * 64 / shape_.m;
    time += c_.idle * inputs_ * std::max(0.0, 1 - started_ / device_.sms);
    if (turns_ > together_) {
      time += c_.reread * streamed * std::min(1.0, inputs_ * 1e6 / device_.l2_bytes);
    }
    return time;
  }

  /// SMs get unequal shares of memory, and the last ones cannot keep it busy.
  double drift() const {
    const double waves = started_ / (sms_ * choice_.resident);
    const double room = std::ceil(waves) - waves;
    const double relayed = relay_.legs() > 1 ? c_.drift_relay / std::ceil(waves) : 0;
    if (waves <= 0.5) return inputs_ * relayed;
    if (waves > 1) return inputs_ * (relayed + c_.drift_tail * room * room / std::ceil(waves));
    return inputs_ * (relayed + (cuts_ > 1 ? c_.drift_cuts : 0) + c_.drift_room * room) +
           c_.room * room;
  }

  /// What nothing overlaps, as the kernel starts and ends.
  double at_the_ends() const {
    double time = c_.launch + c_.sharing * choice_.sharing.bits() + c_.hot * traffic_.crowd;
    if (early_ < 1) time += c_.late * (1 - early_ / 2);
    if (!halved_) time += c_.whole + c_.covering * seen_ * early_;
    if (fours_) time += c_.fours_start;
    if (choice_.cluster_k % 3 == 0) time += c_.odd * blocks_ / sms_;
    time += c_.ramp * traffic_.received * together_;
    time += c_.first * (inputs_ - seen_) / (steps_ * turns_) * std::min(steps_, stages_);
    return time + c_.flush * results_ * together_ / turns_;
  }

  double other_kernels() const {
    double time = c_.spill * std::max(0.0, traffic_.prepared - device_.l2_bytes / 4e6);
    if (traffic_.prepared > 0) time += c_.prepare + c_.prepare_bytes * traffic_.prepared;
    if (choice_.slices > 1) time += c_.slices + c_.slice_bytes * results_ * choice_.slices;
    return time;
  }

  const GemmProblem& problem_;
  const Choice& choice_;
  const Device& device_;
  const Costs& c_;
  const Shape& shape_ = choice_.shape;
  Type type_ = problem_.type;
  double input_bytes_ = real(size_of(input_scalar(type_)));
  double output_bytes_ = real(size_of(output_scalar(type_)));
  /// In megabytes.
  double inputs_ = input_bytes(problem_) / 1e6;
  double results_ = real(problem_.m) * real(problem_.n) * output_bytes_ / 1e6;
  /// In units of 64 KiB.
  double tile_results_ = shape_.result_bytes(type_) / 65536.0;
  bool fours_ = std::max(choice_.sharing.a, choice_.sharing.b) > 1;
  int cuts_ = choice_.cuts();
  double steps_ = real(ceil_div(ceil_div(problem_.k, depth_of(type_)), cuts_));
  Staging staging_ = stage(problem_, choice_, device_);
  double stages_ = staging_.stages;
  Relay relay_ = relay_of(problem_, choice_, device_);
  double blocks_ = real(block_count(problem_, choice_)) * cuts_;
  double sms_ = usable_sms(device_, choice_);
  /// Blocks' worth of tiles that are started, counting each runner of a relay.
  double started_ = relay_.legs() > 1 ? real(relay_.whole() + relay_.runners()) * choice_.cluster()
                                      : blocks_;
  /// The tiles of the busiest SM, and how many of them it works on at once.
  double turns_ = std::ceil(started_ / sms_);
  double together_ = std::min<double>(choice_.resident, turns_);
  /// Whether a block leaves room on its SM for another.
  bool halved_ =
      choice_.resident > 1 || (shape_.fits_twice(type_) && 2 * turns_ * steps_ <= stages_);
  /// Two blocks of eight warps have few registers beside wide sums: too few for a whole stage.
  bool squeezed_ =
      shape_.fits_twice(type_) && shape_.warps() == 8 && shape_.sum_registers(type_) >= 48;
  /// The share of blocks that find room beside those of a launch like this one, and the megabytes
  /// that they look ahead at.
  double early_ = std::clamp((halved_ ? 2 : 1) * sms_ / started_ - 1, 0.0, 1.0);
  double seen_ = 0;
  Traffic traffic_;
};

}  // namespace

const CostTable kCosts{{
#include "kernels/cuda/hopper/costs.inc"
}};

// In the order of `Type`, where bf16f32 runs as f16f32 does, and then f32's other two routes.
std::size_t cost_row(const GemmProblem& problem, const Choice& choice, const Device& device) {
  const Type type = problem.type;
  const std::size_t first = is_streamed(problem, device) ? kCosts.size() / 2 : 0;
  if (type == Type::f32 && !choice.splits_first(type))
    return first + (choice.shape.engine == Engine::splitter ? 6 : 5);
  return first + static_cast<std::size_t>(type == Type::bf16f32 ? Type::f16f32 : type);
}

double predict(const GemmProblem& problem, const Choice& choice, const Device& device,
               const CostTable& costs) {
  return Estimate(problem, choice, device, costs.at(cost_row(problem, choice, device))).total();
}

}  // namespace flopgate::cuda::hopper
