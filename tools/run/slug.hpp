#pragma once
// Names for files and folders that are the same on every machine.

#include <fmt/core.h>

#include <cstdint>
#include <string>

namespace flopgate::run {

/// "NVIDIA H100 80GB" is "nvidia-h100-80gb".
inline std::string slug(const std::string& text) {
  std::string result;
  for (const char c : text) {
    const char lower = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    if ((lower >= 'a' && lower <= 'z') || (c >= '0' && c <= '9') || c == '_') {
      result += lower;
    } else if (!result.empty() && !result.ends_with('-')) {
      result += '-';
    }
  }
  if (result.ends_with('-')) result.pop_back();
  return result.empty() ? "unnamed" : result.substr(0, 100);
}

/// FNV-1a, since std::hash may differ between libraries.
inline std::string short_hash(const std::string& text) {
  std::uint32_t hash = 2166136261U;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  return fmt::format("{:08x}", hash);
}

}  // namespace flopgate::run
