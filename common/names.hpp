#pragma once
// What the bench and the tools agree that a case's name means.

#include <map>
#include <string>

namespace flopgate {

/// A name's third segment, and the rest, which a kernel shares with its peers.
struct KernelName {
  std::string kernel;
  std::string problem;
};

inline KernelName split_kernel(const std::string& name) {
  const auto first = name.find('/');
  const auto second = first == std::string::npos ? first : name.find('/', first + 1);
  if (second == std::string::npos) return {"", name};
  const auto length = name.find('/', second + 1) - second - 1;
  const std::string kernel = name.substr(second + 1, length);
  return {kernel, std::string(name).erase(second + 1, kernel.size())};
}

/// Whether a run's context declares this case's kernel to be a vendor's library.
inline bool is_peer(const std::map<std::string, std::string>& context, const std::string& name) {
  return context.contains("flopgate_peer_" + split_kernel(name).kernel);
}

}  // namespace flopgate
