#include "bench/mlu/bridge.hpp"

#include <cstdint>

namespace flopgate::bench {
namespace {

/// On a card, stray stores must land in a guard to be seen. The emulator sees stray loads as well
/// if the allocation ends where the matrix does.
constexpr std::size_t kGuard = mlu::kBackend == Backend::mlu ? 2048 : 0;

void call_on_host(const GemmProblem& problem, const GemmPlan& plan, const GemmArgs& host) {
  const DeviceCall call{problem,
                        plan,
                        {host.a, problem.a(), input_scalar(problem.type)},
                        {host.b, problem.b(), input_scalar(problem.type)},
                        {host.c, problem.c(), output_scalar(problem.type)},
                        mlu::make_buffer(plan.workspace_bytes),
                        mlu::make_queue()};
  if (host.stream != nullptr) {
    (*static_cast<const Driver*>(host.stream))(call);
  } else {
    call.launch();
  }
  mlu::sync(call.queue);
  for (const Mirror* mirror : {&call.a, &call.b, &call.c}) mirror->download_with_guards();
}

}  // namespace

Mirror::Mirror(const void* host, const Extent& extent, Scalar scalar)
    : host_(static_cast<std::byte*>(const_cast<void*>(host))),
      bytes_(extent.span() * size_of(scalar)),
      // The device's copy is as misaligned as the host's.
      before_(kGuard + reinterpret_cast<std::uintptr_t>(host) % 256),
      buffer_(mlu::make_buffer(before_ + bytes_ + kGuard)) {
  mlu::copy(buffer_.get(), host_ - before_, before_ + bytes_ + kGuard, cnrtMemcpyHostToDev);
}

void Mirror::upload() const { mlu::copy(data(), host_, bytes_, cnrtMemcpyHostToDev); }
void Mirror::download() const { mlu::copy(host_, data(), bytes_, cnrtMemcpyDevToHost); }

void Mirror::download_with_guards() const {
  mlu::copy(host_ - before_, buffer_.get(), before_ + bytes_ + kGuard, cnrtMemcpyDevToHost);
}

GemmKernel bridged(GemmKernel kernel) {
  kernel.plan = [plan_on_device = kernel.plan](const GemmProblem& problem) {
    const GemmPlan plan = plan_on_device(problem);
    return GemmPlan{
        .launch = [problem, plan](const GemmArgs& host) { call_on_host(problem, plan, host); },
        .choice = plan.choice};
  };
  return kernel;
}

}  // namespace flopgate::bench
