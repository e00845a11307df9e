#include "tools/history/history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "tools/history/digest.hpp"
#include "tools/results/error.hpp"
#include "tools/results/folder.hpp"
#include "tools/results/machine.hpp"
#include "tools/results/read.hpp"
#include "tools/stats/summary.hpp"

namespace flopgate::history {
namespace {

/// One case on one machine.
struct Track {
  std::vector<std::size_t> runs;
  std::vector<const Point*> points;
  /// From 1 where the case ran on several machines, else 0.
  std::size_t machine = 0;
};

std::vector<Track> gather(const std::vector<Digest>& digests, const Ordering& ordering,
                          bool allow_different_machine) {
  std::vector<Track> tracks;
  std::unordered_map<std::string_view, std::vector<std::size_t>> by_key;
  for (std::size_t place = 0; place < ordering.indices.size(); ++place) {
    for (const Point& point : digests[ordering.indices[place]].points) {
      std::vector<std::size_t>& machines = by_key[point.key];
      auto found = std::ranges::find_if(machines, [&](std::size_t track) {
        const results::Context& last = *tracks[track].points.back()->context;
        return allow_different_machine ||
               !results::machine_difference(last, *point.context, point.name);
      });
      if (found == machines.end()) {
        found = machines.insert(found, tracks.size());
        tracks.emplace_back();
      }
      tracks[*found].runs.push_back(place);
      tracks[*found].points.push_back(&point);
    }
  }
  for (const auto& [key, machines] : by_key) {
    for (std::size_t i = 0; machines.size() > 1 && i < machines.size(); ++i) {
      tracks[machines[i]].machine = i + 1;
    }
  }
  return tracks;
}

std::string machine_name(const Track& track) {
  const Point& point = *track.points.back();
  const std::string device = results::device_of(*point.context, point.name);
  const std::string cpus = results::context_value(*point.context, "num_cpus");
  return fmt::format("machine {}: {}", track.machine, device.empty() ? cpus + " CPUs" : device);
}

Series series_of(Track& track) {
  const Point& latest = *track.points.back();
  const auto version = [](const Point& point) {
    return results::context_value(*point.context, "flopgate_control_version");
  };
  Series series{.name = latest.name,
                .machine = track.machine == 0 ? "" : machine_name(track),
                .metric = latest.settings.metric,
                .gated = latest.settings.gated,
                .runs = std::move(track.runs)};
  series.controlled = std::ranges::all_of(track.points, [&](const Point* point) {
    return point->over_control > 0 && version(*point) == version(latest);
  });
  for (const Point* point : track.points) {
    series.values.push_back(series.controlled ? point->value / point->over_control : point->value);
  }
  if (series.controlled) {
    // Each run as it would have been had its control taken the usual time.
    const double usual = stats::median(series.values);
    std::ranges::transform(track.points, series.values.begin(),
                           [&](const Point* point) { return point->over_control * usual; });
  }
  series.trend = latest.exact ? exact_trend(series.values)
                              : find_trend(series.values, latest.settings.threshold);
  return series;
}

}  // namespace

History load_history(const std::filesystem::path& folder, const Options& options) {
  const std::vector<std::filesystem::path> files = results::result_files(folder);
  std::vector<Digest> all(files.size());
  std::vector<Stamp> all_stamps(files.size());
  std::vector<std::string> errors(files.size());
  results::for_each_in_parallel(files.size(), [&](std::size_t i) {
    try {
      results::Run run = results::read_run(files[i]);
      all_stamps[i] = stamp_of(run, files[i].lexically_relative(folder).string());
      all[i] = digest(std::move(run), options.policy, options.filter);
    } catch (const results::InputError& error) {
      errors[i] = error.what();
    }
  });

  History history{.source = folder.string(), .threshold = options.policy.threshold};
  std::vector<Digest> digests;
  std::vector<Stamp> stamps;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!errors[i].empty()) {
      history.notes.push_back("Left out " + errors[i].substr(0, errors[i].find('\n')));
      continue;
    }
    digests.push_back(std::move(all[i]));
    stamps.push_back(std::move(all_stamps[i]));
  }
  if (stamps.empty()) throw results::InputError(errors.front());

  const Ordering ordering = order_runs(stamps, options.order, options.repository);
  history.ordered_by = ordering.by;
  for (const std::size_t i : ordering.indices) history.runs.push_back(stamps[i]);
  if (!ordering.note.empty()) history.notes.push_back(ordering.note);
  for (const std::string& name : digests[ordering.indices.back()].failures) {
    history.notes.push_back(name + " is wrong or crashed in the latest run.");
  }

  std::vector<Track> tracks = gather(digests, ordering, options.allow_different_machine);
  if (tracks.empty()) {
    throw results::CannotJudge(
        fmt::format("no run in {} measured a case{}", history.source,
                    options.filter.text().empty() ? "" : " that matches --filter"));
  }
  if (std::ranges::any_of(tracks, [](const Track& track) { return track.machine > 0; })) {
    history.notes.emplace_back(
        "Some cases ran on several machines and have a series for each; "
        "--allow-different-machine joins them.");
  }
  history.series.resize(tracks.size());
  results::for_each_in_parallel(tracks.size(),
                                [&](std::size_t i) { history.series[i] = series_of(tracks[i]); });
  return history;
}

}  // namespace flopgate::history
