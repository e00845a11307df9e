// CNRT on the emulated card.
#include <cnrt.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <utility>

#include "kernels/mlu/emulator/core.hpp"
#include "kernels/mlu/emulator/tasks.hpp"

using namespace flopgate::mlu::emulator;

struct cnrtQueue {
  std::vector<std::function<void()>> work;
};

struct cnrtNotifier {
  struct Stamp {
    std::int64_t device;
    std::int64_t host;
  };
  /// Shared with the queue, which may reach the notifier after it is destroyed.
  std::shared_ptr<std::optional<Stamp>> stamp = std::make_shared<std::optional<Stamp>>();
};

namespace {

cnrtRet_t last_error = cnrtSuccess;
std::int64_t host_copies = 0;

cnrtRet_t fail(cnrtRet_t error) { return last_error = error; }

cnrtQueue& or_default(cnrtQueue_t queue) {
  static cnrtQueue default_queue;
  return queue != nullptr ? *queue : default_queue;
}

bool in_gdram(const Region& region) {
  const std::optional<Block> block = find_block(region.first);
  return block && block->space == Space::gdram && region.high() <= block->end;
}

cnrtRet_t between(cnrtNotifier_t start, cnrtNotifier_t end,
                  std::int64_t cnrtNotifier::Stamp::* clock, float ticks_per_unit, float* result) {
  if (!*start->stamp || !*end->stamp) return fail(cnrtErrorArgsInvalid);
  *result = static_cast<float>(**end->stamp.*clock - **start->stamp.*clock) / ticks_per_unit;
  return cnrtSuccess;
}

}  // namespace

namespace flopgate::mlu::emulator {

void check_pointer_argument(const Site& site, const void* pointer) {
  if (pointer == nullptr || in_gdram({pointer, 0})) return;
  throw Violation(site, Rule::address_space, "a pointer argument does not come from cnrtMalloc");
}

void enqueue_body(const Launch& launch, std::function<void()> body) {
  check_launch(launch);
  or_default(launch.queue).work.emplace_back([launch, body = std::move(body)] {
    run_tasks(launch, body);
  });
}

}  // namespace flopgate::mlu::emulator

const char* cnrtGetErrorStr(cnrtRet_t error) {
  switch (error) {
    case cnrtSuccess:
      return "no error";
    case cnrtErrorNoDevice:
      return "no such device";
    case cnrtErrorNoMem:
      return "out of device memory";
    default:
      return "invalid argument";
  }
}

cnrtRet_t cnrtGetLastError() { return std::exchange(last_error, cnrtSuccess); }

void cnrtExitOnError(cnrtRet_t result, const char* call, const char* file, int line) {
  if (result == cnrtSuccess) return;
  std::fprintf(stderr, "%s:%d: %s: %s\n", file, line, call, cnrtGetErrorStr(result));
  std::exit(EXIT_FAILURE);
}

cnrtRet_t cnrtGetLibVersion(int* major, int* minor, int* patch) {
  *major = *minor = *patch = 0;
  return cnrtSuccess;
}

cnrtRet_t cnrtGetDeviceCount(unsigned* count) {
  *count = 1;
  return cnrtSuccess;
}

cnrtRet_t cnrtGetDevice(int* ordinal) {
  *ordinal = 0;
  return cnrtSuccess;
}

cnrtRet_t cnrtSetDevice(int ordinal) {
  return ordinal == 0 ? cnrtSuccess : fail(cnrtErrorNoDevice);
}

cnrtRet_t cnrtGetDeviceProperties(cnrtDeviceProp_t* properties, int ordinal) {
  *properties = {};
  ("emulated " + std::string(profile().name)).copy(properties->name, sizeof(properties->name) - 1);
  return cnrtSetDevice(ordinal);
}

cnrtRet_t cnrtDeviceGetAttribute(int* value, cnrtDeviceAttr_t attribute, int ordinal) {
  *value = attribute == cnrtAttrClusterCount ? profile().clusters : kCoresPerCluster;
  return cnrtSetDevice(ordinal);
}

cnrtRet_t cnrtMalloc(void** pointer, std::size_t bytes) {
  if (bytes == 0) return fail(cnrtErrorArgsInvalid);
  *pointer = allocate_gdram(bytes);
  return *pointer != nullptr ? cnrtSuccess : fail(cnrtErrorNoMem);
}

cnrtRet_t cnrtFree(void* pointer) {
  return pointer == nullptr || free_gdram(pointer) ? cnrtSuccess : fail(cnrtErrorArgsInvalid);
}

cnrtRet_t cnrtMemcpy(void* dst, void* src, std::size_t bytes, cnrtMemTransDir_t direction) {
  const auto valid = [size = static_cast<std::int64_t>(bytes)](const void* side, bool host) {
    return size >= 0 && (host ? side != nullptr && !find_block(side) : in_gdram({side, size}));
  };
  if (!valid(dst, direction == cnrtMemcpyDevToHost) ||
      !valid(src, direction == cnrtMemcpyHostToDev)) {
    return fail(cnrtErrorArgsInvalid);
  }
  std::memmove(dst, src, bytes);
  ++host_copies;
  return cnrtSuccess;
}

cnrtRet_t cnrtQueueCreate(cnrtQueue_t* queue) {
  *queue = new cnrtQueue;
  return cnrtSuccess;
}

cnrtRet_t cnrtQueueSync(cnrtQueue_t queue) {
  // A violation abandons the rest of the queue, and leaves it usable.
  for (const auto& step : std::exchange(or_default(queue).work, {})) step();
  return cnrtSuccess;
}

cnrtRet_t cnrtQueueDestroy(cnrtQueue_t queue) {
  delete queue;
  return cnrtSuccess;
}

cnrtRet_t cnrtNotifierCreate(cnrtNotifier_t* notifier) {
  *notifier = new cnrtNotifier;
  return cnrtSuccess;
}

cnrtRet_t cnrtNotifierDestroy(cnrtNotifier_t notifier) {
  delete notifier;
  return cnrtSuccess;
}

cnrtRet_t cnrtPlaceNotifier(cnrtNotifier_t notifier, cnrtQueue_t queue) {
  notifier->stamp->reset();
  or_default(queue).work.emplace_back(
      [stamp = notifier->stamp] { *stamp = {device_ticks, device_ticks + host_copies}; });
  return cnrtSuccess;
}

cnrtRet_t cnrtNotifierDuration(cnrtNotifier_t start, cnrtNotifier_t end, float* microseconds) {
  return between(start, end, &cnrtNotifier::Stamp::device, 1, microseconds);
}

cnrtRet_t cnrtNotifierElapsedTime(cnrtNotifier_t start, cnrtNotifier_t end, float* milliseconds) {
  return between(start, end, &cnrtNotifier::Stamp::host, 1000, milliseconds);
}
