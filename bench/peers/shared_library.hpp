#pragma once

#include <dlfcn.h>

#include <initializer_list>
#include <string>

#include "flopgate/kernel.hpp"

namespace flopgate::bench {

/// A peer's library, loaded only when one of its cases runs: the bench then starts quickly, and
/// starts at all where the library is missing. Its symbols stay private, so two libraries may both
/// define `cblas_sgemm`. It stays loaded, as it may own threads.
class SharedLibrary {
 public:
  /// Loads the first of these paths or sonames that it can. Throws Refused if there is none.
  SharedLibrary(std::initializer_list<const char*> names) {
    for (const char* name : names) {
      handle_ = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
      if (handle_ != nullptr) return;
    }
    throw Refused(std::string("the library is missing: ") + dlerror());
  }

  /// Throws Refused if neither the library nor one that it links has the function.
  template <class Function>
  Function* find(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) throw Refused(std::string("the library has no ") + name);
    return reinterpret_cast<Function*>(address);
  }

  /// Only for a library that has started no threads. Nothing found in it may be used again.
  void unload() { dlclose(handle_); }

 private:
  void* handle_ = nullptr;
};

}  // namespace flopgate::bench

/// A function of `library`, with the type that its header declares. Follows macro aliases.
#define FLOPGATE_FIND(library, function) \
  (library).find<decltype(function)>(FLOPGATE_QUOTE(function))
#define FLOPGATE_QUOTE(text) #text
