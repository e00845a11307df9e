#include "bench/crash_note.hpp"

#include <unistd.h>

#include <atomic>

namespace flopgate::bench {
namespace {

std::atomic<const CrashNote*> current;

}  // namespace

CrashNote::CrashNote(const std::string& case_name)
    : text_(
          "FAILED " + case_name +
          ": touched memory far outside its operands: is an edge unguarded, or a stride wrong?\n") {
  current = this;
  struct sigaction action{};
  action.sa_handler = on_fault;
  sigaction(SIGSEGV, &action, &earlier_);
}

CrashNote::~CrashNote() { sigaction(SIGSEGV, &earlier_, nullptr); }

void CrashNote::on_fault(int signal) {
  const CrashNote& note = *current;
  [[maybe_unused]] const auto written = write(STDERR_FILENO, note.text_.data(), note.text_.size());
  // On return the instruction faults again, now into the earlier handler.
  sigaction(signal, &note.earlier_, nullptr);
}

}  // namespace flopgate::bench
