#include "tools/run/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <fstream>
#include <sstream>

#include "tools/results/error.hpp"
#include "tools/results/file.hpp"
#include "tools/run/clock.hpp"
#include "tools/run/descriptor.hpp"

namespace flopgate::run {
namespace {

constexpr std::array kInterrupts = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
constexpr std::size_t kLogBytes = 1 << 16;

std::atomic<pid_t> running_child = 0;

/// Leaves the child a zombie, so that its group's number cannot be reused.
bool has_ended(pid_t child) {
  siginfo_t info{};
  return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

void on_interrupt(int signal) {
  if (const pid_t child = running_child) {
    // A build tool keeps its compilers in groups of their own, and needs a moment to stop them.
    kill(-child, SIGTERM);
    for (int i = 0; i < 200 && (waitpid(child, nullptr, WNOHANG), kill(-child, 0) == 0); ++i) {
      poll(nullptr, 0, 5);
    }
    kill(-child, SIGKILL);
    waitpid(child, nullptr, 0);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void catch_interrupts() {
  for (const int signal : kInterrupts) {
    // Under nohup a hangup stays ignored.
    if (std::signal(signal, on_interrupt) == SIG_IGN && signal == SIGHUP)
      std::signal(signal, SIG_IGN);
  }
  std::signal(SIGCHLD, SIG_DFL);
}

std::vector<std::string> environment_with(const std::vector<std::string>& changes) {
  const auto name_of = [](std::string_view entry) { return entry.substr(0, entry.find('=')); };
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (std::ranges::count(changes, name_of(*entry), name_of) == 0) entries.emplace_back(*entry);
  }
  std::ranges::copy_if(changes, std::back_inserter(entries),
                       [&](const std::string& change) { return name_of(change) != change; });
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& s) { return s.data(); });
  return pointers;
}

/// The reading ends of the child's descriptors 1, 2 and 3.
using Pipes = std::array<Descriptor, 3>;

pid_t spawn(Invocation invocation, Pipes& reading) {
  Pipes writing;
  for (std::size_t i = 0; i < reading.size(); ++i) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
    reading[i] = Descriptor(ends[0]);
    writing[i] = Descriptor(ends[1]);
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, writing[invocation.logs_only ? 1 : 0].get(), 1);
  posix_spawn_file_actions_adddup2(&actions, writing[1].get(), 2);
  posix_spawn_file_actions_adddup2(&actions, writing[2].get(), 3);
  if (!invocation.folder.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, invocation.folder.c_str());
  }

  const Uninterrupted until_recorded;
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &until_recorded.earlier_mask());
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  auto environment = environment_with(invocation.environment);
  const auto arguments = pointers_to(invocation.arguments);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, &attributes, arguments.data(),
                                 pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw results::InputError(
        fmt::format("cannot run {}: {}", arguments[0], std::generic_category().message(error)));
  }
  running_child = child;
  return child;
}

void collect(pid_t child, const Pipes& pipes, double patience, Exit& exit) {
  const std::array<std::string*, 3> texts = {&exit.out, &exit.log, &exit.side};
  std::array<pollfd, 3> polled{};
  for (std::size_t i = 0; i < polled.size(); ++i) polled[i] = {pipes[i].get(), POLLIN, 0};
  std::array<char, 1 << 16> block;
  double first_write = 0;
  double last_write = now();
  while (!exit.hung) {
    // Its own children may hold the pipes open, so the end of the output is not waited for.
    const bool ended = has_ended(child);
    const bool open = std::ranges::any_of(polled, [](const pollfd& p) { return p.fd >= 0; });
    const timespec wait{.tv_nsec = ended ? 0 : open ? 50'000'000 : 100'000};
    if (ppoll(polled.data(), polled.size(), &wait, nullptr) <= 0 && ended) return;
    if (ended) kill(-child, SIGKILL);
    for (std::size_t i = 0; i < polled.size(); ++i) {
      if (polled[i].revents == 0) continue;
      const ssize_t count = read(polled[i].fd, block.data(), block.size());
      if (count <= 0) {
        polled[i].fd = -1;
      } else if (texts[i]->size() < results::kMaxFileBytes) {
        texts[i]->append(block.data(), count);
      }
      if (count > 0 && texts[i] == &exit.side) {
        last_write = now();
        if (first_write == 0) first_write = last_write;
        exit.active_seconds = last_write - first_write;
      }
    }
    if (exit.log.size() > 2 * kLogBytes) exit.log.erase(0, exit.log.size() - kLogBytes);
    const double silence = now() - last_write;
    exit.hung = !ended && patience > 0 && silence > patience;
  }
}

int last_cpu(pid_t child) {
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", child)), line);
  // The processor is the 39th field, and the second, which may hold spaces, ends in ')'.
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  std::string skipped;
  for (int field = 3; field < 39; ++field) fields >> skipped;
  int cpu = -1;
  return fields >> cpu ? cpu : -1;
}

}  // namespace

std::vector<std::string> lines_of(const std::string& text, char separator) {
  std::vector<std::string> lines;
  std::istringstream all(text);
  for (std::string line; std::getline(all, line, separator);) {
    if (!line.empty()) lines.push_back(line);
  }
  return lines;
}

std::string Exit::describe(std::size_t log_lines) const {
  std::string text = hung          ? fmt::format("hung, and was stopped after {:.0f} s", seconds)
                     : signal != 0 ? fmt::format("crashed ({})", strsignal(signal))
                                   : fmt::format("exited with status {}", code);
  const auto lines = lines_of(log);
  for (std::size_t i = lines.size() - std::min(lines.size(), log_lines); i < lines.size(); ++i) {
    text += '\n' + lines[i].substr(0, 400);
  }
  return text;
}

Exit execute(const Invocation& invocation) {
  [[maybe_unused]] static const bool kCatching = (catch_interrupts(), true);
  Exit exit;
  Pipes pipes;
  const double start = now();
  const pid_t child = spawn(invocation, pipes);
  collect(child, pipes, invocation.patience, exit);
  exit.seconds = now() - start;
  exit.cpu = last_cpu(child);
  kill(-child, SIGKILL);
  running_child = 0;
  int status = 0;
  waitpid(child, &status, 0);
  exit.code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  exit.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return exit;
}

Uninterrupted::Uninterrupted() {
  sigset_t interrupts;
  sigemptyset(&interrupts);
  for (const int signal : kInterrupts) sigaddset(&interrupts, signal);
  pthread_sigmask(SIG_BLOCK, &interrupts, &earlier_);
}

Uninterrupted::~Uninterrupted() { pthread_sigmask(SIG_SETMASK, &earlier_, nullptr); }

}  // namespace flopgate::run
