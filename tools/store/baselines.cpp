#include "tools/store/baselines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "tools/judge/controlled.hpp"
#include "tools/judge/counts.hpp"
#include "tools/judge/match.hpp"
#include "tools/results/error.hpp"
#include "tools/results/machine.hpp"
#include "tools/results/read.hpp"
#include "tools/results/write.hpp"
#include "tools/run/descriptor.hpp"
#include "tools/run/process.hpp"
#include "tools/run/slug.hpp"

namespace flopgate::store {
namespace {

namespace fs = std::filesystem;
using results::Case;
using results::context_value;
using results::Run;

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code absent;
  std::vector<fs::path> entries(fs::directory_iterator(folder, absent), {});
  std::ranges::sort(entries);
  return entries;
}

Run read_baseline(const fs::path& path, const judge::Pattern& filter) {
  Run run = results::read_run(path);
  run.source = fs::proximate(path).string();
  if (const auto format = context_value(run.context, "flopgate_format");
      !format.empty() && format != "1") {
    throw results::InputError(
        fmt::format("{} has format {}, which needs a newer flopgate", run.source, format));
  }
  std::erase_if(run.cases, [&](const Case& c) { return !filter.matches(c.name); });
  return run;
}

// A baseline is committed, so it names no host and no private path. Counts keep nothing that
// varies, so that their file changes only when a count does.
void tidy(Run& run, const std::string& device) {
  for (const char* key : {"host_name", "executable", "load_avg", "flopgate_shard"}) {
    run.context.erase(key);
  }
  if (device != kAnyDevice) return;
  std::erase_if(run.context, [](const auto& entry) {
    return entry.first != "flopgate_format" && entry.first != "flopgate_suite";
  });
  run.context["flopgate_device"] = kAnyDevice;
  for (Case& c : run.cases) {
    if (!judge::has_counts(c)) continue;
    c.samples = {{.iterations = 1, .counters = c.samples.front().counters}};
    std::erase_if(c.samples[0].counters, [](auto& n) { return !n.first.starts_with("count:"); });
  }
}

void require_compatible(const Run& old, const Run& fresh, const Case& kept) {
  auto difference = results::machine_difference(old.context, fresh.context, kept.name);
  if (old.context.contains(judge::kControlVersionKey) && !judge::share_controls(old, fresh)) {
    difference = "the controls have changed";
  }
  if (!difference) return;
  throw results::InputError(
      fmt::format("{} cannot keep its other cases beside these ({}): record the whole suite, "
                  "without --filter or --shard",
                  old.source, *difference));
}

}  // namespace

std::string device_for(const results::Context& context, const Case& c) {
  if (judge::has_counts(c)) return kAnyDevice;
  const std::string declared = results::device_of(context, c.name);
  return declared.empty() ? context_value(context, "flopgate_device_cpu") : declared;
}

std::set<std::string> devices_in(const results::Context& context) {
  std::set<std::string> devices = {kAnyDevice};
  for (const auto& [key, value] : context) {
    if (key.starts_with("flopgate_device")) devices.insert(value);
  }
  return devices;
}

Baselines::Baselines(fs::path root, const run::Program& program, results::Context context)
    : root_(std::move(root)),
      context_(std::move(context)),
      file_name_(run::slug(program.path.filename())) {
  const std::string suite = context_value(context_, "flopgate_suite");
  if (!suite.empty()) file_name_ += '.' + run::slug(suite);
  std::string arguments;
  for (const std::string& argument : program.arguments) {
    if (argument.starts_with("--benchmark_") || argument == "--suite=" + suite) continue;
    arguments += argument + '\n';
  }
  if (!arguments.empty()) file_name_ += '.' + run::short_hash(arguments);
  file_name_ += ".json";
}

fs::path Baselines::path_for(const std::string& device) const {
  return root_ / run::slug(device) / file_name_;
}

std::optional<Run> Baselines::find(const std::string& device, const std::vector<std::string>& names,
                                   const judge::Pattern& filter) const {
  const fs::path own = path_for(device);
  return fs::exists(own) ? read_baseline(own, filter) : best_in({own.parent_path()}, names, filter);
}

std::optional<Run> Baselines::find_elsewhere(const std::vector<std::string>& names,
                                             const judge::Pattern& filter) const {
  auto folders = entries_of(root_);
  for (const std::string& device : devices_in(context_))
    std::erase(folders, path_for(device).parent_path());
  return best_in(folders, names, filter);
}

std::optional<Run> Baselines::best_in(const std::vector<fs::path>& folders,
                                      const std::vector<std::string>& names,
                                      const judge::Pattern& filter) const {
  std::unordered_set<std::string> keys;
  for (const std::string& name : names) keys.insert(judge::case_key(name));
  std::optional<Run> best;
  std::ptrdiff_t most = 0;
  for (const fs::path& folder : folders) {
    for (const fs::path& file : entries_of(folder)) {
      if (file.extension() != ".json") continue;
      Run run = read_baseline(file, filter);
      const auto shared = std::ranges::count_if(
          run.cases, [&](const Case& c) { return keys.contains(judge::case_key(c.name)); });
      if (shared <= most || 2 * shared < std::ssize(run.cases) ||
          context_value(run.context, "flopgate_suite") !=
              context_value(context_, "flopgate_suite")) {
        continue;
      }
      most = shared;
      best = std::move(run);
    }
  }
  return best;
}

Run Baselines::store(const std::string& device, Run cases,
                     const std::function<bool(const std::string&)>& keeps) const {
  const fs::path path = path_for(device);
  // Shards may record at once: each must read the file that the last one wrote.
  const auto lock = run::lock_folder(path.parent_path());
  tidy(cases, device);
  Run replaced;
  try {
    if (fs::exists(path)) replaced = read_baseline(path, judge::Pattern());
  } catch (const results::InputError&) {
    if (keeps) throw;  // A whole suite may replace a damaged file, since it keeps nothing of it.
  }
  if (keeps) {
    const auto kept = std::ranges::stable_partition(replaced.cases,
                                                    [&](const Case& c) { return !keeps(c.name); });
    if (!kept.empty()) require_compatible(replaced, cases, kept.front());
    cases.cases.insert(cases.cases.end(), kept.begin(), kept.end());
    replaced.cases.erase(kept.begin(), kept.end());
  }
  // Sorted, the file is the same whichever parts were recorded when.
  std::ranges::stable_sort(cases.cases, {}, &Case::name);
  const run::Uninterrupted writing;
  results::write_run(path, cases);
  return replaced;
}

}  // namespace flopgate::store
