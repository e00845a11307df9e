#pragma once
// Which tile of C, and which part of k, a block takes. A GPU needs over a hundred cycles for a
// division, before it can ask for any input, so the host prepares each divisor.

#include <algorithm>
#include <bit>
#include <cstdint>

namespace flopgate::cuda {

/// Divides any non-negative int exactly, by a product and a shift.
class Divisor {
 public:
  constexpr Divisor() = default;
  constexpr explicit Divisor(int value)
      : value_(value),
        shift_(31 + static_cast<int>(std::bit_width(static_cast<unsigned>(value - 1)))),
        multiplier_(static_cast<unsigned>(((std::uint64_t{1} << shift_) + value - 1) / value)) {}

  constexpr int value() const { return value_; }
  constexpr int quotient(int number) const {
    return static_cast<int>(std::uint64_t{multiplier_} * static_cast<unsigned>(number) >> shift_);
  }

 private:
  int value_ = 1;
  int shift_ = 0;
  unsigned multiplier_ = 1;
};

struct Tile {
  int m;
  int n;
};

/// Walks C in bands `band` tiles high, turning at each end, so that the tiles in flight form a
/// compact patch and share their inputs in L2.
class TileOrder {
 public:
  constexpr TileOrder() = default;
  constexpr TileOrder(int tiles_m, int tiles_n, int band)
      : tiles_n_(tiles_n),
        whole_bands_(tiles_m / band),
        band_tiles_(std::max(1, std::min(band, tiles_m) * tiles_n)),
        height_(band),
        last_height_(std::max(1, tiles_m % band)) {}

  constexpr Tile at(int index) const {
    const int band = band_tiles_.quotient(index);
    const int within = index - band * band_tiles_.value();
    const Divisor height = band < whole_bands_ ? height_ : last_height_;
    const int column = height.quotient(within);
    return {band * height_.value() + within - column * height.value(),
            band % 2 == 0 ? column : tiles_n_ - 1 - column};
  }

 private:
  int tiles_n_ = 0;
  int whole_bands_ = 0;
  Divisor band_tiles_;
  Divisor height_;
  Divisor last_height_;
};

struct Range {
  int begin;
  int end;
};

/// Nearly equal shares of a count of steps.
class Shares {
 public:
  constexpr Shares() = default;
  constexpr Shares(int count, int parts) : size_(count / parts), extra_(count % parts) {}

  constexpr Range at(int part) const { return {start(part), start(part + 1)}; }

 private:
  constexpr int start(int part) const { return part * size_ + (part < extra_ ? part : extra_); }

  int size_ = 0;
  int extra_ = 0;
};

}  // namespace flopgate::cuda
