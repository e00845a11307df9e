// Runs a launch's tasks, one core at a time, so that results and counts are deterministic.
// The declared arrays exist once in the host, and hold the running core's contents.
#include "kernels/mlu/emulator/tasks.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include "kernels/mlu/emulator/core.hpp"

namespace flopgate::mlu::emulator {
namespace {

std::span<std::byte> with_guard(const Array& array) {
  return {array.begin, array.end + kGuardBytes};
}

/// The contents of a core's own arrays, or of a cluster's shared ones, while others run.
class Contents {
 public:
  explicit Contents(bool shared) : shared_(shared) {}

  void save() {
    bytes_.clear();
    for (const Array& array : arrays()) {
      if (holds(array)) bytes_.insert(bytes_.end(), array.begin, array.end + kGuardBytes);
    }
  }

  /// Poison, until something was saved.
  void restore() const {
    const std::byte* next = bytes_.data();
    for (const Array& array : arrays()) {
      if (!holds(array)) continue;
      const std::span<std::byte> place = with_guard(array);
      if (bytes_.empty()) {
        std::fill_n(place.data(), place.size(), kPoison);
      } else {
        std::copy_n(next, place.size(), place.data());
        next += place.size();
      }
    }
  }

 private:
  bool holds(const Array& array) const { return (block_of(array).space == Space::sram) == shared_; }

  bool shared_;
  std::vector<std::byte> bytes_;
};

struct Work {
  const Launch& launch;
  const std::function<void()>& body;
  Allotment allotment = {};
  std::int64_t busiest = 0;

  int tasks() const { return static_cast<int>(launch.dim.x * launch.dim.y * launch.dim.z); }

  Core core(int task) {
    const auto x = static_cast<int>(launch.dim.x);
    const auto y = static_cast<int>(launch.dim.y);
    const bool block = launch.type == cnrtFuncTypeBlock;
    return {.position = {.task = task,
                         .task_x = task % x,
                         .task_y = task / x % y,
                         .task_z = task / x / y,
                         .tasks = tasks(),
                         .tasks_x = x,
                         .tasks_y = y,
                         .tasks_z = static_cast<int>(launch.dim.z),
                         .core = block ? 0 : task % kCoresPerCluster,
                         .cores = block ? 1 : kCoresPerCluster,
                         .cluster = task % launch.type / kCoresPerCluster,
                         .clusters = launch.type / kCoresPerCluster},
            .allotment = &allotment};
  }

  void run(Core& core) {
    body();
    core.drain();
    for (const Array& array : arrays()) {
      if (is_poison({array.end, kGuardBytes})) continue;
      throw Violation(launch.site, Rule::bounds,
                      "scalar code wrote past the end of " + block_of(array).describe());
    }
    busiest = std::max(busiest, core.elements);
  }
};

/// Makes a core the running one for a scope.
struct Running {
  explicit Running(Core& core) {
    running_core = &core;
    position = core.position;
  }
  Running(const Running&) = delete;
  ~Running() { running_core = nullptr; }
};

/// The cores of one Union, which meet at barriers. Each has a thread for the sake of its stack,
/// and runs only in its turn.
class Union {
 public:
  Union(Work& work, int first_task) : work_(work) {
    for (int task = first_task; task < first_task + work.launch.type; ++task) {
      if (task % kCoresPerCluster == 0) {
        clusters_.emplace_back();
        add(task).position.core = kMemoryCore;
      }
      add(task);
    }
  }
  Union(const Union&) = delete;

  ~Union() {
    cancelled_ = true;
    for (Member& member : members_) {
      if (!member.thread.joinable()) continue;
      if (!member.done) pass(nullptr, &member);
      member.thread.join();
    }
  }

  void run() {
    do {
      for (Member& member : members_) {
        if (!member.done && !member.barrier) resume(member);
      }
    } while (release());
    for (const Member& member : members_) {
      if (member.done) continue;
      throw Violation(member.site, Rule::barrier,
                      "not every core that it waits for reaches it (the memory core must reach "
                      "all but __sync_all_ipu)");
    }
  }

