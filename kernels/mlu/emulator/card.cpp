// The selected card, its rounding, and the words in which violations are reported.
#include <algorithm>

#include "flopgate/mlu/emulator.hpp"
#include "flopgate/mlu/half.hpp"

namespace flopgate::mlu::emulator {
namespace {
Profile selected = kMlu370;
}

const Profile& profile() { return selected; }
void select(const Profile& card) { selected = card; }

std::string_view name(Space space) {
  return std::array{"GDRAM", "LDRAM", "SRAM", "NRAM", "WRAM"}.at(static_cast<std::size_t>(space));
}

std::string_view name(Rule rule) {
  return std::array{"capacity", "alignment", "length",       "address space", "direction", "bounds",
                    "overlap",  "sync",      "availability", "barrier",       "launch"}
      .at(static_cast<std::size_t>(rule));
}

Violation::Violation(const Site& at, Rule broken, const std::string& detail)
    : std::runtime_error(std::string(at.where.file_name()) + ":" + std::to_string(at.where.line()) +
                         ": " + std::string(at.intrinsic) + " breaks the " +
                         std::string(name(broken)) + " rule of the " + std::string(selected.name) +
                         ": " + detail),
      site(at),
      rule(broken) {}

std::uint16_t half_bits(double value, Rounding rounding) {
  constexpr std::uint64_t kHiddenBit = std::uint64_t{1} << 52;
  constexpr std::uint64_t kInfinity = 0x7c00;
  constexpr int kLeastExponent = -14;
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const std::uint64_t sign = bits >> 48 & 0x8000;
  const std::uint64_t digits = (bits & (kHiddenBit - 1)) | kHiddenBit;
  const int exponent = static_cast<int>(bits >> 52 & 0x7ff) - 1023;
  if (exponent == 1024) return sign | kInfinity | (digits == kHiddenBit ? 0 : 0x200);

  const int dropped = std::min(63, 42 + std::max(0, kLeastExponent - exponent));
  const std::uint64_t tie = std::uint64_t{1} << (dropped - 1);
  std::uint64_t bias = 0;
  if (rounding == Rounding::ties_away) bias = tie;
  if (rounding == Rounding::ties_to_even) bias = tie - 1 + (digits >> dropped & 1);
  // The hidden bit and any carry out of the digits each add one to the exponent field.
  const auto field = static_cast<std::uint64_t>(std::max(0, exponent - kLeastExponent));
  const std::uint64_t magnitude = (field << 10) + ((digits + bias) >> dropped);
  const bool saturates = selected.is_2xx() || rounding == Rounding::toward_zero;
  return sign | std::min(magnitude, saturates ? kInfinity - 1 : kInfinity);
}

}  // namespace flopgate::mlu::emulator
