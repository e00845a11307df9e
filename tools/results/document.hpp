#pragma once
// The step before the JSON parser: finds results among log lines, mends what Google Benchmark
// writes that is not JSON, and explains what the parser still refuses.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace flopgate::results {

/// Google Benchmark nests 4 deep and NVBench 9.
inline constexpr int kMaxDepth = 64;

struct Document {
  std::size_t begin = 0;
  std::size_t end = 0;
  /// False when the text ends before the document's last brace.
  bool closed = false;
};

struct Layout {
  /// At least one.
  std::vector<Document> documents;
  /// Whether there is other text around them.
  bool has_log = false;
};

/// Rewrites `text` so that the documents are strict JSON, keeping every line's number: a bare
/// non-finite number becomes an empty string, and a control character in a string is escaped.
Layout find_documents(std::string& text, const std::string& source);

/// Why the parser stopped at `offset` of `text`, where, and what to do. `last_case` may be empty.
std::string explain_syntax_error(std::string_view text, const Document& document,
                                 std::size_t offset, std::string_view parser_message,
                                 const std::string& source, const std::string& last_case);

}  // namespace flopgate::results
