#include "tests/results/files.hpp"

#include <gmock/gmock.h>

#include "tests/support/scratch.hpp"
#include "tools/results/error.hpp"
#include "tools/results/file.hpp"
#include "tools/results/folder.hpp"
#include "tools/results/machine.hpp"
#include "tools/results/text.hpp"

namespace flopgate::results {
namespace {

namespace fs = std::filesystem;
using flopgate::testing::file;
using flopgate::testing::row;
using flopgate::testing::Scratch;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(File, AWriteKeepsLinksAndPermissionsAndLeavesNothingElse) {
  const Scratch scratch;
  const fs::path real = scratch.write("real", "old");
  fs::permissions(real, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real", scratch.path / "link");
  write_file(scratch.path / "link", "new");
  EXPECT_EQ(read_file(real), "new");
  EXPECT_EQ(fs::status(real).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path), {}), 2);
  EXPECT_THROW(write_file(real / "below", "x"), InputError);
  EXPECT_THROW(write_file(scratch.path, "x"), InputError);
}

TEST(File, OverTheLimitIsRefusedUnread) {
  const Scratch scratch;
  const fs::path sparse = scratch.write("big.json", "");
  fs::resize_file(sparse, kMaxFileBytes + 1);
  EXPECT_THAT([&] { read_file(sparse); }, ThrowsMessage<InputError>(HasSubstr("limit of 1 GiB")));
}

TEST(Folder, EveryShardOfEveryCommitMustBeThere) {
  const Scratch scratch;
  const auto add = [&](const std::string& name, const char* shard, const char* commit = "c1") {
    scratch.write(
        name, file({row("a", 1)}, fmt::format(R"("flopgate_shard": "{}", "flopgate_commit": "{}")",
                                              shard, commit)));
  };
  const auto refused = [&](const char* words) {
    EXPECT_THAT([&] { read_runs(scratch.path); }, ThrowsMessage<InputError>(HasSubstr(words)));
  };
  refused("no .json file");
  add("one/run.json", "1/3");
  refused("missing shard 2/3, 3/3");
  add("two/run.json", "2/3");
  add(".hidden/run.json", "3/3");
  refused("missing shard 3/3");
  add("three.json", "3/3", "c2");
  refused("missing shard 3/3 of commit c1");
  add("three.json", "3/3");
  EXPECT_EQ(read_runs(scratch.path).size(), 3);
  add("again.json", "1/3");
  refused("another is there 2 times");
  add("again.json", "4/3");
  refused("is not I/N");
}

TEST(Machine, IdentityUsesWhatBothSidesHave) {
  const auto caches = [](const char* size, int sharing) {
    return fmt::format(R"([{{"type":"Data","level":1,"size":{},"num_sharing":{}}}])", size,
                       sharing);
  };
  const Context base{{"host_name", "a"},
                     {"mhz_per_cpu", "24"},
                     {"num_cpus", "8"},
                     {"caches", caches("32768", 2)},
                     {"flopgate_device_cpu", "Zen"},
                     {"flopgate_device_cuda", "H100"}};
  const auto differs = [&](const Context& next, const char* name = "BM_x") {
    return machine_difference(base, next, name).value_or("same");
  };
  EXPECT_EQ(differs({{"host_name", "b"}, {"mhz_per_cpu", "400"}, {"caches", "[]"}}), "same");
  EXPECT_EQ(differs({{"num_cpus", "8.0"}, {"caches", caches("\"32768\"", 2)}}), "same");
  EXPECT_EQ(differs({{"caches", caches("32000000", 1)}}), "same");
  EXPECT_EQ(differs({{"caches", caches("49152", 2)}}), "caches L1d 32 KiB against L1d 48 KiB");
  const Context other_host{
      {"num_cpus", "4"}, {"flopgate_device_cpu", "Zen"}, {"flopgate_device_cuda", "H100"}};
  EXPECT_EQ(differs(other_host, "gemm/cuda/auto"), "same");
  EXPECT_EQ(differs(other_host, "gemm/cpu/auto"), "8 CPUs against 4");
  EXPECT_EQ(differs({{"flopgate_device_cuda", "A100"}}, "gemm/cuda/auto"), "H100 against A100");
  EXPECT_EQ(differs({{"flopgate_device_cuda", "A100"}}, "gemm/cpu/auto"), "same");
}

TEST(Text, ThresholdsAreNeverGuessed) {
  EXPECT_DOUBLE_EQ(parse_threshold("2.5%"), 0.025);
  EXPECT_DOUBLE_EQ(parse_threshold("0.1"), 0.1);
  for (const char* text : {"5", "-1%", "2,5%", "nan", "%", ""}) {
    EXPECT_THROW(parse_threshold(text), InputError) << text;
  }
}

}  // namespace
}  // namespace flopgate::results
