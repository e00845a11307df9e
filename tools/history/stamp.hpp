#pragma once
// Which commit a stored run measured and when, and the order of many.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/results/run.hpp"

namespace flopgate::history {

struct Stamp {
  /// Relative to the history's folder.
  std::string file;
  /// Empty where the run does not say.
  std::string commit;
  std::string date;

  /// The shortened commit, or else the file.
  [[nodiscard]] std::string label() const;
};

Stamp stamp_of(const results::Run& run, std::string file);

/// Seconds since 1970 for any date that Google Benchmark has written; UTC where it names no zone.
std::optional<std::int64_t> parse_date(const std::string& text);

enum class Order { automatic, commit, date, name };

struct Ordering {
  /// Indices of the stamps, oldest first.
  std::vector<std::size_t> indices;
  /// Never `automatic`.
  Order by = Order::name;
  /// Why no better order was possible, or empty.
  std::string note;
};

/// `automatic` is the first of the others that every run allows; any other that some run does not
/// allow is an InputError. Ties fall to the next order. Commits are looked up in `repository`.
Ordering order_runs(const std::vector<Stamp>& stamps, Order order,
                    const std::filesystem::path& repository);

}  // namespace flopgate::history