 private:
  struct Cluster {
    Contents sram{true};
    std::vector<Access> accesses;
  };
  struct Member {
    Core core;
    Cluster* cluster;
    Contents arrays{false};
    std::optional<Barrier> barrier;
    Site site;
    bool done = false;
    std::thread thread;
  };
  struct Cancelled {};

  Core& add(int task) {
    Member& member = members_.emplace_back(Member{work_.core(task), &clusters_.back()});
    member.core.sram_accesses = &member.cluster->accesses;
    member.core.wait = [this, &member](Barrier barrier, const Site& site) {
      member.barrier = barrier;
      member.site = site;
      pass(&member, nullptr);
      if (cancelled_) throw Cancelled{};
    };
    return member.core;
  }

  /// Gives the turn away and waits for it to come back. Null is the scheduler.
  void pass(const Member* from, const Member* to) {
    std::unique_lock lock(mutex_);
    turn_ = to;
    changed_.notify_all();
    if (from == nullptr || !from->done) changed_.wait(lock, [&] { return turn_ == from; });
  }

  void live(Member& member) {
    {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return turn_ == &member; });
    }
    try {
      work_.run(member.core);
    } catch (...) {
      failure_ = std::current_exception();
    }
    member.done = true;
    pass(&member, nullptr);
  }

  void resume(Member& member) {
    if (!member.thread.joinable()) member.thread = std::thread([this, &member] { live(member); });
    member.arrays.restore();
    member.cluster->sram.restore();
    const Running running(member.core);
    pass(nullptr, &member);
    if (failure_) std::rethrow_exception(failure_);
    if (!member.done) member.arrays.save();
    member.cluster->sram.save();
  }

  /// Opens a barrier that all of its cores have reached; false if there is none.
  bool release() {
    for (const Member& waiter : members_) {
      if (!waiter.barrier) continue;
      const Barrier barrier = *waiter.barrier;
      const auto meets = [&](const Cluster* cluster, int core) {
        if (barrier == Barrier::cluster) return cluster == waiter.cluster;
        return barrier == Barrier::all || core != kMemoryCore;
      };
      const auto missing = [&](const Member& member) {
        return meets(member.cluster, member.core.position.core) && member.barrier != barrier;
      };
      if (std::any_of(members_.begin(), members_.end(), missing)) continue;
      for (Member& member : members_) {
        if (meets(member.cluster, member.core.position.core)) member.barrier.reset();
      }
      for (Cluster& cluster : clusters_) {
        std::erase_if(cluster.accesses, [&](const Access& it) { return meets(&cluster, it.core); });
      }
      return true;
    }
    return false;
  }

  Work& work_;
  std::deque<Cluster> clusters_;
  std::deque<Member> members_;
  std::mutex mutex_;
  std::condition_variable changed_;
  const Member* turn_ = nullptr;
  std::exception_ptr failure_;
  bool cancelled_ = false;
};

}  // namespace

void check_launch(const Launch& launch) {
  const auto [x, y, z] = launch.dim;
  const auto fail = [&](const std::string& detail) {
    throw Violation(launch.site, Rule::launch, detail);
  };
  const double tasks = static_cast<double>(x) * y * z;
  if (tasks < 1 || tasks >= 0x1p31) fail("dim must give 1 to 2^31 - 1 tasks");
  if (x % launch.type != 0) {
    fail("dim.x is " + std::to_string(x) + " and must be a multiple of " +
         std::to_string(launch.type));
  }
  if (const int clusters = launch.type / kCoresPerCluster; clusters > profile().clusters) {
    fail("it needs " + std::to_string(clusters) + " clusters, and there are " +
         std::to_string(profile().clusters));
  }
}

void run_tasks(const Launch& launch, const std::function<void()>& body) {
  Work work{launch, body};
  Contents(true).restore();
  for (int task = 0; task < work.tasks(); task += launch.type) {
    if (launch.type == cnrtFuncTypeBlock) {
      Core core = work.core(task);
      Contents(false).restore();
      const Running running(core);
      work.run(core);
    } else {
      Union(work, task).run();
    }
  }
  counts.tasks += work.tasks();
  counts.busiest_task_elements += work.busiest;
}

}  // namespace flopgate::mlu::emulator
