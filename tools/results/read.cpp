#include "tools/results/read.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "tools/results/cases.hpp"
#include "tools/results/document.hpp"
#include "tools/results/error.hpp"
#include "tools/results/file.hpp"
#include "tools/results/merge.hpp"
#include "tools/results/nvbench.hpp"
#include "tools/results/shards.hpp"
#include "tools/results/text.hpp"

namespace flopgate::results {
namespace {

using nlohmann::json;
using namespace std::string_view_literals;

template <class T, std::size_t N>
T* field(Row& row, std::string_view key, const std::pair<std::string_view, T Row::*> (&table)[N]) {
  for (const auto& [name, member] : table) {
    if (name == key) return &(row.*member);
  }
  return nullptr;
}

constexpr std::pair<std::string_view, std::string Row::*> kTexts[] = {
    {"name", &Row::name},
    {"run_name", &Row::run_name},
    {"run_type", &Row::run_type},
    {"time_unit", &Row::time_unit},
    {"aggregate_name", &Row::aggregate_name},
    {"label", &Row::label},
    {"error_message", &Row::message},
    {"skip_message", &Row::message}};
constexpr std::pair<std::string_view, std::int64_t Row::*> kCounts[] = {
    {"family_index", &Row::family},     {"per_family_instance_index", &Row::instance},
    {"repetitions", &Row::repetitions}, {"repetition_index", &Row::repetition_index},
    {"threads", &Row::threads},         {"iterations", &Row::iterations},
    {"flopgate_process", &Row::process}};
constexpr std::pair<std::string_view, std::optional<double> Row::*> kTimes[] = {
    {"real_time", &Row::real_time}, {"cpu_time", &Row::cpu_time}};

/// A SAX handler. The flat rows of "benchmarks" are nearly all of a file, and go straight to the
/// case builder; only the rest becomes a tree.
class Handler {
 public:
  explicit Handler(const std::string& source) : source_(source), cases_(source) {}

  bool null() { return in_row() ? number(NAN) : put(nullptr); }
  bool number_integer(std::int64_t n) { return in_row() ? number(static_cast<double>(n)) : put(n); }
  bool number_unsigned(std::uint64_t n) {
    return in_row() ? number(static_cast<double>(n)) : put(n);
  }
  bool number_float(double n, const std::string&) { return in_row() ? number(n) : put(n); }
  static bool binary(json::binary_t&) { return false; }

  bool boolean(bool value) {
    if (!in_row()) return put(value);
    if (value && key_ == "error_occurred"sv) row_.status = Status::failed;
    if (value && key_ == "skipped"sv && row_.status != Status::failed)
      row_.status = Status::skipped;
    return true;
  }

  bool string(std::string& value) {
    if (!in_row()) return put(value);
    if (std::string* text = field(row_, key_, kTexts)) {
      *text = value;
    } else if (const auto parsed = value.empty() ? NAN : parse_number<double>(value)) {
      number(*parsed);
    } else if (field(row_, key_, kTimes) != nullptr) {
      throw InputError(fmt::format("{}: the {} '{}' is no number", source_, key_, value));
    }
    return true;
  }

  bool key(std::string& name) {
    key_ = name;
    return true;
  }

  bool start_object(std::size_t) {
    if (!in_list()) return open(json::object());
    row_ = {};
    open_.push_back(&nested_);
    return true;
  }

  bool end_object() {
    const bool row = in_row();
    open_.pop_back();
    if (!row) return true;
    if (nested_.contains("states")) {
      nested_["name"] = row_.name;
      list_->push_back(std::move(nested_));
    } else {
      last_case = row_.name;
      cases_.add(std::move(row_));
    }
    nested_ = nullptr;
    return true;
  }

  bool start_array(std::size_t) {
    const bool is_list = open_.size() == 1 && key_ == "benchmarks"sv;
    open(json::array());
    if (is_list) list_ = open_.back();
    return true;
  }

  bool end_array() {
    open_.pop_back();
    return true;
  }

  bool parse_error(std::size_t position, const std::string&, const json::exception& error) {
    error_offset = std::max<std::size_t>(position, 1) - 1;
    error_message = error.what();
    return false;
  }

  Run finish() {
    Run run{.source = source_, .cases = cases_.finish()};
    if (list_ == nullptr || !list_->is_array()) {
      throw InputError(fmt::format("{}: \"benchmarks\" is not a list of results", source_));
    }
    if (const json& context = root_["context"]; context.is_object()) {
      for (const auto& [name, value] : context.items()) {
        if (value.is_null()) continue;
        run.context[name] = value.is_string() ? value.get<std::string>() : value.dump();
      }
    }
    if (!list_->empty()) add_nvbench_cases(root_, run);
    return run;
  }

  std::string last_case;
  std::size_t error_offset = 0;
  std::string error_message;

 private:
  [[nodiscard]] bool in_list() const {
    return open_.size() == 2 && open_.back() == list_ && list_->is_array();
  }
  [[nodiscard]] bool in_row() const { return open_.size() == 3 && open_.back() == &nested_; }

  bool number(double value) {
    if (std::int64_t* count = field(row_, key_, kCounts)) {
      // A counter of the same name comes later, and must not replace the library's own field.
      if (*count < 0 && value >= 0) *count = static_cast<std::int64_t>(std::min(value, 9e18));
    } else if (std::optional<double>* time = field(row_, key_, kTimes)) {
      if (!*time) *time = value;
    } else if (std::isfinite(value)) {
      row_.counters.emplace(key_, value);
    }
    return true;
  }

  json& slot() {
    if (open_.empty()) return root_;
    if (in_list()) {
      throw InputError(fmt::format("{}: an entry of \"benchmarks\" is not an object", source_));
    }
    return open_.back()->is_array() ? open_.back()->emplace_back() : (*open_.back())[key_];
  }

  bool put(json value) {
    slot() = std::move(value);
    return true;
  }

  bool open(json container) {
    open_.push_back(&(slot() = std::move(container)));
    return true;
  }

  const std::string& source_;
  CaseBuilder cases_;
  json root_;
  /// The open containers, outermost first; `nested_` stands for an open row.
  std::vector<json*> open_;
  json* list_ = nullptr;
  std::string key_;
  Row row_;
  /// The lists and objects of the open row: NVBench has some.
  json nested_;
};

}  // namespace

Run parse_run(std::string text, const std::string& source) {
  const Layout layout = find_documents(text, source);
  std::vector<Run> runs;
  for (const Document& document : layout.documents) {
    Handler handler(source);
    if (!json::sax_parse(text.c_str() + document.begin, text.c_str() + document.end, &handler)) {
      throw InputError(explain_syntax_error(text, document, document.begin + handler.error_offset,
                                            handler.error_message, source, handler.last_case));
    }
    runs.push_back(handler.finish());
  }
  if (runs.size() > 1) require_all_shards(runs, source);
  Run run = merge_runs(std::move(runs), source);
  if (layout.has_log) run.notes.push_back("Ignored text around the JSON in " + source + ".");
  return run;
}

Run read_run(const std::filesystem::path& path) {
  return parse_run(read_file(path), source_name(path));
}

}  // namespace flopgate::results
