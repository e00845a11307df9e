#include "tools/history/stamp.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <ctime>
#include <map>
#include <numeric>

#include "tools/results/error.hpp"
#include "tools/run/git.hpp"

namespace flopgate::history {
namespace {

using Ranks = std::vector<std::optional<std::int64_t>>;

/// The id at the start of a commit's text, as in "3f2a9c1-dirty"; empty if there is none.
std::string id_of(const std::string& commit) {
  const std::string id = commit.substr(0, commit.find_first_not_of("0123456789abcdef"));
  return id.size() >= 7 ? id : "";
}

/// Higher for a descendant than for its ancestors, whatever their dates.
Ranks commit_ranks(const std::vector<Stamp>& stamps, const std::filesystem::path& repository) {
  std::vector<std::string> arguments{"rev-list", "--reverse", "--date-order", "--ignore-missing"};
  const std::size_t fixed = arguments.size();
  for (const Stamp& stamp : stamps) {
    if (std::string id = id_of(stamp.commit); !id.empty()) arguments.push_back(std::move(id));
  }
  Ranks ranks(stamps.size());
  if (arguments.size() == fixed) return ranks;
  arguments.emplace_back("--");
  std::map<std::string, std::int64_t> known;
  for (const std::string& id : run::lines_of(run::try_git(repository, arguments).value_or(""))) {
    known.emplace(id, known.size());
  }
  for (std::size_t i = 0; i < stamps.size(); ++i) {
    const std::string id = id_of(stamps[i].commit);
    const auto found = known.lower_bound(id);
    if (!id.empty() && found != known.end() && found->first.starts_with(id))
      ranks[i] = found->second;
  }
  return ranks;
}

}  // namespace

std::string Stamp::label() const {
  const std::string id = id_of(commit);
  if (id.size() >= 40) return id.substr(0, 10) + commit.substr(id.size());
  return commit.empty() ? file : commit;
}

Stamp stamp_of(const results::Run& run, std::string file) {
  Stamp stamp{.file = std::move(file), .date = results::context_value(run.context, "date")};
  // The rest are what projects commonly pass to --benchmark_context.
  for (const char* key : {"flopgate_commit", "commit", "git_commit", "commit_hash", "git_hash",
                          "git_sha", "GIT_COMMIT_HASH", "revision"}) {
    if (stamp.commit.empty()) stamp.commit = results::context_value(run.context, key);
  }
  return stamp;
}

std::optional<std::int64_t> parse_date(const std::string& text) {
  for (const char* form : {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S", "%m/%d/%y %H:%M:%S",
                           "%Y/%m/%d-%H:%M:%S", "%Y-%m-%d"}) {
    std::tm time{};
    const char* rest = strptime(text.c_str(), form, &time);
    if (rest == nullptr) continue;
    std::tm zone{};
    strptime(rest + std::strspn(rest, ".0123456789"), "%z", &zone);
    return timegm(&time) - zone.tm_gmtoff;
  }
  return std::nullopt;
}

Ordering order_runs(const std::vector<Stamp>& stamps, Order order,
                    const std::filesystem::path& repository) {
  Ordering result{.indices = std::vector<std::size_t>(stamps.size())};
  std::iota(result.indices.begin(), result.indices.end(), 0);
  std::ranges::sort(result.indices, [&](std::size_t a, std::size_t b) {
    return strverscmp(stamps[a].file.c_str(), stamps[b].file.c_str()) < 0;
  });
  const auto refine = [&](Order by, const Ranks& ranks, auto complaint) {
    const auto lacking = std::ranges::find_if(ranks, [](auto& rank) { return !rank; });
    if (lacking == ranks.end()) {
      std::ranges::stable_sort(result.indices, {}, [&](std::size_t i) { return *ranks[i]; });
      result = {std::move(result.indices), by};
    } else if (order == by) {
      throw results::InputError(complaint(stamps[lacking - ranks.begin()]));
    } else if (result.note.empty()) {
      result.note = complaint(stamps[lacking - ranks.begin()]) + '.';
    }
  };
  if (order == Order::name) return result;

  Ranks dates;
  for (const Stamp& stamp : stamps) dates.push_back(parse_date(stamp.date));
  refine(Order::date, dates, [](const Stamp& stamp) {
    return fmt::format("Cannot order by date: {} has none that can be read", stamp.file);
  });
  const bool has_commits = std::ranges::any_of(stamps, [](auto& s) { return !s.commit.empty(); });
  if (order == Order::date || (order == Order::automatic && !has_commits)) return result;
  refine(Order::commit, commit_ranks(stamps, repository), [](const Stamp& stamp) {
    return stamp.commit.empty()
               ? fmt::format("Cannot order by commit: {} names none", stamp.file)
               : fmt::format(
                     "Cannot order by commit: {} is not in the repository. Give --repo, or "
                     "fetch the whole history",
                     stamp.label());
  });
  return result;
}

}  // namespace flopgate::history
