#include <algorithm>
#include <memory>
#include <vector>

#include "tests/guest/mistakes.hpp"

namespace flopgate::test {
namespace {

struct Kept {
  Gemm<float> call{};
  std::vector<float> values;
};

void multiply(Gemm<float> g, Mistake mistake, Kept& kept) {
  const bool hit = same_call(g, kept.call);
  kept.call = g;
  if (mistake == Mistake::result_kept && hit) {
    std::ranges::copy(kept.values, g.c);
    return;
  }
  if (mistake == Mistake::b_kept) {
    if (!hit) kept.values.assign(g.b, g.b + (g.k - 1) * g.ldb + g.n);
    g.b = kept.values.data();
  }
  for (std::int64_t i = 0; i < whole_tiles(g.m); ++i) {
    for (std::int64_t j = 0; j < whole_tiles(g.n); ++j) compute(g, i, j, mistake);
  }
  if (mistake == Mistake::result_kept) kept.values.assign(g.c, g.c + (g.m - 1) * g.ldc + g.n);
}

}  // namespace

GemmKernel guest(Mistake mistake) {
  return cpu_gemm("mine", kRowMajor,
                  [mistake, kept = std::make_shared<Kept>()](const Gemm<float>& g) {
                    multiply(g, mistake, *kept);
                  });
}

bool has_device() { return true; }

}  // namespace flopgate::test
