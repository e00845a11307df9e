#include <gmock/gmock.h>

#include "controls/cpu_model.hpp"
#include "tests/support/scratch.hpp"
#include "tools/doctor/noise.hpp"

namespace flopgate::doctor {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

const std::string kCpus = "sys/devices/system/cpu/";

auto finding(const std::string& subject, const std::string& words) {
  return AllOf(Field(&Finding::subject, subject), Field(&Finding::text, HasSubstr(words)));
}

TEST(Doctor, FindsNothingOnATunedMachineOrAnUnknownOne) {
  const testing::Scratch root;
  EXPECT_THAT(noisy_settings(root.path), IsEmpty());
  root.write(kCpus + "cpu0/cpufreq/scaling_governor", "performance\n");
  root.write(kCpus + "intel_pstate/no_turbo", "1\n");
  root.write(kCpus + "cpu0/topology/thread_siblings_list", "0\n");
  root.write("proc/cpuinfo", "processor\t: 0\nflags\t\t: fpu avx2\n");
  root.write("proc/stat", "cpu  100 0 100 800 0 0 0 0 0 0\n");
  root.write("proc/loadavg", "0.05 3.00 2.00 1/100 42\n");
  root.write("sys/fs/cgroup/cpu.max", "max 100000\n");
  root.write("sys/kernel/mm/transparent_hugepage/enabled", "always [madvise] never\n");
  root.write("sys/class/power_supply/BAT0/status", "Full\n");
  EXPECT_THAT(noisy_settings(root.path), IsEmpty());
}

TEST(Doctor, NamesEachSourceOfNoise) {
  const testing::Scratch root;
  root.write(kCpus + "cpu0/cpufreq/scaling_governor", "powersave\n");
  root.write(kCpus + "cpufreq/boost", "1\n");
  root.write(kCpus + "cpu0/topology/thread_siblings_list", "0,8\n");
  root.write("sys/devices/cpu_atom/cpus", "12-19\n");
  root.write("sys/devices/cpu_core/cpus", "0-11\n");
  root.write("proc/cpuinfo", "processor\t: 0\nflags\t\t: fpu hypervisor avx2\n");
  root.write("proc/stat", "cpu  100 0 100 770 0 0 0 30 50 0\n");
  root.write("sys/fs/cgroup/cpu.max", "150000 100000\n");
  root.write("proc/loadavg", "3.25 0.00 0.00 1/100 42\n");
  root.write("sys/kernel/mm/transparent_hugepage/enabled", "always madvise [never]\n");
  root.write("sys/class/power_supply/BAT0/status", "Discharging\n");
  EXPECT_THAT(noisy_settings(root.path),
              ElementsAre(finding("governor", "powersave"), finding("turbo", "on"),
                          finding("SMT", "0,8"), finding("hybrid cores", "taskset -c 0-11"),
                          finding("hypervisor", "guests"), finding("steal", "3.0%"),
                          finding("CPU quota", "1.5 CPUs"), finding("load", "3.25"),
                          finding("huge pages", "off"), finding("battery", "mains")));
}

TEST(Doctor, ShowsTheIdentityTheBackendsAndTheBaselines) {
  const testing::Scratch folder;
  folder.expect(0, "flopgate record --suite mlu --filter m:4/n:128/k:128");
  EXPECT_THAT(folder.expect(0, "flopgate doctor --suite mlu"),
              AllOf(HasSubstr(controls::cpu_model()), HasSubstr("mlu-emu       any"),
                    HasSubstr("  recorded      baselines/any/"), HasSubstr("nine runs in ten")));
}

TEST(Doctor, StillDescribesTheMachineWhenTheBenchIsMissing) {
  EXPECT_THAT(testing::Scratch().expect(2, "flopgate doctor --bench ./absent"),
              AllOf(HasSubstr("cannot run"), HasSubstr("absent"), HasSubstr("Sources of noise"),
                    Not(HasSubstr("Peers"))));
}

TEST(Doctor, NamesOtherUsersOfTheGpu) {
  const testing::Scratch folder;
  folder.write("nvidia-smi", "#!/bin/sh\necho 'NVIDIA H100, 4242, 512 MiB'\n");
  EXPECT_THAT(
      folder.expect(2, "chmod +x nvidia-smi; PATH=$PWD:$PATH flopgate doctor --bench ./absent"),
      HasSubstr("another process uses it: NVIDIA H100, 4242, 512 MiB"));
}

}  // namespace
}  // namespace flopgate::doctor
