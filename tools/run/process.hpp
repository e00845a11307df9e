#pragma once
// Child processes, one at a time. Each gets a process group of its own, which is killed when the
// child ends, hangs, or flopgate is interrupted: nothing that it started is left behind.

#include <csignal>
#include <filesystem>
#include <string>
#include <vector>

namespace flopgate::run {

/// A child that opens this path writes into `Exit::side`.
inline constexpr const char* kSideChannel = "/dev/fd/3";

struct Invocation {
  std::vector<std::string> arguments;
  /// Where it runs; empty for here.
  std::filesystem::path folder;
  /// "NAME=value" sets a variable, and a bare "NAME" removes one.
  std::vector<std::string> environment;
  /// The seconds that it may go without writing to the side channel; 0 for no limit.
  double patience = 0;
  /// Whether standard output goes with standard error, of which only the end is kept.
  bool logs_only = false;
};

struct Exit {
  int code = 0;
  int signal = 0;
  bool hung = false;
  std::string out;
  std::string log;
  std::string side;
  double seconds = 0;
  /// From its first to its last write on the side channel.
  double active_seconds = 0;
  /// The processor that it last ran on, or -1.
  int cpu = -1;

  [[nodiscard]] bool ok() const { return code == 0 && signal == 0 && !hung; }
  /// Such as "crashed (Segmentation fault)", followed by the last lines of the log.
  [[nodiscard]] std::string describe(std::size_t log_lines = 3) const;
};

/// Throws InputError when the program cannot be started.
Exit execute(const Invocation& invocation);

/// The lines that are not empty.
std::vector<std::string> lines_of(const std::string& text, char separator = '\n');

/// Holds back Ctrl-C and its like for as long as it lives.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();

  [[nodiscard]] const sigset_t& earlier_mask() const { return earlier_; }

 private:
  sigset_t earlier_{};
};

}  // namespace flopgate::run
