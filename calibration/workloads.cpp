#include "calibration/workloads.hpp"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <map>
#include <numeric>
#include <random>

namespace flopgate::calibration {
namespace {

template <class T>
std::vector<T> random_values(std::size_t count) {
  std::minstd_rand random(1);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(1 + random() % 10007);
  return values;
}

template <class T>
void keep(T value) {
  benchmark::DoNotOptimize(value);
  benchmark::ClobberMemory();
}

Step dot(std::size_t n) {
  return [x = random_values<float>(n)] {
    keep(std::inner_product(x.begin(), x.end(), x.rbegin(), 0.0F));
  };
}

Step matmul(std::size_t n) {
  return [n, a = random_values<float>(n * n), c = std::vector<float>(n * n)]() mutable {
    std::ranges::fill(c, 0.0F);
    for (std::size_t i = 0; i < n; ++i) {
      for (std::size_t k = 0; k < n; ++k) {
        for (std::size_t j = 0; j < n; ++j) c[i * n + j] += a[i * n + k] * a[k * n + j];
      }
    }
    keep(c.data());
  };
}

Step transpose(std::size_t n) {
  return [n, a = random_values<float>(n * n)]() mutable {
    for (std::size_t i = 0; i < n; ++i) {
      for (std::size_t j = 0; j < i; ++j) std::swap(a[i * n + j], a[j * n + i]);
    }
    keep(a.data());
  };
}

Step copy(std::size_t n) {
  return [from = std::vector<char>(n, 1), to = std::vector<char>(n)]() mutable {
    std::ranges::copy(from, to.begin());
    keep(to.data());
  };
}

Step sort(std::size_t n) {
  return [input = random_values<int>(n), sorted = std::vector<int>()]() mutable {
    sorted = input;
    std::ranges::sort(sorted);
    keep(sorted.data());
  };
}

Step tree(std::size_t n) {
  return [keys = random_values<int>(n)] {
    std::map<int, int> counts;
    for (const int key : keys) ++counts[key];
    keep(counts.size());
  };
}

Step hash(std::size_t n) {
  return [bytes = random_values<std::uint8_t>(n)] {
    std::uint64_t state = 0;
    for (const std::uint8_t byte : bytes) state = (state ^ byte) * 0x100000001b3;
    keep(state);
  };
}

Step histogram(std::size_t n) {
  return [bytes = random_values<std::uint8_t>(n), bins = std::vector<unsigned>(256)]() mutable {
    for (const std::uint8_t byte : bytes) ++bins[byte];
    keep(bins.data());
  };
}

Step logarithm(std::size_t n) {
  return [x = random_values<double>(n)] {
    double sum = 0;
    for (const double value : x) sum += std::log(value);
    keep(sum);
  };
}

Step print(std::size_t n) {
  return [x = random_values<double>(n), text = std::string(32, ' ')]() mutable {
    for (const double value : x) keep(std::to_chars(text.data(), &text.back(), 1 / value).ptr);
  };
}

}  // namespace

std::vector<Workload> workloads() {
  struct Family {
    const char* name;
    Step (*make)(std::size_t);
    std::size_t small;
    std::size_t large;
  };
  const std::vector<Family> families = {{"dot", dot, 1024, 8192},
                                        {"matmul", matmul, 16, 32},
                                        {"transpose", transpose, 48, 150},
                                        {"copy", copy, 8192, 131072},
                                        {"sort", sort, 128, 512},
                                        {"tree", tree, 32, 192},
                                        {"hash", hash, 512, 4096},
                                        {"histogram", histogram, 2048, 16384},
                                        {"logarithm", logarithm, 128, 1024},
                                        {"print", print, 16, 128}};
  std::vector<Workload> all;
  for (const Family& family : families) {
    for (const std::size_t size : {family.small, family.large}) {
      all.push_back({fmt::format("{}/{}", family.name, size),
                     [make = family.make, size] { return make(size); }});
    }
  }
  return all;
}

}  // namespace flopgate::calibration
