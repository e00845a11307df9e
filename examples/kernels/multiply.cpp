// Calls one of flopgate's kernels, with neither the bench nor Google Benchmark.
#include <array>
#include <flopgate/gemm.hpp>
#include <iostream>
#include <new>

int main() {
  using namespace flopgate;
  const std::array<float, 6> a{1, 2, 3, 4, 5, 6};
  const std::array<float, 6> b{7, 8, 9, 10, 11, 12};
  std::array<float, 4> c{};

  const GemmPlan plan =
      plan_gemm(Backend::cpu, "auto",
                {.layout = kRowMajor, .m = 2, .n = 2, .k = 3, .alignment = sizeof(float)});
  constexpr std::align_val_t kAlignment{256};
  void* workspace = operator new(plan.workspace_bytes, kAlignment);
  plan.launch({a.data(), b.data(), c.data(), workspace});
  operator delete(workspace, kAlignment);

  std::cout << c[0] << ' ' << c[1] << ' ' << c[2] << ' ' << c[3] << '\n';
}
