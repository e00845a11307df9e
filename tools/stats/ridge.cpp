#include "tools/stats/ridge.hpp"

#include <numeric>

#include "tools/stats/summary.hpp"

namespace flopgate::stats {

Ridge::Ridge(const Vector& penalties)
    : products_(penalties.size(), Vector(penalties.size())), moments_(penalties.size()) {
  for (std::size_t i = 0; i < penalties.size(); ++i) products_[i][i] = penalties[i];
}

void Ridge::add_group(const std::vector<Vector>& inputs, const Vector& outputs) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    Vector centred = inputs[i];
    const double centre = mean(centred);
    for (double& value : centred) value -= centre;
    moments_[i] += std::inner_product(centred.begin(), centred.end(), outputs.begin(), 0.0);
    for (std::size_t j = 0; j < inputs.size(); ++j) {
      products_[i][j] += std::inner_product(centred.begin(), centred.end(), inputs[j].begin(), 0.0);
    }
  }
}

// The matrix is positive definite, so elimination needs no pivoting.
Ridge::Vector Ridge::solve(Vector right) const {
  std::vector<Vector> rows = products_;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t other = 0; other < rows.size(); ++other) {
      if (other == i) continue;
      const double factor = rows[other][i] / rows[i][i];
      for (std::size_t j = i; j < rows.size(); ++j) rows[other][j] -= factor * rows[i][j];
      right[other] -= factor * right[i];
    }
  }
  for (std::size_t i = 0; i < rows.size(); ++i) right[i] /= rows[i][i];
  return right;
}

}  // namespace flopgate::stats
