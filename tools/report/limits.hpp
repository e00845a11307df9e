#pragma once
// The machine's limits as the same run measured them, and the roofline that they give a case.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/report/case_name.hpp"
#include "tools/report/measurement.hpp"
#include "tools/results/run.hpp"

namespace flopgate::report {

/// The case `limit/<backend>/<unit>/<subject>`.
struct Limit {
  std::string backend;
  /// "fma", "tensor", "read".
  std::string unit;
  /// The type that a unit computes in, or the level that is read: "f32", "L2", "memory".
  std::string subject;
  /// Empty for one thread.
  std::string threads;
  bool is_bandwidth = false;
  /// FLOP/s or bytes/s.
  double rate = 0;

  /// What a report calls it: the unit of a peak, the level of a bandwidth.
  [[nodiscard]] const std::string& label() const { return is_bandwidth ? subject : unit; }
  /// Whether it bounds a case of this backend, type and thread count.
  [[nodiscard]] bool bounds(const CaseName& name) const;
};

struct Share {
  std::string limit;
  double fraction = 0;
};

class Limits {
 public:
  explicit Limits(const results::Run& run);

  /// Whether the run declares this case a limit.
  [[nodiscard]] bool names_limit(const std::string& name) const;
  [[nodiscard]] const std::vector<Limit>& all() const { return limits_; }

  /// How much a case reaches of whichever roof it is nearer to: the highest peak of its type, or
  /// the bandwidth of the level that its data comes from.
  [[nodiscard]] std::optional<Share> roof(const CaseName& name, const Measurement& m) const;

 private:
  [[nodiscard]] std::string level_of(const CaseName& name, double bytes) const;

  std::string prefix_;
  std::vector<Limit> limits_;
  /// The bytes that each level of the CPU's data caches holds.
  std::map<int, double> caches_;
};

}  // namespace flopgate::report
