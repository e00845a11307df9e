#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/peers/peer.hpp"
#include "bench/trial.hpp"
#include "bench/verify/gemm_check.hpp"

namespace flopgate::bench {

class GemmTrial final : public Trial {
 public:
  GemmTrial(Testbed& testbed, const Job& job, GemmContender contender, const GemmProblem& problem,
            int offset, bool guest, std::string dump_folder);

 private:
  Operands place(int copies) override;
  std::vector<Candidate> candidates(const Operands& operands) override;
  bool tunes() const override { return static_cast<bool>(contender_.candidates); }
  void verify_exactly(std::size_t candidate) override;
  void reset_output() override { check_->reset_output(); }
  double check_output() override { return check_->verify(0, dump_folder_); }
  bool idempotent() const override { return problem_.beta == 0; }

  /// Plans on first use. Throws Refused.
  const std::vector<GemmPlan>& plans();

  GemmContender contender_;
  GemmProblem problem_;
  int offset_;
  bool guest_;
  std::string dump_folder_;
  std::vector<GemmPlan> plans_;
  std::optional<GemmCheck> check_;
};

}  // namespace flopgate::bench
