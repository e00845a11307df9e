#pragma once

#include <csignal>
#include <string>

namespace flopgate::bench {

/// While it lives, a segmentation fault first prints the case's name and the usual cause. The
/// fault then takes its course, so debuggers and sanitizers still see it.
class CrashNote {
 public:
  explicit CrashNote(const std::string& case_name);
  CrashNote(const CrashNote&) = delete;
  CrashNote& operator=(const CrashNote&) = delete;
  ~CrashNote();

 private:
  static void on_fault(int signal);

  std::string text_;
  struct sigaction earlier_{};
};

}  // namespace flopgate::bench
