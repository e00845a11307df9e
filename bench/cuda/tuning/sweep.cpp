// flopgate-sweep SECONDS SEED [streamed]: times and checks the Hopper kernels' plausible choices on
// schmoo shapes, or on streamed problems alone, and prints the timings for flopgate-fit.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <map>
#include <random>

#include "bench/cuda/cases.hpp"
#include "bench/cuda/tuning/timing.hpp"
#include "bench/gemm_cases.hpp"
#include "bench/verify/gemm_verify.hpp"
#include "kernels/arithmetic.hpp"
#include "kernels/cuda/hopper/lookahead.hpp"
#include "kernels/cuda/hopper/model.hpp"

namespace flopgate::bench {
namespace {

namespace hopper = cuda::hopper;

void sweep(Gpu& gpu, const GemmProblem& problem, std::mt19937_64& generator) {
  const cuda::Device device = cuda::current_device();
  std::multimap<double, hopper::Choice> ranked;
  for (const hopper::Choice& choice : hopper::choices(problem, device)) {
    ranked.emplace(hopper::predict(problem, choice, device), choice);
  }
  const bool streamed = hopper::is_streamed(problem, device);
  const double best = ranked.begin()->first;
  std::vector<hopper::Choice> list;
  for (const auto& [predicted, choice] : ranked) {
    if (predicted <= (streamed ? 1.2 : 1.35) * best) list.push_back(choice);
  }
  // Half of what is timed is drawn at random, so that the model's blind spots show.
  const std::size_t most = streamed ? 80 : best > 1000 ? 4 : best > 200 ? 10 : best > 50 ? 24 : 48;
  if (list.size() > most) {
    std::shuffle(list.begin() + static_cast<std::ptrdiff_t>(most / 2), list.end(), generator);
    list.resize(most);
  }

  Job job;
  job.cache = Cache::cold;
  job.work = gemm_work(problem);
  job.copies = gpu.timer.cold_copies(job.work);
  const Operands operands = place_operands(gpu.memory, problem, job.copies);
  GemmCheck check(gpu.memory, problem, operands, random_inputs(problem.type));
  operands.replicate(gpu.memory);
  for (const hopper::Choice& choice : list) {
    job.launch = bind(hopper::plan(problem, choice), operands);
    check.reset_output();
    const double seconds = gpu.timer.estimate(job, streamed ? 1 : 2);
    try {
      check.verify();
    } catch (const WrongResult& wrong) {
      fmt::print(stderr, "{} {} {}: {}\n", name(problem.type), name(problem.layout),
                 hopper::describe(choice), wrong.what());
    }
    std::cout << Timing{device, problem, choice, seconds * 1e6};
  }
  std::cout.flush();
}

Layout layout_of(std::uint64_t bits) {
  return {bits % 2 == 0 ? Order::n : Order::t, bits % 4 < 2 ? Order::n : Order::t};
}

/// Half are laid out as a model's weights and a batch of tokens.
GemmProblem draw_streamed(Type type, std::mt19937_64& generator) {
  const auto side = [&](double most_bits, std::int64_t usual, std::int64_t rare) {
    const double length = std::exp2(std::uniform_real_distribution(10.0, most_bits)(generator));
    return round_up(static_cast<std::int64_t>(length), generator() % 4 == 0 ? rare : usual);
  };
  while (true) {
    GemmProblem problem{type, {Order::t, Order::n}};
    problem.m = side(17, 256, 64);
    problem.n = generator() % 8 == 0 ? 96 : 1 << generator() % 8;
    problem.k = side(15, 256, 16);
    if (generator() % 2 == 0) {
      problem.layout = layout_of(generator());
      problem.n = round_up(problem.n, type == Type::i8 ? 16 : 8);
      if (generator() % 2 == 0) std::swap(problem.m, problem.n);
    }
    if (hopper::is_streamed(problem, cuda::current_device()) && hopper::input_bytes(problem) < 1e9)
      return problem;
  }
}

void run(double seconds, std::uint64_t seed, bool streamed) {
  Gpu gpu;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  constexpr std::array kTypes{Type::f16f32, Type::f32, Type::f16,   Type::f16f32,
                              Type::f64,    Type::i8,  Type::f16f32};
  std::mt19937_64 generator(seed);
  std::size_t turn = 0;
  for (Shape shape : schmoo(10000, seed)) {
    if (std::chrono::steady_clock::now() > deadline) return;
    const Type type = kTypes.at(turn++ % kTypes.size());
    if (streamed) {
      sweep(gpu, draw_streamed(type, generator), generator);
      continue;
    }
    const Layout layout = layout_of(turn);
    // Schmoo shapes are never as thin as a small batch, nor as large as a model's weights.
    if (turn % 9 == 0) shape.n = std::int64_t{1} << generator() % 7;
    if (turn % 27 == 0) shape = {2048 + 2 * shape.m, shape.n, 2048 + round_up(shape.k, 256)};
    sweep(gpu, {type, layout, shape.m, shape.n, round_up(shape.k, type == Type::i8 ? 32 : 16)},
          generator);
  }
}

}  // namespace
}  // namespace flopgate::bench

int main(int argc, char** argv) try {
  const bool streamed = argc == 4 && std::string_view(argv[3]) == "streamed";
  if (argc != 3 && !streamed)
    throw std::invalid_argument("usage: flopgate-sweep SECONDS SEED [streamed]");
  flopgate::bench::run(std::stod(argv[1]), std::stoull(argv[2]), streamed);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
