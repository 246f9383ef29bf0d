#include "base/computer.hpp"

#include <gmock/gmock.h>
#include <sched.h>

#include <thread>

#include "base/support.hpp"

namespace weft {
namespace {

using Limits = std::pair<int, std::uint64_t>;
const Limits unlimited{CgroupLimits{}.cores, CgroupLimits{}.memory_bytes};

class Cgroup : public testing::Test {
 protected:
  void process_in(std::string_view groups, std::string_view mounts) const {
    root_.write("proc/self/cgroup", groups);
    root_.write("proc/self/mountinfo", mounts);
  }
  void set(const std::string& file, const std::string& value) const {
    root_.write("sys/fs/cgroup/" + file, value + '\n');
  }
  Limits limits() const {
    const CgroupLimits found = read_cgroup_limits(root_ / "");
    return {found.cores, found.memory_bytes};
  }

 private:
  ScratchFolder root_;
};

constexpr std::string_view version_2 =
    "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
    "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

TEST_F(Cgroup, ThatIsAbsentLimitsNothing) { EXPECT_EQ(limits(), unlimited); }

TEST_F(Cgroup, OfVersion2HasTheTightestLimitsOfItselfAndItsParents) {
  process_in("0::/slurm/job:7/step\n", version_2);
  set("slurm/job:7/step/cpu.max", "max 100000");
  set("slurm/job:7/step/memory.max", "max");
  set("slurm/other/memory.max", "1");
  set("slurm/job:7/step/below/cpu.max", "1000 100000");
  EXPECT_EQ(limits(), unlimited);
  set("slurm/cpu.max", "800000 100000");
  set("slurm/job:7/memory.max", "5000");
  EXPECT_EQ(limits(), Limits(8, 5000));
  set("slurm/job:7/step/cpu.max", "100000 50000");
  set("slurm/job:7/step/memory.max", "6000");
  EXPECT_EQ(limits(), Limits(2, 5000));
}

TEST_F(Cgroup, RoundsAQuotaUpToWholeCores) {
  process_in("0::/\n", version_2);
  for (const auto& [quota, cores] : {std::pair{1000, 1}, {200000, 2}, {200001, 3}}) {
    set("cpu.max", std::to_string(quota) + " 100000");
    EXPECT_EQ(limits().first, cores);
  }
}

TEST_F(Cgroup, OfVersion1IsAnotherForEachController) {
  process_in("5:cpuset:/a\n4:memory:/b/c\n3:cpu,cpuacct:/d\n0::/a\n",
             "31 30 0:27 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n"
             "32 30 0:28 / /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
             "33 30 0:29 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n");
  set("cpu,cpuacct/cpu.cfs_quota_us", "-1");
  set("cpu,cpuacct/cpu.cfs_period_us", "100000");
  set("cpu,cpuacct/d/cpu.cfs_quota_us", "300000");
  set("cpu,cpuacct/d/cpu.cfs_period_us", "100000");
  set("memory/a/memory.limit_in_bytes", "1");
  set("memory/b/memory.limit_in_bytes", "7000");
  set("memory/b/c/memory.limit_in_bytes", "9223372036854771712");
  EXPECT_EQ(limits(), Limits(3, 7000));
}

TEST_F(Cgroup, IsFoundWhereAContainerMountsOnlyItsBranch) {
  const std::string mount = "33 30 0:29 /docker/1f /sys/fs/cgroup/memory ro - cgroup x rw,memory\n";
  set("memory/memory.limit_in_bytes", "9000");
  set("memory/job/memory.limit_in_bytes", "4000");
  process_in("4:memory:/docker/1f\n", mount);
  EXPECT_EQ(limits().second, 9000U);
  process_in("4:memory:/docker/1f/job\n", mount);
  EXPECT_EQ(limits().second, 4000U);
  process_in("4:memory:/docker/2e\n", mount);
  EXPECT_EQ(limits(), unlimited);
}

TEST(UsableCores, AreThoseThatTheProcessIsBoundTo) {
  std::jthread([] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(usable_cores(), 1);
  }).join();
}

TEST(Processor, IsNamedAsLinuxNamesIt) {
  std::ifstream file("/proc/cpuinfo");
  std::string line;
  while (std::getline(file, line) && !line.starts_with("model name")) continue;
  if (!file) GTEST_SKIP() << "Linux does not name this processor";
  EXPECT_EQ(this_processor().name, line.substr(line.find(": ") + 2)) << "stored sweeps hash it";
}

}  // namespace
}  // namespace weft
