// The emulated runtime: queues, memory, notifiers, and how tasks are laid on cores.
#include "tests/mlu/emulated.hpp"

namespace flopgate::mlu::emulator {
namespace {

using testing::ElementsAre;

__mlu_global__ void append(int* digits, int digit) { *digits = *digits * 10 + digit; }

TEST(MluRuntime, KernelsRunInOrderAndOnlyWhenTheirQueueIsSynced) {
  const OnDevice<int> digits(1);
  const Queue queue = make_queue();
  const cnrtDim3_t dim{1, 1, 1};
  for (int digit = 1; digit <= 2; ++digit) {
    FLOPGATE_MLU_LAUNCH(append, dim, cnrtFuncTypeBlock, queue.get(), digits.get(), digit);
  }
  CNRT_CHECK(cnrtQueueSync(nullptr));
  EXPECT_THAT(digits.read(), ElementsAre(0));
  sync(queue);
  EXPECT_THAT(digits.read(), ElementsAre(12));
}

TEST(MluRuntime, BadCallsReturnErrors) {
  const Buffer buffer = make_buffer(16);
  char host[32] = {};
  void* pointer = nullptr;
  EXPECT_EQ(cnrtMemcpy(buffer.get(), host, 17, cnrtMemcpyHostToDev), cnrtErrorArgsInvalid);
  EXPECT_EQ(cnrtMemcpy(buffer.get(), host, 16, cnrtMemcpyDevToHost), cnrtErrorArgsInvalid);
  EXPECT_EQ(cnrtFree(host), cnrtErrorArgsInvalid);
  EXPECT_EQ(cnrtSetDevice(1), cnrtErrorNoDevice);
  EXPECT_EQ(cnrtMalloc(&pointer, ~std::size_t{0}), cnrtErrorNoMem);
  EXPECT_EQ(cnrtGetLastError(), cnrtErrorNoMem);
  EXPECT_EQ(cnrtGetLastError(), cnrtSuccess);
}

TEST(MluRuntime, ANotifierHasNoValueBeforeTheSync) {
  const Notifier notifier = make_notifier();
  float duration = -1;
  cnrtPlaceNotifier(notifier.get(), nullptr);
  EXPECT_THROW(check(cnrtNotifierDuration(notifier.get(), notifier.get(), &duration), "duration"),
               std::runtime_error);
  cnrtQueueSync(nullptr);
  EXPECT_EQ(cnrtNotifierDuration(notifier.get(), notifier.get(), &duration), cnrtSuccess);
  EXPECT_EQ(duration, 0);
}

TEST(MluRuntime, TaskIdsRunXFastestAndTheBusiestTaskIsCounted) {
  const OnCard on(kMlu370);
  std::vector<int> seen;
  run(
      [&] {
        __nram__ float values[16];
        EXPECT_EQ(taskId, std::ssize(seen));
        EXPECT_EQ(taskDim, taskDimX * taskDimY * taskDimZ);
        seen.push_back(taskIdZ * 100 + taskIdY * 10 + taskIdX);
        __bang_write_zero(values, taskId == 3 ? 16 : 1);
      },
      {2, 2, 2});
  EXPECT_THAT(seen, ElementsAre(0, 1, 10, 11, 100, 101, 110, 111));
  const Counts counted = take_counts();
  EXPECT_EQ(counted.tasks, 8);
  EXPECT_EQ(counted.elements, 23);
  EXPECT_EQ(counted.busiest_task_elements, 16);
}

/// Each core pairs its task's number with its neighbour's, passed through the cluster's SRAM.
__mlu_global__ void pair_up(int* out) {
  __nram__ int own[2];
  __mlu_shared__ int board[4];
  if (__is_ipu()) own[0] = taskId;
  __memcpy(board + coreId % 4, own, 4, NRAM2SRAM);
  __sync_all();
  __memcpy(own + 1, board + (coreId + 1) % 4, 4, SRAM2NRAM);
  __sync_cluster();
  if (__is_ipu()) own[0] = own[0] * 100 + own[1];
  __memcpy_async(board + coreId % 4, own, 4, NRAM2SRAM);
  __sync_cluster();
  __memcpy(out + (taskIdY * clusterDim + clusterId) * coreDim, board, 16, SRAM2GDRAM);
}

TEST(MluRuntime, CoresOfAUnionKeepTheirOwnNramAndShareTheirClustersSram) {
  const OnCard on(kMlu370);
  const OnDevice<int> out(16);
  FLOPGATE_MLU_LAUNCH(pair_up, (cnrtDim3_t{8, 2, 1}), cnrtFuncTypeUnion2, nullptr, out.get());
  cnrtQueueSync(nullptr);
  EXPECT_THAT(out.read(), ElementsAre(1, 102, 203, 300, 405, 506, 607, 704, 809, 910, 1011, 1108,
                                      1213, 1314, 1415, 1512));
  EXPECT_EQ(take_counts().bytes(Space::sram, Space::gdram), 64);
}

}  // namespace
}  // namespace flopgate::mlu::emulator
