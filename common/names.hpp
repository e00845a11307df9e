#pragma once
// What the bench and the tools agree that a case's name means.

#include <map>
#include <string>
#include <string_view>

namespace flopgate {

/// The segments that Google Benchmark adds to name a case's clock.
inline constexpr const char* kManualTime = "/manual_time";
inline constexpr const char* kRealTime = "/real_time";

/// `segment` starts with its slash.
inline bool has_segment(std::string_view name, std::string_view segment) {
  return name.ends_with(segment) || name.find(std::string(segment) + '/') != std::string_view::npos;
}

/// A context has this key, followed by the kernel's name, for each vendor's library.
inline constexpr const char* kPeerKey = "flopgate_peer_";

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
  return context.contains(kPeerKey + split_kernel(name).kernel);
}

}  // namespace flopgate
