// Batched reductions are timed in place, D being C, as that is all that gemv can do.
#include <fmt/format.h>

#include <memory>

#include "bench/cuda/cases.hpp"
#include "bench/cuda/reduce_check.hpp"
#include "bench/gemm_cases.hpp"

namespace flopgate::bench {
namespace {

class ReduceTrial final : public Trial {
 public:
  ReduceTrial(Gpu& gpu, const Job& job, ReduceContender contender, const ReduceProblem& problem)
      : Trial(gpu.testbed, job),
        memory_(gpu.memory),
        contender_(std::move(contender)),
        problem_(problem) {}

 private:
  const std::vector<ReducePlan>& plans() {
    if (plans_.empty()) {
      if (const Refusal reason = contender_.kernel.refusal(problem_)) throw Refused(*reason);
      plans_ = contender_.plans(problem_);
    }
    return plans_;
  }

  Operands place(int copies) override {
    return check_.emplace(memory_, problem_, false, true, copies).operands();
  }

  std::vector<Candidate> candidates(const Operands& /*operands*/) override {
    std::vector<Candidate> bound;
    for (const ReducePlan& plan : plans()) bound.push_back({check_->bind(plan), plan.choice});
    return bound;
  }

  void verify_exactly(std::size_t candidate) override {
    ReduceCheck exact(memory_, problem_, true, true);
    memory_.run(exact.bind(plans().at(candidate)));
    exact.verify();
  }

  bool tunes() const override { return static_cast<bool>(contender_.candidates); }
  void reset_output() override { check_->reset_output(); }
  double check_output() override { return check_->verify(); }
  bool idempotent() const override { return problem_.beta == 0; }

  DeviceMemory& memory_;
  ReduceContender contender_;
  ReduceProblem problem_;
  std::vector<ReducePlan> plans_;
  std::optional<ReduceCheck> check_;
};

Work reduce_work(const ReduceProblem& problem) {
  const auto elements = static_cast<double>(problem.m * problem.n);
  const auto slices = static_cast<double>(problem.slices);
  const double outputs = problem.beta == 0 ? 1 : 2;
  return {elements * (slices + 2),
          elements * (slices * static_cast<double>(size_of(problem.types.slices)) +
                      outputs * static_cast<double>(size_of(problem.types.output)))};
}

}  // namespace

void add_reduce_cases(Catalog& catalog, Gpu& gpu, const std::vector<ReduceContender>& peers) {
  std::vector<ReduceContender> contenders;
  for (const ReduceKernel& kernel : reduce_kernels()) contenders.push_back({kernel});
  contenders.insert(contenders.end(), peers.begin(), peers.end());
  const ReduceProblem usual;
  const double alpha = catalog.options.alpha.value_or(usual.alpha);
  const double beta = catalog.options.beta.value_or(usual.beta);
  const std::string suffix = scalar_suffix("alpha", alpha, usual.alpha) +
                             scalar_suffix("beta", beta, usual.beta) +
                             cache_suffix(catalog.options, Cache::cold);
  for (const Shape& shape : catalog.suite.reductions) {
    for (const ReduceTypes& types : kReduceTypes) {
      const ReduceProblem problem{.types = types,
                                  .m = shape.m,
                                  .n = shape.n,
                                  .slices = shape.k,
                                  .alpha = alpha,
                                  .beta = beta};
      for (const ReduceContender& contender : contenders) {
        if (!contender.kernel.covers(problem)) continue;
        const std::string case_name =
            fmt::format("reduce/cuda/{}/{}/n/m:{}/n:{}/r:{}{}", contender.kernel.name, name(types),
                        shape.m, shape.n, shape.k, suffix);
        const Job job = make_job(catalog, gpu.testbed, case_name, reduce_work(problem));
        auto trial = std::make_shared<ReduceTrial>(gpu, job, contender, problem);
        catalog.cases.push_back({case_name, Clock::manual,
                                 [trial](benchmark::State& state) { trial->measure(state); }});
      }
    }
  }
}

}  // namespace flopgate::bench
