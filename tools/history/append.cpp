#include "tools/history/append.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "tools/history/stamp.hpp"
#include "tools/results/error.hpp"
#include "tools/results/file.hpp"
#include "tools/results/folder.hpp"
#include "tools/results/merge.hpp"
#include "tools/results/shards.hpp"
#include "tools/results/write.hpp"
#include "tools/run/git.hpp"

namespace flopgate::history {
namespace {

std::string format_utc(std::time_t seconds, const char* form) {
  std::tm time{};
  std::array<char, 40> text{};
  gmtime_r(&seconds, &time);
  return {text.data(), std::strftime(text.data(), text.size(), form, &time)};
}

}  // namespace

std::filesystem::path append_run(const std::filesystem::path& folder,
                                 const std::filesystem::path& result, const std::string& commit,
                                 const std::filesystem::path& repository) {
  const std::string source = results::source_name(result);
  std::vector<results::Run> runs = results::read_runs(result);
  results::require_all_shards(runs, source);
  std::string id = stamp_of(runs.front(), "").commit;
  if (std::ranges::any_of(runs, [&](auto& run) { return stamp_of(run, "").commit != id; })) {
    throw results::InputError(source + " holds runs of several commits: add them one at a time");
  }
  results::Run merged = results::merge_runs(std::move(runs), source);
  if (merged.cases.empty()) throw results::InputError(source + " holds no case");

  if (!commit.empty()) id = run::find_commit(repository, commit).value_or(commit);
  if (id.empty()) id = run::find_commit(repository, "HEAD").value_or("");
  if (!id.empty()) merged.context["flopgate_commit"] = id;
  const auto date = parse_date(results::context_value(merged.context, "date"));
  const std::time_t when = date.value_or(std::time(nullptr));
  if (!date) merged.context["date"] = format_utc(when, "%Y-%m-%dT%H:%M:%S+00:00");

  const std::string text = results::format_run(merged);
  const std::string tag =
      id.substr(0, std::min<std::size_t>(10, id.find_first_not_of("0123456789abcdef")));
  std::filesystem::path file =
      folder / fmt::format("{}-{}{}{:08x}.json", format_utc(when, "%Y%m%dT%H%M%SZ"), tag,
                           tag.empty() ? "" : "-", std::hash<std::string>()(text) & 0xffffffff);
  results::write_file(file, text);
  return file;
}

}  // namespace flopgate::history
