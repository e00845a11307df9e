#pragma once
// Least squares with a penalty on each slope, for a handful of inputs.

#include <vector>

namespace flopgate::stats {

class Ridge {
 public:
  using Vector = std::vector<double>;

  /// One positive penalty for each input, which draws its slope towards zero.
  explicit Ridge(const Vector& penalties);

  /// Adds a group of observations that has an intercept of its own. `inputs` holds one column for
  /// each input, as long as `outputs`.
  void add_group(const std::vector<Vector>& inputs, const Vector& outputs);

  [[nodiscard]] Vector slopes() const { return solve(moments_); }
  /// The inverse of the penalised cross products, times `right`.
  [[nodiscard]] Vector solve(Vector right) const;

 private:
  std::vector<Vector> products_;
  Vector moments_;
};

}  // namespace flopgate::stats
