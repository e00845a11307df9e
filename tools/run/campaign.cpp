#include "tools/run/campaign.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <thread>

#include "tools/judge/match.hpp"
#include "tools/judge/sequential.hpp"
#include "tools/run/clock.hpp"

namespace flopgate::run {
namespace {

std::set<std::string> keys_of(const std::vector<std::string>& names) {
  std::set<std::string> keys;
  for (const std::string& name : names) keys.insert(judge::case_key(name));
  return keys;
}

}  // namespace

void wish(Wishes& wishes, const results::Case& measured, std::size_t processes) {
  if (processes <= measured.samples.size()) return;
  std::size_t& more = wishes[judge::case_key(measured.name)];
  more = std::max(more, processes - measured.samples.size());
}

Wishes wishes_of(const judge::Verdict& verdict, const results::Run& next, std::size_t fewest,
                 std::size_t most) {
  Wishes wishes;
  for (std::size_t i = 0; i < next.cases.size(); ++i) {
    const std::size_t wanted = judge::processes_wanted(verdict.cases[i], next.cases[i], fewest);
    wish(wishes, next.cases[i], std::min(wanted, most));
  }
  return wishes;
}

Campaign::Campaign(std::vector<Sampler*> sides, Plan plan)
    : sides_(std::move(sides)), plan_(std::move(plan)), filter_(plan_.filter), start_(now()) {}

Campaign::~Campaign() {
  if (shown_ > 0) std::fputs("\r\033[K", stderr);
}

void Campaign::open(const Expectation& expected) {
  show("measuring every case once");
  std::ranges::shuffle(sides_, random_);
  std::vector<std::string> names;
  results::Context context;
  for (Sampler* side : sides_) {
    if (plan_.shard.is_whole()) {
      side->measure_matching(plan_.filter);
    } else {
      side->survey(plan_.filter);
    }
    std::ranges::copy(side->names(), std::back_inserter(names));
    context.insert(side->run().context.begin(), side->run().context.end());
  }
  const auto others = expected ? expected(context, names) : sides_.back()->names();
  if (!plan_.shard.is_whole()) {
    const auto own = keys_of(sides_.front()->names());
    part_of_more_ =
        std::ranges::any_of(others, [&](auto& n) { return own.contains(judge::case_key(n)); });
    names.insert(names.end(), others.begin(), others.end());
    shard_ = plan_.shard.share_of(keys_of(names), context);
    for (Sampler* side : sides_) side->annotate("flopgate_shard", plan_.shard.text());
    measure({shard_.begin(), shard_.end()});
  }

  const auto& cases = sides_.front()->run().cases;
  for (const auto& c : cases) {
    if (judge::is_device_timed(c)) device_timed_.insert(judge::case_key(c.name));
  }
  // However slow the cases are, the default leaves room for the processes that confirm a slowdown.
  const double usual = 5 + static_cast<double>(cases.size());
  budget_ = plan_.budget.value_or(std::max(usual, 20 * (now() - start_)));
}

bool Campaign::selects(const std::string& name) const {
  return filter_.matches(name) &&
         (plan_.shard.is_whole() || shard_.contains(judge::case_key(name)));
}

void Campaign::pursue(const std::function<Wishes()>& wishes) {
  for (Wishes open = wishes(); !open.empty(); open = wishes()) {
    for (std::size_t round = 0;; ++round) {
      std::vector<std::string> keys;
      for (const auto& [key, more] : open) {
        if (more > round) keys.push_back(key);
      }
      if (keys.empty()) break;
      if (!run_round(std::move(keys))) return;
    }
  }
}

bool Campaign::rest(double seconds) const {
  if (now() + seconds - start_ > budget_) return false;
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
  return true;
}

// The two processes of a pair should lie close in time, and a control close to its case, so a
// process holds only enough host cases to be worth starting. Its company changes every round, which
// turns whatever one case leaves behind for the next into noise that the interval sees.
bool Campaign::run_round(std::vector<std::string> keys) {
  const auto on_host =
      std::ranges::partition(keys, [&](auto& k) { return device_timed_.contains(k); });
  std::ranges::shuffle(on_host, random_);
  for (auto next = keys.begin(); next != keys.end();) {
    if (now() - start_ > budget_) return false;
    show(fmt::format("{} {} undecided, {:.0f} of at most {:.0f} s", keys.size(),
                     keys.size() == 1 ? "case" : "cases", now() - start_, budget_));
    const auto first = next;
    if (next < on_host.begin()) {
      // A device is slow to start and steady once it runs, so all its cases share a process.
      next = on_host.begin();
    } else {
      double room = 2 * sides_.front()->startup_seconds();
      do {
        room -= sides_.front()->seconds_of(*next++);
      } while (next != keys.end() && room > 0);
    }
    measure({first, next});
  }
  return true;
}

void Campaign::measure(const std::vector<std::string>& keys) {
  std::ranges::shuffle(sides_, random_);
  for (Sampler* side : sides_) side->measure(keys);
}

void Campaign::show(const std::string& text) const {
  if (!plan_.shows_progress || now() - shown_ < 0.1) return;
  shown_ = now();
  fmt::print(stderr, "\r{}\033[K", text);
}

}  // namespace flopgate::run
