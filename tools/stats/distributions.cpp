#include "tools/stats/distributions.hpp"

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace flopgate::stats {
namespace {

// Boost works in long double unless told otherwise, at several times the cost.
using Fast = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

}  // namespace

double normal_tail_point(double alpha) {
  return quantile(complement(boost::math::normal_distribution<double, Fast>(), alpha));
}

double student_tail_point(double alpha, double freedom) {
  return quantile(complement(boost::math::students_t_distribution<double, Fast>(freedom), alpha));
}

}  // namespace flopgate::stats
