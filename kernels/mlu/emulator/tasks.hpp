#pragma once

#include <functional>

#include "flopgate/mlu/enqueue.hpp"

namespace flopgate::mlu::emulator {

/// Throws a Violation if the selected card cannot start this launch.
void check_launch(const Launch& launch);

/// Runs the body once for each task, and in a Union launch for each memory core too.
void run_tasks(const Launch& launch, const std::function<void()>& body);

}  // namespace flopgate::mlu::emulator
