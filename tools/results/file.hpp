#pragma once
// Whole files in and out. "-" is the standard stream. Failures are InputErrors naming the path.

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace flopgate::results {

inline constexpr std::size_t kMaxFileBytes = std::size_t{1} << 30;

/// How messages call a path.
std::string source_name(const std::filesystem::path& path);

/// Refuses more than kMaxFileBytes.
std::string read_file(const std::filesystem::path& path);

/// Readers see the old content or the new, never a part, even after a crash. Makes missing
/// folders, follows a link and keeps the file's permissions.
void write_file(const std::filesystem::path& path, std::string_view text);

}  // namespace flopgate::results
