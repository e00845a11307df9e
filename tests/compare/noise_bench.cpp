// Eight ordinary CPU workloads with different bottlenecks, for measuring how often `compare` is
// wrong on real processes. TWICE=<name> does that case's work twice, and TWICE=all every case's.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <vector>

namespace {

template <class Work>
void add(const std::string& name, Work work) {
  const char* twice = std::getenv("TWICE");
  const int times = twice != nullptr && (twice == name || twice == std::string("all")) ? 2 : 1;
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) mutable {
    for (auto _ : state) {
      for (int i = 0; i < times; ++i) {
        auto result = work();
        benchmark::DoNotOptimize(result);
        benchmark::ClobberMemory();
      }
    }
  });
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<int> keys(4096);
  std::ranges::generate(keys, std::minstd_rand());
  std::vector<float> a(1 << 20, 1.0F);
  std::vector<float> b(1 << 20, 0.5F);

  add("sqrt", [&] {
    return std::accumulate(keys.begin(), keys.end(), 0.0,
                           [](double x, int key) { return std::sqrt(x + key); });
  });
  add("dot", [&] { return std::inner_product(a.data(), a.data() + 4096, b.data(), 0.0F); });
  add("copy_l2", [&] { return std::copy_n(a.data(), 1 << 15, b.data()); });
  add("copy_l3", [&] { return std::copy_n(a.data(), a.size(), b.data()); });
  add("sort", [&] {
    std::vector<int> sorted = keys;
    std::ranges::sort(sorted);
    return sorted[0];
  });
  add("map", [&] {
    std::map<int, int> counts;
    for (int i = 0; i < 1024; ++i) ++counts[keys[i]];
    return counts.size();
  });
  add("string", [&] {
    std::string text;
    for (const int key : keys) text += std::to_string(key);
    return text.size();
  });
  add("gemv", [&] {
    for (int k = 0; k < 256; ++k) {
      for (int n = 0; n < 256; ++n) b[n] += 1e-9F * a[k * 256 + n];
    }
    return b[0];
  });

  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
