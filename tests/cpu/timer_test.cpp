#include "bench/cpu/timer.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <thread>

namespace flopgate::bench {
namespace {

TEST(CpuTimer, AnEntryPointIsNotJudgedByItsFirstCall) {
  constexpr std::chrono::duration<double> kCompiling(0.2);
  int calls = 0;
  Job job;
  job.launch.enqueue = [&](int, void*, void*) {
    if (calls++ == 0) std::this_thread::sleep_for(kCompiling);
  };
  HostMemory memory;
  EXPECT_LT(CpuTimer(memory).estimate(job), kCompiling.count());
}

}  // namespace
}  // namespace flopgate::bench
