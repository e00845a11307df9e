#include "bench/shapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <fstream>
#include <optional>
#include <random>

#include "bench/options.hpp"
#include "kernels/arithmetic.hpp"

namespace flopgate::bench {
namespace {

constexpr std::size_t kMaxFileBytes = 1 << 20;

/// Built from square roots and products, which IEEE 754 rounds the same everywhere; exp2 is not.
double draw_size(std::mt19937_64& generator) {
  const std::uint64_t bits = (generator() >> 32) * 9;
  double size = std::ldexp(1.0, 5 + static_cast<int>(bits >> 32));
  double root = 2;
  for (int bit = 31; bit >= 0; --bit) {
    root = std::sqrt(root);
    if ((bits >> bit & 1) != 0) size *= root;
  }
  return size;
}

std::string trimmed(const std::string& text) {
  constexpr const char* kBlank = " \t\"";
  const std::size_t first = text.find_first_not_of(kBlank);
  if (first == std::string::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlank) - first + 1);
}

/// Splits at the first kind of separator that the line holds, so that "1,024;8;8" keeps "1,024".
std::vector<std::string> split_fields(const std::string& line) {
  constexpr std::string_view kSeparators = "\t;|,x ";
  const auto* found = std::ranges::find_if(
      kSeparators, [&](char separator) { return line.find(separator) != std::string::npos; });
  const char separator = found == kSeparators.end() ? ' ' : *found;
  std::vector<std::string> fields(1);
  bool quoted = false;
  for (const char letter : line) {
    if (letter == '"') quoted = !quoted;
    if (letter != separator || quoted) {
      fields.back() += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    } else if (separator != ' ' || !fields.back().empty()) {
      fields.emplace_back();
    }
  }
  std::ranges::transform(fields, fields.begin(), trimmed);
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

using Columns = std::array<std::size_t, 3>;

std::optional<Columns> header_columns(const std::vector<std::string>& fields) {
  Columns columns{};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    columns[i] = std::ranges::find(fields, std::string(1, "mnk"[i])) - fields.begin();
    if (columns[i] == fields.size()) return std::nullopt;
  }
  return columns;
}

/// Takes "4096", "4096.0" and "4.096e3", but not "4.000", which is four thousand in some locales.
std::int64_t parse_size(const std::string& field, const std::string& place) {
  double size = -1;
  const char* end = field.data() + field.size();
  const auto [stop, error] = std::from_chars(field.data(), end, size);
  if (error != std::errc{} || stop != end || size < 0 || size >= 0x1p31 ||
      size != std::trunc(size) || field.ends_with(".000")) {
    throw UsageError(fmt::format("{}: {:?} is not a size; write digits alone, from 0 to 2147483647",
                                 place, field));
  }
  return static_cast<std::int64_t>(size);
}

/// A comment starts with "# ", so that a spreadsheet's "#N/A" cannot hide a row.
std::string uncommented(const std::string& line) { return line.substr(0, (line + ' ').find("# ")); }

std::string read_text(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(kMaxFileBytes + 1, '\0');
  file.read(text.data(), std::ssize(text));
  if (!file.is_open() || file.bad()) throw UsageError("cannot read the shapes file " + path);
  text.resize(file.gcount());
  if (text.size() > kMaxFileBytes) throw UsageError(path + " is over the limit of 1 MiB");
  if (text.find('\0') != std::string::npos) {
    throw UsageError(path + " is UTF-16 or binary; save it as UTF-8 text");
  }
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

}  // namespace

std::vector<Shape> schmoo(int count, std::uint64_t seed) {
  std::mt19937_64 generator(seed);
  const auto draw = [&] { return static_cast<std::int64_t>(std::ceil(draw_size(generator))); };
  const auto side = [&] {
    const std::int64_t size = draw();
    return round_up(size, size < 128 ? 32 : 128);
  };
  std::vector<Shape> shapes(count);
  for (Shape& shape : shapes) shape = {side(), side(), round_up(draw(), 16)};
  return shapes;
}

std::vector<Shape> read_shapes(const std::string& path) {
  const std::string text = read_text(path);
  std::vector<std::string> lines;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    lines.push_back(uncommented(text.substr(start, end - start)));
    start = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
  }
  // Above the first header, a line that does not start with a number is a title.
  const auto first_header = std::ranges::find_if(lines, [](const std::string& line) {
    return header_columns(split_fields(line)).has_value();
  });

  std::vector<Shape> shapes;
  Columns columns{0, 1, 2};
  std::size_t width = 3;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    const std::vector<std::string> fields = split_fields(*line);
    if (fields.empty()) continue;
    if (const auto named = header_columns(fields)) {
      columns = *named;
      width = fields.size();
      continue;
    }
    const bool numeric = fields[0].find_first_of("0123456789") == 0;
    if (first_header != lines.end() && line < first_header && !numeric) continue;
    const std::string place = fmt::format("{}:{}", path, line - lines.begin() + 1);
    if (fields.size() <= std::ranges::max(columns) || fields.size() > width) {
      throw UsageError(
          fmt::format("{}: expected m, n and k, found {:?}; a comment starts with '# '", place,
                      line->substr(0, 80)));
    }
    const auto size = [&](int i) { return parse_size(fields[columns[i]], place); };
    shapes.push_back({size(0), size(1), size(2)});
  }
  if (shapes.empty()) throw UsageError(path + " holds no shapes");
  return shapes;
}

}  // namespace flopgate::bench
