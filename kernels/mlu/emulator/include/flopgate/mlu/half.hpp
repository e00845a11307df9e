#pragma once
// IEEE binary16 with the rounding modes of BANG C. Every operation rounds its result to half.

#include <bit>
#include <concepts>
#include <cstdint>

namespace flopgate::mlu::emulator {

enum class Rounding { ties_to_even, ties_away, toward_zero };

/// Overflow saturates or gives infinity, as the selected card does.
std::uint16_t half_bits(double value, Rounding rounding);

struct Half {
  std::uint16_t bits;

  Half() = default;
  Half(double value, Rounding rounding = Rounding::ties_to_even)
      : bits(half_bits(value, rounding)) {}

  operator float() const {
    const std::uint32_t sign = (bits & 0x8000U) << 16;
    const std::uint32_t rest = bits & 0x7fffU;
    std::uint32_t magnitude = (rest << 13) + ((127U - 15U) << 23);
    if (rest >= 0x7c00U) magnitude |= 0x7f800000U;
    if (rest < 0x400U)
      magnitude = std::bit_cast<std::uint32_t>(static_cast<float>(rest) * 0x1p-24F);
    return std::bit_cast<float>(sign | magnitude);
  }

  Half operator-() const { return -static_cast<float>(*this); }
  Half& operator+=(auto other) { return *this = *this + other; }
  Half& operator-=(auto other) { return *this = *this - other; }
  Half& operator*=(auto other) { return *this = *this * other; }
  Half& operator/=(auto other) { return *this = *this / other; }
};

/// As in C, a half with a half or an integer gives a half, and with a float gives a float.
template <class A, class B>
concept HalfOperands = (std::same_as<A, Half> && (std::same_as<B, Half> || std::integral<B>)) ||
                       (std::integral<A> && std::same_as<B, Half>);

// A float has over twice the digits of a half, so rounding twice equals rounding once.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FLOPGATE_HALF_OPERATOR(op)                                     \
  template <class A, class B>                                          \
    requires HalfOperands<A, B>                                        \
  Half operator op(A a, B b) {                                         \
    return static_cast<float>(Half(a)) op static_cast<float>(Half(b)); \
  }
// NOLINTEND(bugprone-macro-parentheses)
FLOPGATE_HALF_OPERATOR(+)
FLOPGATE_HALF_OPERATOR(-)
FLOPGATE_HALF_OPERATOR(*)
FLOPGATE_HALF_OPERATOR(/)
#undef FLOPGATE_HALF_OPERATOR

}  // namespace flopgate::mlu::emulator
