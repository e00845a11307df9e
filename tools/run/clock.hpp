#pragma once

#include <algorithm>
#include <chrono>

namespace flopgate::run {

/// Seconds on this thread's clock, which skips time spent suspended: Ctrl-Z must neither use up a
/// budget nor pass for a hang. Whoever waits asks at least once a second, so a longer gap is that.
inline double now() {
  using Clock = std::chrono::steady_clock;
  thread_local Clock::time_point last = Clock::now();
  thread_local double seconds = 1;
  const Clock::time_point moment = Clock::now();
  seconds += std::min(std::chrono::duration<double>(moment - last).count(), 1.0);
  last = moment;
  return seconds;
}

}  // namespace flopgate::run
