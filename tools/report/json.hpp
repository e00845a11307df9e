#pragma once
// What the reports ask of the JSON library, which is slow to compile and so stays in json.cpp.

#include <map>
#include <string>
#include <string_view>

namespace flopgate::report {

/// `text` with U+FFFD in place of bytes that are not UTF-8, as a crashed program may print.
std::string valid_utf8(std::string_view text);

/// The size in bytes of each level of data cache, from the `caches` of a result file's context.
std::map<int, double> data_cache_sizes(const std::string& caches);

}  // namespace flopgate::report
