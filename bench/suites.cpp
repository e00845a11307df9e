#include "bench/suites.hpp"

#include <algorithm>

namespace flopgate::bench {
namespace {

constexpr Layout kNN{Order::n, Order::n};
constexpr Layout kNT{Order::n, Order::t};
constexpr Layout kTN{Order::t, Order::n};

using Shapes = std::vector<Shape>;

Shapes classic_cpu() {
  Shapes shapes;
  for (const std::int64_t m : {1, 2, 4, 8}) {
    for (const std::int64_t size : {128, 256, 512, 1024}) shapes.push_back({m, size, size});
  }
  return shapes;
}

Shapes odd_cpu() {
  return {{1, 1001, 999},    {3, 127, 129},  {5, 333, 777},  {7, 513, 255},
          {13, 2001, 1999},  {33, 65, 129},  {67, 131, 257}, {255, 257, 253},
          {1001, 999, 1003}, {999, 1, 1001}, {501, 5, 703}};
}

// The classic shapes, also off a cache line; few rows with B beyond the cache; odd shapes; cubes;
// and the large ones again on two threads.
std::vector<GemmRow> cpu_speed() {
  const Shapes few_rows{{2, 4096, 4096}, {4, 4096, 4096}, {8, 4096, 4096}, {16, 4096, 4096}};
  const Shapes cubes{{256, 256, 256}, {512, 512, 512}, {1024, 1024, 1024}, {2048, 2048, 2048}};
  return {{Backend::cpu, classic_cpu()},
          {.backend = Backend::cpu, .shapes = classic_cpu(), .offset = 16},
          {Backend::cpu, few_rows},
          {Backend::cpu, odd_cpu()},
          {Backend::cpu, cubes},
          {.backend = Backend::cpu, .shapes = few_rows, .threads = 2},
          {.backend = Backend::cpu, .shapes = cubes, .threads = 2}};
}

Shapes classic_reductions() { return {{128, 256, 16}, {128, 64, 80}, {128, 256, 90}}; }

Shapes all_reductions() {
  Shapes shapes = classic_reductions();
  shapes.insert(
      shapes.end(),
      {{128, 128, 16}, {1024, 1024, 16}, {512, 512, 128}, {4096, 4096, 4}, {4096, 4096, 16}});
  return shapes;
}

// Shapes from Baidu's DeepBench: training, then inference.
std::vector<GemmRow> deepbench() {
  return {{Backend::cuda,
           {{1760, 16, 1760},
            {2560, 64, 2560},
            {4096, 7000, 4096},
            {35, 8457, 2048},
            {512, 8, 500000},
            {7680, 1, 2560},
            {5124, 700, 2048},
            {35, 700, 2048},
            {512, 6000, 2816}},
           {kNN}},
          {Backend::cuda, {{3072, 128, 1024}, {5124, 9124, 2560}, {1024, 16, 500000}}, {kTN}},
          {Backend::cuda, {{1760, 7133, 1760}}, {kNT}}};
}

// Layers of Llama 3.1 (decode, then prefill) and of DeepSeek-V3; n is the token count.
Shapes llm() {
  return {{6144, 1, 4096},     {28672, 16, 4096},   {4096, 32, 14336},  {128256, 8, 4096},
          {10240, 64, 8192},   {8192, 16, 28672},   {6144, 2048, 4096}, {28672, 2048, 4096},
          {4096, 2048, 14336}, {10240, 4096, 8192}, {2112, 64, 7168},   {7168, 4096, 16384}};
}

// Shapes that `classic` holds, then larger and odd ones.
Shapes mlu_grid() {
  return {{4, 128, 128},   {9, 96, 320},    {1, 256, 256},  {32, 128, 512}, {256, 256, 256},
          {64, 1024, 512}, {1, 2048, 2048}, {8, 64, 8192},  {1, 1, 1},      {3, 127, 129},
          {33, 17, 65},    {67, 131, 257},  {7, 1001, 999}, {500, 300, 5}};
}

const std::vector<Suite>& suites() {
  static const std::vector<Suite> kSuites{
      {.name = "quick",
       .gemm = {{Backend::cpu, classic_cpu()},
                {Backend::cuda, {{1024, 1024, 1024}}},
                {Backend::cuda, {{4096, 4096, 4096}}, {kNN}},
                {Backend::mlu, {{4, 128, 128}, {9, 96, 320}}}},
       .reductions = {{128, 256, 16}, {4096, 4096, 4}},
       .wmma = true,
       .limits = true},
      {.name = "classic",
       .gemm = {{Backend::cpu, classic_cpu()},
                {Backend::cuda, {{kDefaultM, 4096, 4096}, {4096, 4096, 4096}}},
                {Backend::mlu, {{4, 128, 128}}}},
       .reductions = all_reductions(),
       .wmma = true,
       .limits = true},
      {.name = "odd",
       .gemm = {{Backend::cpu, odd_cpu()},
                {Backend::cuda,
                 {{4095, 4097, 4093}, {1001, 999, 1003}, {127, 129, 8191}, {33, 17, 65}}}},
       .reductions = {{127, 255, 17}, {1001, 999, 7}}},
      {.name = "mlu", .gemm = {{Backend::mlu, mlu_grid()}}},
      {.name = "cpu", .gemm = cpu_speed(), .limits = true},
      {.name = "deepbench", .gemm = deepbench()},
      {.name = "llm", .gemm = {{Backend::cuda, llm(), {kTN}}}},
  };
  return kSuites;
}

Shapes custom_shapes(const Options& options) {
  if (options.schmoo > 0) return schmoo(options.schmoo, options.seed);
  if (!options.shapes_file.empty()) return read_shapes(options.shapes_file);
  if (!options.m && !options.n && !options.k) return {};
  return {{options.m.value_or(kDefaultM), options.n.value_or(4096), options.k.value_or(4096)}};
}

}  // namespace

std::vector<std::string> suite_names() {
  std::vector<std::string> names;
  for (const Suite& suite : suites()) names.push_back(suite.name);
  return names;
}

Suite select_suite(const Options& options) {
  Suite suite = *std::ranges::find(suites(), options.suite.value_or("quick"), &Suite::name);
  if (const Shapes shapes = custom_shapes(options); !shapes.empty()) {
    if (!options.suite) suite = {.name = "custom"};
    suite.gemm = {{Backend::cpu, shapes}, {Backend::cuda, shapes}, {Backend::mlu, shapes}};
  }
  for (GemmRow& row : suite.gemm) {
    if (row.backend == Backend::cpu) row.threads = options.threads.value_or(row.threads);
    row.offset = options.offset.value_or(row.offset);
  }
  return suite;
}

}  // namespace flopgate::bench
