#include "engine/reason/trouble.h"

#include <algorithm>

#include "engine/match/line_shapes.h"

namespace culprit::reason {
namespace {

bool AreOneTrouble(const Hit& hit, const Hit& other) {
  if (hit.burst != other.burst || !MayBeOneProcess(hit.place.process, other.place.process)) return false;
  const bool little_work_between = hit.any_work.enough_at == 0 || hit.any_work.enough_at > other.line;
  const bool is_its_wrapper = other.is_wrapper() && other.line > hit.line && little_work_between;
  return hit.any_work.first_line == other.any_work.first_line || is_its_wrapper;
}

// A logger's line above a traceback from the very top may be chance, unless work follows.
bool IsCaught(const Hit& hit) {
  const bool work_follows = hit.own_work.enough_at != 0 || hit.own_work.shows_rank_alive();
  return hit.is_caught() || (hit.handling && hit.handling->announced && work_follows);
}

bool IsRemark(std::string_view line) { return match::shape::Has(line, match::shape::kWarningLevel); }

}  // namespace

Trouble::Trouble(const Hit& hit, const LogSummary& log) {
  for (const Hit& part : log.failures) {
    if (!AreOneTrouble(hit, part)) continue;
    hits.push_back(&part);
    // A caught exception may quote a compiler's error or a wrapper.
    if (IsCaught(part)) continue;
    const bool is_launchers = part.is_launchers() && !part.handling;
    ended_process |= part.ends_process() || part.is_wrapper();
    has_verdict |= part.is_verdict();
    ended_command |= part.is_wrapper() && !is_launchers;
    has_launcher |= is_launchers;
    precedes_output |= part.handling && part.handling->precedes_output;
  }
}

bool Trouble::IsOnlyRemarked(match::Rules& rules) const {
  constexpr uint32_t kContinuationLines = 4;
  uint32_t remark_end = 0;
  return std::ranges::all_of(hits, [&](const Hit* hit) {
    const std::string_view line = hit->handling ? hit->preamble.At(-1).text : hit->text();
    // The last step that was logged stands above a traceback by chance.
    const bool is_step =
        hit->handling && rules.Matches(kb::Role::kProgress, line) && !rules.Matches(kb::Role::kAftermath, line);
    // A long line is kept without its start.
    const bool is_among_remarks = line.size() > match::Excerpt::kMaxHitBytes / 4 &&
                                  IsRemark(hit->excerpt.At(-1).text) && IsRemark(hit->excerpt.At(1).text);
    if ((!is_step && IsRemark(line)) || is_among_remarks) {
      remark_end = std::max(remark_end, hit->last_line + kContinuationLines);
    }
    return hit->is_warning() || (hit->line <= remark_end && !hit->signature().ends_process);
  });
}

bool Trouble::IsLogged() const { return std::ranges::any_of(hits, &Hit::IsLogged); }

bool Trouble::FollowsRecovery(match::Rules& rules) const {
  return std::ranges::any_of(hits, [&](const Hit* hit) {
    return rules.Matches(kb::Role::kRecovery, (hit->handling ? hit->preamble : hit->excerpt).At(-1).text);
  });
}

}  // namespace culprit::reason
