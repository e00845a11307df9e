// oneDNN through dnnl_sgemm, which has its own path for one row, and through the matmul primitive,
// which on some CPUs compiles a kernel for the shape.
#include <dnnl.h>

#include <array>
#include <memory>

#include "bench/peers/cpu_peers.hpp"
#include "bench/peers/shared_library.hpp"
#include "kernels/cpu/kernels.hpp"

#define FLOPGATE_DNNL(function) FLOPGATE_FIND(library(), function)
#define FLOPGATE_DNNL_SONAME(major) "libdnnl.so." FLOPGATE_QUOTE(major)

namespace flopgate::bench {
namespace {

const SharedLibrary& library() {
  static const SharedLibrary kLibrary{FLOPGATE_PEER_PATH, FLOPGATE_DNNL_SONAME(DNNL_VERSION_MAJOR)};
  return kLibrary;
}

void check(dnnl_status_t status) {
  if (status != dnnl_success) throw Refused("oneDNN returned status " + std::to_string(status));
}

/// oneDNN takes its thread count from OpenMP. The old count comes back, for users' own kernels.
class Threads {
 public:
  explicit Threads(int count) {
    static auto* const get = library().find<int()>("omp_get_max_threads");
    static auto* const set = library().find<void(int)>("omp_set_num_threads");
    before_ = get();
    set_ = set;
    set(count);
  }
  Threads(const Threads&) = delete;
  ~Threads() { set_(before_); }

 private:
  void (*set_)(int);
  int before_;
};

/// C = A * B with plain row-major weights: reordered ones would be kept between calls.
class Matmul {
 public:
  explicit Matmul(const GemmProblem& problem) {
    const Threads threads(problem.threads);
    auto* engine = own(FLOPGATE_DNNL(dnnl_engine_destroy), FLOPGATE_DNNL(dnnl_engine_create),
                       dnnl_cpu, std::size_t{0});
    stream_ = own(FLOPGATE_DNNL(dnnl_stream_destroy), FLOPGATE_DNNL(dnnl_stream_create), engine,
                  dnnl_stream_default_flags);
    const std::array layouts{describe(problem.a()), describe(problem.b()), describe(problem.c())};
    for (std::size_t i = 0; i < layouts.size(); ++i) {
      operands_[i].memory = own(FLOPGATE_DNNL(dnnl_memory_destroy),
                                FLOPGATE_DNNL(dnnl_memory_create), layouts[i], engine, nullptr);
    }
    auto* destroy = FLOPGATE_DNNL(dnnl_primitive_desc_destroy);
#if DNNL_VERSION_MAJOR >= 3
    auto* chosen = own(destroy, FLOPGATE_DNNL(dnnl_matmul_primitive_desc_create), engine,
                       layouts[0], layouts[1], nullptr, layouts[2], nullptr);
#else
    dnnl_matmul_desc_t matmul;
    check(
        FLOPGATE_DNNL(dnnl_matmul_desc_init)(&matmul, layouts[0], layouts[1], nullptr, layouts[2]));
    auto* chosen =
        own(destroy, FLOPGATE_DNNL(dnnl_primitive_desc_create), &matmul, nullptr, engine, nullptr);
#endif
    check(FLOPGATE_DNNL(dnnl_primitive_desc_query)(chosen, dnnl_query_impl_info_str, 0,
                                                   static_cast<void*>(&implementation_)));
    primitive_ =
        own(FLOPGATE_DNNL(dnnl_primitive_destroy), FLOPGATE_DNNL(dnnl_primitive_create), chosen);
  }

  std::string implementation() const { return implementation_; }

  void run(const float* a, const float* b, float* c) const {
    check(point_(operands_[0].memory, const_cast<float*>(a)));
    check(point_(operands_[1].memory, const_cast<float*>(b)));
    check(point_(operands_[2].memory, c));
    check(execute_(primitive_, stream_, 3, operands_.data()));
  }

