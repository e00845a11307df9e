// Each rule of the emulator, broken; and beside it the nearest code that keeps the rule.
#include "tests/mlu/emulated.hpp"

namespace flopgate::mlu::emulator {
namespace {

using testing::HasSubstr;

__nram__ half h[256];
__nram__ half g[256];
__nram__ float x[1024];
__nram__ float y[1024];
__nram__ char odd[3];
__nram__ char big[400 * 1024];
__nram__ char bigger[400 * 1024];
__nram__ char medium[200 * 1024];
__wram__ char weights[600 * 1024];
__mlu_shared__ char shared[1024];
__mlu_shared__ char all_shared[2048 * 1024];

/// "intrinsic: rule", or "fine".
std::string outcome(const Profile& card, const std::function<void()>& body,
                    cnrtFunctionType_t type = cnrtFuncTypeBlock) {
  const OnCard on(card);
  try {
    run(body, {static_cast<unsigned>(type), 1, 1}, type);
  } catch (const Violation& violation) {
    const std::string_view who = violation.site.intrinsic;
    return std::string(who.starts_with("__") ? who : "kernel") + ": " +
           std::string(name(violation.rule));
  }
  return "fine";
}

#define ON(card, expected, ...) EXPECT_EQ(outcome(card, [&] { __VA_ARGS__; }), expected)
#define EVERYWHERE(expected, ...) \
  for (const Profile& card : kProfiles) ON(card, expected, __VA_ARGS__) << card.name
#define ONLY_ON_270(expected, ...)    \
  ON(kMlu270, expected, __VA_ARGS__); \
  ON(kMlu370, "fine", __VA_ARGS__)
#define IN_UNION(expected, ...) \
  EXPECT_EQ(outcome(kMlu370, [&] { __VA_ARGS__; }, cnrtFuncTypeUnion1), expected)

struct MluRules : testing::Test {
  OnDevice<char> buffer{1024};
  char* dram = buffer.get();
};

TEST_F(MluRules, AViolationNamesTheIntrinsicTheRuleAndTheLine) {
  const OnCard on(kMlu270);
  const std::string line = std::to_string(__LINE__ + 1);
  const auto kernel = [] { __bang_add(h + 1, h, h, 64); };
  EXPECT_THAT([&] { run(kernel); },
              testing::ThrowsMessage<Violation>(
                  HasSubstr("rules_test.cpp:" + line +
                            ": __bang_add breaks the alignment rule of the MLU270: dst is 2 bytes "
                            "past a multiple of 64")));
}

TEST_F(MluRules, Capacity) {
  const auto use = [](char* array) { __bang_write_value(array, 64, 0); };
  EVERYWHERE("fine", use(big), use(big + 64));
  EVERYWHERE("__bang_write_value: capacity", use(big), use(bigger));
  ON(kMlu270, "__bang_write_value: capacity", use(big), use(medium));
  ON(kMlu370, "fine", use(big), use(medium));
  ON(kMlu590, "__bang_write_value: capacity", use(big), use(medium));
  ON(kMlu370, "fine", __memcpy(weights, dram, 64, GDRAM2WRAM));
  ON(kMlu590, "__memcpy: capacity", __memcpy(weights, dram, 64, GDRAM2WRAM));
  IN_UNION("fine", __memcpy(all_shared, dram, 64, GDRAM2SRAM));
  IN_UNION("__memcpy: capacity", __memcpy(all_shared, shared, 64, SRAM2SRAM));
}

TEST_F(MluRules, Alignment) {
  EVERYWHERE("fine", __bang_mul(h + 32, h, h, 64));
  ONLY_ON_270("__bang_mul: alignment", __bang_mul(h, h + 16, h, 64));
  ONLY_ON_270("__bang_mul: alignment", __bang_mul(h, h, h + 16, 64));
  EVERYWHERE("fine", __memcpy(h + 1, dram + 1, 3, GDRAM2NRAM));
  ON(kMlu370, "__memcpy: alignment", __memcpy(weights + 4, h, 64, NRAM2WRAM));
  ON(kMlu370, "__memcpy: alignment", __memcpy(weights, h + 2, 64, NRAM2WRAM));
}

TEST_F(MluRules, VectorLengths) {
  EVERYWHERE("__bang_add: length", __bang_add(x, x, x, 0));
  ONLY_ON_270("__bang_add: length", __bang_add(h, h, h, 32));
  EVERYWHERE("fine", __bang_add(x, x, x, 32), __bang_write_value(x, 16, 1.0F));
  ONLY_ON_270("__bang_mul_scalar: length", __bang_mul_scalar(x, x, 2, 16));
  ONLY_ON_270("__nramset: length", __nramset(x, 8, 1.0F));
  ONLY_ON_270("__bang_write_zero: length", __bang_write_zero(x, 16));
  ONLY_ON_270("__bang_transpose: length", __bang_transpose(x, y, 8, 16));
  ONLY_ON_270("__bang_transpose: length", __bang_transpose(x, y, 16, 8));
  ONLY_ON_270("__bang_cycle_mul: length", __bang_cycle_mul(x, x, y, 64, 16));
  EVERYWHERE("__bang_cycle_mul: length", __bang_cycle_mul(x, x, y, 96, 64));
  EVERYWHERE("__bang_reduce_sum: length", __bang_reduce_sum(h, h, 96));
  ONLY_ON_270("__bang_sumpool: length", __bang_sumpool(x, y, 16, 2, 2, 2, 2, 1, 1));
  EVERYWHERE("__bang_sumpool: length", __bang_sumpool(x, y, 32, 2, 2, 3, 2, 1, 1));
  EVERYWHERE("__bang_sumpool: length", __bang_sumpool(x, y, 32, 2, 2, 2, 2, 0, 1));
  EVERYWHERE("__bang_sumpool: length", __bang_sumpool(x, y, 32, 257, 256, 257, 256, 1, 1));
  ONLY_ON_270("__bang_half2float: length", __bang_half2float(x, h, 32));
  ONLY_ON_270("__bang_float2half_rd: length", __bang_float2half_rd(h, x, 32));
  ON(kMlu370, "__bang_fusion: length", __bang_fusion(FUSION_FMA, x, x, y, 1, 64));
}

TEST_F(MluRules, CopyLengths) {
  EVERYWHERE("__memcpy: length", __memcpy(h, dram, 0, GDRAM2NRAM));
  ONLY_ON_270("__memcpy: length", __memcpy(h, g, 64, NRAM2NRAM));
  EVERYWHERE("fine", __memcpy(h, g, 2, NRAM2NRAM, 2, 4, 3));
  ONLY_ON_270("__memcpy: length", __memcpy(weights, h, 16, NRAM2WRAM));
  EVERYWHERE("__memcpy: length", __memcpy(weights, h, 8, NRAM2WRAM));
  EVERYWHERE("__memcpy: length", __memcpy(weights, h, 16, NRAM2WRAM, 20, 16, 1));
  EVERYWHERE("__memcpy: length", __memcpy(h, dram, 8, GDRAM2NRAM, 4, 8, 1));
  EVERYWHERE("__memcpy: length", __memcpy(h, dram, 8, GDRAM2NRAM, 8, 8, -1));
  EVERYWHERE("fine", __memcpy(big, dram, 1, GDRAM2NRAM, 1, 0, 65535));
  EVERYWHERE("__memcpy_async: length", __memcpy_async(big, dram, 1, GDRAM2NRAM, 1, 0, 65536));
}

TEST_F(MluRules, AddressSpacesAndDirections) {
  float host[64] = {};
  EVERYWHERE("__bang_add: address space", __bang_add(x, x, reinterpret_cast<float*>(dram), 32));
  EVERYWHERE("__bang_add: address space", __bang_add(host, x, x, 32));
  EVERYWHERE("__memcpy: address space", __memcpy(x, host, 4, GDRAM2NRAM));
  EVERYWHERE("__memcpy: address space", __memcpy(shared, dram, 4, GDRAM2SRAM));
  EVERYWHERE("__memcpy: direction", __memcpy(x, dram, 4, NRAM2GDRAM));
  EVERYWHERE("__memcpy: direction", __memcpy(x, y, 128, GDRAM2NRAM));
  EVERYWHERE("__memcpy_async: direction", __memcpy_async(x, y, 128, NRAM2GDRAM));
  const auto kernel = [](const float*) {};
  EXPECT_THAT(
      [&] {
        FLOPGATE_MLU_LAUNCH(decltype(kernel){}, (cnrtDim3_t{1, 1, 1}), cnrtFuncTypeBlock, nullptr,
                            host);
      },
      testing::ThrowsMessage<Violation>(HasSubstr("does not come from cnrtMalloc")));
}

TEST_F(MluRules, Bounds) {
  EVERYWHERE("fine", __memcpy(odd, dram + 1021, 3, GDRAM2NRAM));
  EVERYWHERE("__memcpy: bounds", __memcpy(odd, dram, 4, GDRAM2NRAM));
  EVERYWHERE("__memcpy: bounds", __memcpy(odd, dram + 1022, 3, GDRAM2NRAM));
  EVERYWHERE("__memcpy: bounds", __memcpy(x, dram, 4, GDRAM2NRAM, 4, 256, 4));
  EVERYWHERE("__memcpy: bounds", __memcpy(x, dram + 4, 4, GDRAM2NRAM, 4, -4, 2));
  EVERYWHERE("__bang_add: bounds", __bang_add(h + 128, h, h, 192));
  EVERYWHERE("__bang_transpose: bounds", __bang_transpose(x, y, 1U << 31, 1U << 31));
  char* volatile past_the_end = odd + 3;
  EVERYWHERE("kernel: bounds", *past_the_end = 0);
}

TEST_F(MluRules, Overlap) {
  EVERYWHERE("fine", __bang_transpose(x + 256, x, 16, 16));
  EVERYWHERE("__bang_transpose: overlap", __bang_transpose(x + 240, x, 16, 16));
  EVERYWHERE("__bang_half2float: overlap", __bang_half2float(x, reinterpret_cast<half*>(x), 64));
  EVERYWHERE("__bang_sumpool: overlap", __bang_sumpool(x, x, 32, 2, 1, 2, 1, 1, 1));
  EVERYWHERE("__bang_cycle_mul: overlap", __bang_cycle_mul(x, y, x, 64, 32));
  ON(kMlu370, "__bang_fusion: overlap", __bang_fusion(FUSION_FMA, x, y, 2, x, 64, 64));
  EVERYWHERE("__memcpy: overlap", __memcpy(x + 16, x, 128, NRAM2NRAM));
  EVERYWHERE("fine", __memcpy(x + 1, x, 4, NRAM2NRAM, 8, 8, 9));
  EVERYWHERE("__memcpy: overlap", __memcpy(x + 1, x, 4, NRAM2NRAM, 8, 12, 9));
}

TEST_F(MluRules, AnAsynchronousCopyNeedsItsOwnSync) {
  const auto load = [&] { __memcpy_async(x, dram, 128, GDRAM2NRAM); };
  const auto store = [&] { __memcpy_async(dram, x, 128, NRAM2GDRAM); };
  const auto move = [] { __memcpy_async(x, y, 4, NRAM2NRAM, 4, 8, 1); };
  const auto read = [] { __bang_add(y, x, x, 32); };
  const auto write = [] { __bang_write_zero(x, 32); };
  EVERYWHERE("__bang_add: sync", load(), read());
  EVERYWHERE("__bang_add: sync", load(), __sync_move(), __sync_compute(), read());
  EVERYWHERE("fine", load(), __sync_io(), read());
  EVERYWHERE("fine", load(), __bang_add(y, x + 32, x + 32, 32));
  EVERYWHERE("__bang_add: sync", move(), __sync_io(), read());
  EVERYWHERE("fine", move(), __sync_move(), read());
  EVERYWHERE("__bang_add: sync", __memcpy_async(x, y, 128, NRAM2NRAM), __sync_move(), read());
  EVERYWHERE("fine", __memcpy_async(x, y, 128, NRAM2NRAM), __sync_compute(), read());
  EVERYWHERE("fine", store(), read());
  EVERYWHERE("__bang_write_zero: sync", store(), write());
  EVERYWHERE("__memcpy: sync", store(), __memcpy(y, dram, 4, GDRAM2NRAM));
  // The copy does not wait for vector work either.
  EVERYWHERE("__memcpy_async: sync", write(), store());
  EVERYWHERE("__memcpy_async: sync", read(), load());
  EVERYWHERE("fine", write(), __sync_compute(), store());
  EVERYWHERE("__memcpy_async: sync", load(), x[0] = 1);
  EVERYWHERE("__memcpy_async: sync", store(), x[0] = 1);
}

TEST_F(MluRules, CoresShareSramOnlyAcrossABarrier) {
  const auto fill = [&] { __memcpy(shared, dram, 64, GDRAM2SRAM); };
  const auto read = [] { __memcpy(x, shared, 64, SRAM2NRAM); };
  IN_UNION("__memcpy: sync", fill(), read());
  IN_UNION("__memcpy: sync", fill(), __sync_all_ipu(), read());
  IN_UNION("fine", fill(), __sync_cluster(), read());
  IN_UNION("__memcpy: sync", __memcpy(shared, x, 64, NRAM2SRAM));
}

TEST_F(MluRules, Barriers) {
  IN_UNION("__sync_cluster: barrier", if (!__is_mpu()) __sync_cluster());
  IN_UNION("fine", if (!__is_mpu()) __sync_all_ipu());
  IN_UNION("__sync_all_ipu: barrier", if (coreId != 2) __sync_all_ipu());
  IN_UNION("__sync_all: barrier", __is_mpu() ? __sync_all() : __sync_cluster());
}

TEST_F(MluRules, Availability) {
  ONLY_ON_270("__bang_float2half_rn: availability", __bang_float2half_rn(h, x, 64));
  ONLY_ON_270("__bang_fusion: availability", __bang_fusion(FUSION_FMA, x, x, 1, 2, 64));
  ON(kMlu370, "__bang_sum: availability", __bang_sum(x, 5));
  ON(kMlu590, "fine", __bang_sum(x, 5));
}

TEST_F(MluRules, Launches) {
  EXPECT_EQ(outcome(kMlu270, [] {}, cnrtFuncTypeUnion4), "fine");
  EXPECT_EQ(outcome(kMlu270, [] {}, cnrtFuncTypeUnion8), "kernel: launch");
  EXPECT_THROW(run([] {}, {6, 1, 1}, cnrtFuncTypeUnion1), Violation);
  EXPECT_THROW(run([] {}, {1, 0, 1}), Violation);
  EXPECT_THROW(__sync(), Violation);
}

}  // namespace
}  // namespace flopgate::mlu::emulator
