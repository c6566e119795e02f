#include "engine/reason/reruns.h"

#include <algorithm>

#include "base/strings.h"
#include "engine/match/line_shapes.h"
#include "engine/reason/skeleton.h"

namespace culprit::reason {
namespace {

// A new start prints this many quiet lines, and a dying job does not.
constexpr uint32_t kStartUpLines = 100;

const LazyRE2 kRefusingScript = {match::shape::PatternNamed("refusing script")};

// A script that refuses its command line names itself, as a traceback does. 0 for any other error.
uint64_t ScriptRefusing(const Hit& hit) {
  std::string script;
  const bool refuses = hit.signature().ends_process && RE2::PartialMatch(hit.text(), *kRefusingScript, &script);
  return refuses ? StableHash(script) : 0;
}

bool EndsARun(const Hit& hit) {
  return hit.fate == Fate::kFatal &&
         (hit.is_imposed_end() || (hit.is_uncaught() && !hit.is_launchers()) || ScriptRefusing(hit) != 0);
}

// Whether what ends a run may still come of an earlier death, whichever that was.
bool MayBeAnEffect(const Hit& end, const LogSummary& log) {
  const auto lost_a_peer = [&](const Hit& hit) {
    return hit.line == end.line && (hit.is_about_a_peer() || hit.first_cause() == "gpu.communication");
  };
  const auto is_its_reason = [&](const Hit& hit) {
    return hit.line >= end.first_line && hit.fate == Fate::kFatal && !hit.is_wrapper() && !hit.is_warning();
  };
  // A script's next step fails for want of what the dead one should have made.
  return Contains(end.text(), "No such file") || std::ranges::any_of(log.failures, lost_a_peer) ||
         std::ranges::none_of(log.failures, is_its_reason);
}

bool IsSameScriptAgain(const Hit& earlier, const Hit& later, const LogSummary& log) {
  const auto script = [](const Hit& hit) { return hit.handling ? hit.handling->script : ScriptRefusing(hit); };
  if (script(later) == 0 || script(later) != script(earlier) || later.place.process != earlier.place.process)
    return false;
  // Of the runs that die alike, the first is as good as the last.
  if (Skeleton(earlier.text()) == Skeleton(later.text())) return false;
  // Ranks that are left hang until someone stops them.
  const auto is_stop = [&](const Hit& hit) { return hit.line == later.line && hit.is_imposed_end(); };
  // The ranks of one launch all die before their launcher says so.
  const auto report = std::ranges::find_if(
      log.failures, [&](const Hit& hit) { return hit.is_launchers() && hit.last_line > earlier.last_line; });
  return std::ranges::none_of(log.failures, is_stop) &&
         (report == log.failures.end() || report->line < later.first_line);
}

bool FollowsAStartUp(const Hit& earlier, const Hit& later, const LogSummary& log) {
  if (later.first_line < earlier.last_line + kStartUpLines) return false;
  if (match::shape::Has(later.text(), match::shape::kMissingResult)) return false;
  const bool may_have_hung = !earlier.is_imposed_end() && earlier.any_work.steps < LaterWork::kEnough;
  if (may_have_hung && !later.is_uncaught() && later.is_imposed_end()) return false;
  const auto is_just_before = [&](const Hit& third) {
    return third.burst < later.burst && third.last_line + kStartUpLines > later.first_line && !third.is_warning();
  };
  const auto repeats_it = [&, skeleton = Skeleton(earlier.text())](const Hit& third) {
    return third.burst == later.burst && Skeleton(third.text()) == skeleton;
  };
  return std::ranges::none_of(log.failures, is_just_before) && std::ranges::none_of(log.failures, repeats_it);
}

// After its error a run still prints its wrappers and witnesses.
bool IsOfEarlierRun(const Hit& hit, const Hit& earlier, const Hit& later) {
  if (hit.text_hash == later.text_hash || hit.last_line >= later.first_line) return false;
  const bool is_aftermath =
      hit.burst == earlier.burst || hit.is_wrapper() || hit.signature().witness != kb::Witness::kNone;
  return hit.last_line <= earlier.last_line || (is_aftermath && hit.burst != later.burst);
}

void SetAside(const Hit& earlier, const Hit& later, LogSummary& log) {
  for (Hit& hit : log.failures) {
    if (!hit.stands() || !IsOfEarlierRun(hit, earlier, later)) continue;
    hit.gives_way = true;
    hit.reason = "a later run in the same file died of another error";
  }
  for (Process& process : log.processes) {
    if (process.witnessed_at < earlier.last_line) process.witnessed_at = 0;
  }
}

}  // namespace

void SetAsideEarlierRuns(LogSummary& log) {
  for (auto later = log.failures.rbegin(); later != log.failures.rend(); ++later) {
    if (!EndsARun(*later) || MayBeAnEffect(*later, log)) continue;
    const auto earlier = std::find_if(later, log.failures.rend(), [&](const Hit& hit) {
      return hit.last_line < later->first_line && EndsARun(hit) &&
             (IsSameScriptAgain(hit, *later, log) || FollowsAStartUp(hit, *later, log));
    });
    if (earlier != log.failures.rend()) return SetAside(*earlier, *later, log);
  }
}

}  // namespace culprit::reason
