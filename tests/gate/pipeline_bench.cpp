// The real bench around one kernel, which KERNEL=wrong breaks and KERNEL=slow makes work twice.

#include <cstdlib>
#include <string_view>

#include "flopgate/bench.hpp"

namespace {

void multiply(const flopgate::Gemm<float>& g, std::int64_t depth) {
  for (std::int64_t i = 0; i < g.m; ++i) {
    for (std::int64_t j = 0; j < g.n; ++j) {
      float sum = 0;
      for (std::int64_t p = 0; p < depth; ++p) sum += g.a[i * g.lda + p] * g.b[p * g.ldb + j];
      float& c = g.c[i * g.ldc + j];
      c = g.alpha * sum + (g.beta == 0 ? 0 : g.beta * c);
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  const char* setting = std::getenv("KERNEL");
  const std::string_view fault = setting != nullptr ? setting : "";
  const auto kernel = [fault](const flopgate::Gemm<float>& g) {
    multiply(g, fault == "wrong" ? g.k - 1 : g.k);
    if (fault == "slow" && g.beta == 0) multiply(g, g.k);
  };
  return flopgate::bench_main(argc, argv,
                              {flopgate::cpu_gemm("mine", flopgate::kRowMajor, kernel)});
}
