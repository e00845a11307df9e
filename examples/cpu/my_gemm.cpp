#include <flopgate/bench.hpp>

void my_sgemm(const flopgate::Gemm<float>& g) {
  for (std::int64_t i = 0; i < g.m; ++i) {
    float* c = g.c + i * g.ldc;
    for (std::int64_t j = 0; j < g.n; ++j) c[j] = g.beta == 0 ? 0 : g.beta * c[j];
    for (std::int64_t p = 0; p < g.k; ++p) {
      const float a = g.alpha * g.a[i * g.lda + p];
      for (std::int64_t j = 0; j < g.n; ++j) c[j] += a * g.b[p * g.ldb + j];
    }
  }
}

int main(int argc, char** argv) {
  using namespace flopgate;
  return bench_main(argc, argv, {cpu_gemm("mine", kRowMajor, my_sgemm)});
}
