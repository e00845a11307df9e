#pragma once
// The emulator's CNRT: the calls of version 5 and later that a kernel's host code needs.
//
// Work on a queue runs only when the queue is synced, so code that forgets the sync reads stale
// results here too. Notifiers measure no time: a "microsecond" is one intrinsic call, and for
// cnrtNotifierElapsedTime also one cnrtMemcpy, which lets a test see what a timer brackets.

#include <cstddef>

enum cnrtRet_t {
  cnrtSuccess = 0,
  cnrtErrorNoDevice = 100004,
  cnrtErrorArgsInvalid = 100006,
  cnrtErrorNoMem = 100100,
};

enum cnrtFunctionType_t {
  cnrtFuncTypeBlock = 1,
  cnrtFuncTypeUnion1 = 4,
  cnrtFuncTypeUnion2 = 8,
  cnrtFuncTypeUnion4 = 16,
  cnrtFuncTypeUnion8 = 32,
  cnrtFuncTypeUnion16 = 64,
};

enum cnrtMemTransDir_t { cnrtMemcpyHostToDev, cnrtMemcpyDevToDev, cnrtMemcpyDevToHost };
enum cnrtDeviceAttr_t { cnrtAttrClusterCount, cnrtAttrMcorePerCluster };

struct cnrtDim3_t {
  unsigned x, y, z;
};

struct cnrtDeviceProp_t {
  char name[256];
};

/// A null queue is the default one.
using cnrtQueue_t = struct cnrtQueue*;
using cnrtNotifier_t = struct cnrtNotifier*;

const char* cnrtGetErrorStr(cnrtRet_t error);
cnrtRet_t cnrtGetLastError();
cnrtRet_t cnrtGetLibVersion(int* major, int* minor, int* patch);

cnrtRet_t cnrtGetDeviceCount(unsigned* count);
cnrtRet_t cnrtGetDevice(int* ordinal);
cnrtRet_t cnrtSetDevice(int ordinal);
cnrtRet_t cnrtGetDeviceProperties(cnrtDeviceProp_t* properties, int ordinal);
cnrtRet_t cnrtDeviceGetAttribute(int* value, cnrtDeviceAttr_t attribute, int ordinal);

cnrtRet_t cnrtMalloc(void** pointer, std::size_t bytes);
cnrtRet_t cnrtFree(void* pointer);
cnrtRet_t cnrtMemcpy(void* dst, void* src, std::size_t bytes, cnrtMemTransDir_t direction);

cnrtRet_t cnrtQueueCreate(cnrtQueue_t* queue);
cnrtRet_t cnrtQueueSync(cnrtQueue_t queue);
cnrtRet_t cnrtQueueDestroy(cnrtQueue_t queue);

cnrtRet_t cnrtNotifierCreate(cnrtNotifier_t* notifier);
cnrtRet_t cnrtNotifierDestroy(cnrtNotifier_t notifier);
cnrtRet_t cnrtPlaceNotifier(cnrtNotifier_t notifier, cnrtQueue_t queue);
cnrtRet_t cnrtNotifierDuration(cnrtNotifier_t start, cnrtNotifier_t end, float* microseconds);
cnrtRet_t cnrtNotifierElapsedTime(cnrtNotifier_t start, cnrtNotifier_t end, float* milliseconds);

/// Prints the failed call and exits, as the real macro does.
#define CNRT_CHECK(call) cnrtExitOnError((call), #call, __FILE__, __LINE__)
void cnrtExitOnError(cnrtRet_t result, const char* call, const char* file, int line);
