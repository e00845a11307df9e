#pragma once
// Tail points of the distributions that intervals are built from.

namespace flopgate::stats {

/// The value that a standard normal variable exceeds with chance `alpha`.
double normal_tail_point(double alpha);

/// The same for Student's t; `freedom` is positive and need not be whole.
double student_tail_point(double alpha, double freedom);

}  // namespace flopgate::stats
