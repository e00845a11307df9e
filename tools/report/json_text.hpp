#pragma once
// Writing JSON. Slow to compile: include it only in a file that does nothing else.

#include <nlohmann/json.hpp>
#include <string>

namespace flopgate::report {

using Json = nlohmann::ordered_json;

inline std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// Adds a list to the text of an object. An item to a line suits grep and diff, and only one item
/// at a time exists as a tree.
template <class Items, class Convert>
void append_list(std::string& object, const char* key, const Items& items, Convert convert) {
  object.back() = ',';
  object.append("\n\"").append(key).append("\":[");
  for (const auto& item : items) {
    object.append(object.back() == '[' ? "\n" : ",\n").append(dump(convert(item)));
  }
  object += "\n]}";
}

}  // namespace flopgate::report
