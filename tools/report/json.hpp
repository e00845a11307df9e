#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace flopgate::report {

using Json = nlohmann::ordered_json;

/// JSON text in which bytes that are not UTF-8, as a crashed program may print, become U+FFFD.
std::string dump(const Json& json, int indent = -1);

/// `text` under the same replacement.
std::string valid_utf8(std::string_view text);

}  // namespace flopgate::report
