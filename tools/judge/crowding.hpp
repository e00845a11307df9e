#pragma once
// Which processes had a core to themselves.
//
// A busy sibling thread, often another tenant's, slows dense code by up to 80%, and no control
// follows that closely. But it is easy to see: the time of the control `issue` over that of `chain`
// is a constant of the processor, steady to 0.3%, until a sibling takes issue slots. So crowded
// processes are compared with crowded ones, and the rest with the rest. The sorting never looks at
// a case's own time.

#include <limits>
#include <span>

#include "tools/results/run.hpp"

namespace flopgate::judge {

class Crowding {
 public:
  /// Takes in one day's evidence of the processor's constant.
  void learn(std::span<const results::Case* const> cases);

  /// False for a sample without those controls.
  [[nodiscard]] bool is_crowded(const results::Sample& sample) const;

 private:
  double limit_ = std::numeric_limits<double>::infinity();
};

Crowding crowding_in(const results::Run& run);

}  // namespace flopgate::judge
