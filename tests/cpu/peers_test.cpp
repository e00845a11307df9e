#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "bench/peers/cpu_peers.hpp"
#include "bench/peers/shared_library.hpp"
#include "bench/verify/gemm_verify.hpp"
#include "bench/verify/host_memory.hpp"
#include "kernels/cpu/isa.hpp"
#include "tests/cpu/exact.hpp"

namespace flopgate::bench {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

std::string contents(const char* path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::vector<GemmContender> installed_peers() {
  std::vector<std::string> left_out;
  return cpu_peers(left_out);
}

// First in the file, as it needs a process in which no peer has run.
TEST(CpuPeers, GiveTheirVersionsWithoutBeingLoaded) {
  const std::vector<GemmContender> peers = installed_peers();
  if (peers.empty()) GTEST_SKIP() << "no CPU peer is installed";
  for (const GemmContender& peer : peers) {
    EXPECT_THAT(peer.version, ContainsRegex("^[0-9]+\\.[0-9]+")) << peer.kernel.name;
  }
  EXPECT_THAT(contents("/proc/self/maps"),
              Not(ContainsRegex("libopenblas|libblis|libdnnl|libhwy")));
}

TEST(CpuPeers, StartNoThreadsForOneThreadsWork) {
  const std::vector<GemmContender> peers = installed_peers();
  if (peers.empty()) GTEST_SKIP() << "no CPU peer is installed";
  std::mt19937 random(1);
  const GemmProblem problem{.layout = kRowMajor, .m = 100, .n = 128, .k = 128, .alignment = 4};
  for (const GemmContender& peer : peers) {
    for (const GemmPlan& plan : peer.plans(problem)) {
      ASSERT_TRUE(test::is_exact(problem, plan, random, test::Fence::loose)) << peer.kernel.name;
    }
    EXPECT_THAT(contents("/proc/self/status"), HasSubstr("Threads:\t1\n")) << peer.kernel.name;
  }
}

TEST(CpuPeers, EveryEntryPointIsExact) {
  const std::vector<GemmContender> peers = installed_peers();
  if (peers.empty()) GTEST_SKIP() << "no CPU peer is installed";
  for (const GemmContender& peer : peers) {
    std::mt19937 random(2);
    int checked = 0;
    for (int trial = 0; trial < 120; ++trial) {
      const std::int64_t m = trial % 4 == 0 ? 1 : test::draw(random, 2, 20);
      const std::int64_t n = trial % 4 == 1 ? 1 : test::draw(random, 2, 70);
      GemmProblem problem = test::dress(random, m, n, trial % 11 == 0 ? 0 : trial);
      problem.threads = trial % 7 == 0 ? 2 : 1;
      if (peer.kernel.refusal(problem)) continue;
      try {
        for (const GemmPlan& plan : peer.plans(problem)) {
          ASSERT_TRUE(test::is_exact(problem, plan, random, test::Fence::loose))
              << peer.kernel.name;
          ++checked;
        }
      } catch (const Refused&) {
        continue;
      }
    }
    EXPECT_GT(checked, 20) << peer.kernel.name;
  }
}

TEST(CpuPeers, BlasLibrariesTakeEveryLayoutInBothPrecisionsAndOfferGemv) {
  std::vector<GemmContender> peers = installed_peers();
  std::erase_if(peers, [](const GemmContender& peer) { return !peer.kernel.covers({Type::f64}); });
  if (peers.empty()) GTEST_SKIP() << "neither OpenBLAS nor BLIS is installed";
  HostMemory memory;
  for (int bits = 0; bits < 64; ++bits) {
    const auto order = [&](int bit) { return bits & bit ? Order::t : Order::n; };
    const GemmProblem problem{.type = bits & 8 ? Type::f64 : Type::f32,
                              .layout = {order(1), order(2), order(4)},
                              .m = bits & 16 ? 1 : 7,
                              .n = bits & 32 ? 1 : 11,
                              .k = 13,
                              .lda = 17,
                              .ldb = 19,
                              .ldc = 23,
                              .alpha = 2,
                              .beta = -1};
    for (const GemmContender& peer : peers) {
      const std::vector<GemmPlan> plans = peer.plans(problem);
      EXPECT_EQ(plans.back().choice.starts_with("gemv"), bits >= 16);
      for (const GemmPlan& plan : plans) {
        EXPECT_NO_THROW(verify_gemm(memory, problem, [&](const GemmProblem&) { return plan; }))
            << peer.kernel.name << " " << plan.choice << " " << bits;
      }
    }
  }
}

TEST(CpuPeers, NoneSettlesForScalarOrSseKernelsOnACpuWithAvx2) {
  const std::vector<GemmContender> peers = installed_peers();
  if (peers.empty() || cpu::isas().front().lanes < 8) GTEST_SKIP() << "needs a peer and AVX2";
  for (const GemmContender& peer : peers) {
    for (const GemmPlan& plan : peer.plans({.layout = kRowMajor, .m = 8, .n = 64, .k = 64})) {
      EXPECT_THAT(plan.choice, Not(ContainsRegex("generic|Prescott"))) << peer.kernel.name;
    }
  }
}

TEST(CpuPeers, AChangedLibraryIsAskedForItsVersion) {
  const char* path = FLOPGATE_SOURCE_DIR "/CMakeLists.txt";
  const std::size_t bytes = contents(path).size();
  const auto ask = [] { return "2.0"; };
  EXPECT_EQ(peer_version(path, bytes, "1.0", ask), "1.0");
  EXPECT_EQ(peer_version(path, bytes + 1, "1.0", ask), "2.0");
  EXPECT_EQ(peer_version(FLOPGATE_SOURCE_DIR "/absent", bytes, "1.0", ask), "2.0");
}

TEST(SharedLibrary, RefusesWhatIsMissingByName) {
  EXPECT_THAT([] { SharedLibrary({"libflopgate-absent.so"}); },
              testing::ThrowsMessage<Refused>(HasSubstr("libflopgate-absent.so")));
  const SharedLibrary maths{"libflopgate-absent.so", "libm.so.6"};
  EXPECT_EQ(FLOPGATE_FIND(maths, sqrtf)(9), 3);
  EXPECT_THROW(maths.find<void()>("absent"), Refused);
}

}  // namespace
}  // namespace flopgate::bench
