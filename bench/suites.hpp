#pragma once
// The shape tables. A suite's rows are crossed with the kernel tables to make cases.

#include <cstdint>
#include <string>
#include <vector>

#include "bench/options.hpp"
#include "bench/shapes.hpp"
#include "flopgate/gemm.hpp"

namespace flopgate::bench {

/// Stands for m = 4096, rounded up on a GPU to a multiple of 128 times its SM count.
inline constexpr std::int64_t kDefaultM = -1;

struct GemmRow {
  /// Rows for `mlu` serve the emulator too.
  Backend backend = Backend::cpu;
  std::vector<Shape> shapes;
  /// Empty lists stand for every layout or type that a kernel covers.
  std::vector<Layout> layouts = {};
  std::vector<Type> types = {};
  int threads = 1;
  int offset = 0;
};

struct Suite {
  std::string name;
  std::vector<GemmRow> gemm;
  /// Batched reductions; `k` is the number of slices.
  std::vector<Shape> reductions = {};
  bool wmma = false;
  bool limits = false;
};

std::vector<std::string> suite_names();

/// The chosen suite, with its GEMM shapes replaced where the options give some.
Suite select_suite(const Options& options);

}  // namespace flopgate::bench