 private:
  /// Creates an object that lives as long as this one. Each holds on to those made before it, so
  /// they are destroyed in reverse.
  template <class Object, class Create, class... Arguments>
  Object* own(dnnl_status_t (*destroy)(Object*), Create create, Arguments... arguments) {
    Object* object = nullptr;
    check(create(&object, arguments...));
    owned_ = {object, [destroy, older = owned_](Object* newest) { destroy(newest); }};
    return object;
  }

#if DNNL_VERSION_MAJOR >= 3
  const_dnnl_memory_desc_t describe(const Extent& extent) {
    const dnnl_dims_t sizes{extent.rows, extent.columns};
    const dnnl_dims_t strides{extent.ld, 1};
    return own(FLOPGATE_DNNL(dnnl_memory_desc_destroy),
               FLOPGATE_DNNL(dnnl_memory_desc_create_with_strides), 2, sizes, dnnl_f32, strides);
  }
#else
  const dnnl_memory_desc_t* describe(const Extent& extent) {
    const dnnl_dims_t sizes{extent.rows, extent.columns};
    const dnnl_dims_t strides{extent.ld, 1};
    dnnl_memory_desc_t* layout = &layouts_.at(described_++);
    check(FLOPGATE_DNNL(dnnl_memory_desc_init_by_strides)(layout, 2, sizes, dnnl_f32, strides));
    return layout;
  }

  std::array<dnnl_memory_desc_t, 3> layouts_{};
  std::size_t described_ = 0;
#endif

  std::shared_ptr<void> owned_;
  dnnl_stream_t stream_ = nullptr;
  dnnl_primitive_t primitive_ = nullptr;
  const char* implementation_ = "";
  std::array<dnnl_exec_arg_t, 3> operands_{{{DNNL_ARG_SRC}, {DNNL_ARG_WEIGHTS}, {DNNL_ARG_DST}}};
  decltype(&dnnl_memory_set_data_handle) point_ = FLOPGATE_DNNL(dnnl_memory_set_data_handle);
  decltype(&dnnl_primitive_execute) execute_ = FLOPGATE_DNNL(dnnl_primitive_execute);
};

std::vector<GemmPlan> candidates(const GemmProblem& problem) {
  if (problem.k == 0) throw Refused("oneDNN does not scale C when k is 0");
  const GemmCall x(problem);
  const int count = problem.threads;
  auto* gemm = FLOPGATE_DNNL(dnnl_sgemm);
  std::vector plans{
      typed_plan<float>(problem, "gemm", [=](float alpha, auto a, auto b, float beta, auto c) {
        const Threads threads(count);
        check(gemm('N', 'N', x.m, x.n, x.k, alpha, a, x.a.ld, b, x.b.ld, beta, c, x.c.ld));
      })};
  if (problem.alpha == 1 && problem.beta == 0 && problem.m > 0 && problem.n > 0) {
    const auto matmul = std::make_shared<const Matmul>(problem);
    plans.push_back(typed_plan<float>(problem, "matmul, " + matmul->implementation(),
                                      [=](float, auto a, auto b, float, auto c) {
                                        const Threads threads(count);
                                        matmul->run(a, b, c);
                                      }));
  }
  return plans;
}

std::string dotted(int major, int minor, int patch) {
  return std::to_string(major) + "." + std::to_string(minor) + "." + std::to_string(patch);
}

}  // namespace

GemmContender onednn_peer() {
  const auto ask = [] {
    const dnnl_version_t* version = FLOPGATE_DNNL(dnnl_version)();
    if (version->major != DNNL_VERSION_MAJOR) throw Refused("built for another major version");
    return dotted(version->major, version->minor, version->patch);
  };
  const std::string built = dotted(DNNL_VERSION_MAJOR, DNNL_VERSION_MINOR, DNNL_VERSION_PATCH);
  return cpu_peer("onednn", peer_version(FLOPGATE_PEER_PATH, FLOPGATE_PEER_BYTES, built, ask),
                  cpu::covers, candidates);
}

}  // namespace flopgate::bench
