#include "engine/reason/survival.h"

#include <algorithm>
#include <functional>

#include "engine/knowledge/precedence.h"
#include "engine/match/line_shapes.h"
#include "engine/reason/failed_builds.h"
#include "engine/reason/trouble.h"
#include "engine/reason/verdicts.h"

namespace culprit::reason {
namespace {

namespace shape = match::shape;
using Sequel = match::Handling::Sequel;
constexpr int kEnough = LaterWork::kEnough;

// An exception that comes this many quiet lines after an error is not its consequence.
constexpr uint32_t kOutlivedLines = 10;
// A handler that gives up prints fewer lines than this.
constexpr uint32_t kHandlerLines = 40;
constexpr uint32_t kVagueLines = 200;

bool AreRelated(const Hit& a, const Hit& b) { return a.is_specific() && b.is_specific() && ShareAFamily(a, b); }

bool IsVague(const Hit& hit) { return !hit.is_specific() && hit.signature().weight <= kb::weight::kErrorWord; }

bool WasTaken(const Hit& hit) { return hit.handling && hit.handling->sequel != Sequel::kNone; }

bool HasFinished(const Ending& ending) {
  std::string count;
  std::string total;
  return ending.closed_at != 0 ||
         (RE2::PartialMatch(ending.last_progress.At(0).text, *shape::kCountAndTotal, &count, &total) && count == total);
}

class Judge {
 public:
  Judge(LogSummary& log, bool run_failed, match::Rules& rules) : log_(log), rules_(rules), run_failed_(run_failed) {}

  // From the last hit to the first, since an error that came later and stands speaks for those before it.
  void JudgeAll() {
    // NOLINTNEXTLINE(modernize-loop-convert): clang-tidy 14 cannot parse the reversed view that it asks for.
    for (auto hit = log_.failures.rbegin(); hit != log_.failures.rend(); ++hit) {
      if (hit->is_specific() && hit->signature().warning) continue;
      const Trouble trouble(*hit, log_);
      if (const std::string_view reason = WhyItEndedNothing(*hit, trouble); !reason.empty()) {
        hit->Survive(Fate::kSurvived, reason);
      } else if (const std::string_view why = WhyRunWentOn(*hit, trouble); !why.empty()) {
        hit->Survive(Fate::kEndedProcess, why);
      } else if (!hit->is_wrapper() && !hit->is_warning() && !hit->is_about_a_peer()) {
        standing_.push_back(&*hit);
      }
    }
  }

 private:
  template <typename Test>
  bool IsFollowedBy(const Hit& hit, Test test) const {
    return std::ranges::any_of(standing_,
                               [&](const Hit* later) { return later->line > hit.last_line && test(*later); });
  }

  bool IsClosedAfter(const Hit& hit) const { return log_.ending.closed_at > hit.last_line && !run_failed_; }

  bool ExplainsALaterError(const Hit& hit) const {
    // A package may only warn that its library did not load, and then lack the names from it.
    const bool warns_of_load = hit.is_specific() && FamilyOf(hit.first_cause()) == "load" && hit.IsRemark();
    return IsFollowedBy(hit, [&](const Hit& later) {
      const bool is_near = later.first_line <= hit.last_line + kOutlivedLines;
      if (warns_of_load && is_near && shape::Has(later.text(), shape::kImportError)) return true;
      return later.is_specific() &&
             (kb::Folds(hit.signature(), later.signature()) || (hit.own_work.enough_at == 0 && AreRelated(hit, later)));
    });
  }

  // Each Why gives the reason, or nothing if the log shows none.
  std::string_view WhyItEndedNothing(const Hit& hit, const Trouble& trouble) const {
    if (ExplainsALaterError(hit)) return {};
    if (IsTakenByHandler(hit)) return "a handler took it";
    if (trouble.has_verdict) {
      const bool went_on = IsClosedAfter(hit) || (hit.any_work.steps == kEnough && !run_failed_);
      return went_on && trouble.IsOnlyRemarked(rules_) ? "a warning quoted it" : "";
    }
    if (IsFollowedBy(hit, std::mem_fn(&Hit::is_uncaught)) && hit.IsRemark()) {
      return "it was only a warning, and the run died of a later exception";
    }
    if (IsOutlived(hit, trouble)) return "its process went on, and died of a later exception";
    // A job that traps the scheduler's signal works on for a while, and is ended all the same.
    return trouble.ended_process || hit.is_imposed_end() ? "" : WhyProcessWentOn(hit, trouble);
  }

  bool IsTakenByHandler(const Hit& hit) const {
    const auto is_next_in_chain = [&](const Hit& later) {
      return later.burst == hit.burst && later.place.process == hit.place.process;
    };
    switch (hit.handling.value_or(match::Handling()).sequel) {
      case Sequel::kNone:
        return false;
      case Sequel::kReworded:
        return !hit.is_specific() && IsFollowedBy(hit, is_next_in_chain);
      case Sequel::kHandled:
        return IsFollowedBy(hit, is_next_in_chain);
      case Sequel::kIgnored:
        break;
    }
    // Pasted alone, it is what its reader asks about.
    const auto is_elsewhere = [](const Hit& other) { return !WasTaken(other) && !other.is_warning(); };
    return log_.ending.closed_at != 0 || !log_.ending.last_progress.empty() ||
           std::ranges::any_of(log_.failures, is_elsewhere);
  }

  bool IsOutlived(const Hit& hit, const Trouble& trouble) const {
    // A program that has said what it does instead is past the error at once.
    const bool falls_back = !hit.handling && shape::Has(hit.excerpt.At(1).text, shape::kFallBack);
    const uint32_t reach = falls_back ? 0 : kOutlivedLines;
    return IsFollowedBy(hit, [&](const Hit& later) {
      const auto leads_to_it = [&](const Hit* part) {
        const bool is_final = part->ends_process() || part->is_wrapper();
        return part->line < later.first_line && (is_final || part->last_line + reach >= later.first_line);
      };
      return later.is_uncaught() && MayBeOneProcess(hit.place.process, later.place.process) &&
             hit.line < later.first_line && std::ranges::none_of(trouble.hits, leads_to_it);
    });
  }

  std::string_view WhyProcessWentOn(const Hit& hit, const Trouble& trouble) const {
    const LaterWork& work = hit.own_work;
    const auto comes_after_work = [&](const Hit& later) {
      return later.first_line > work.enough_at && !IsVague(later);
    };
    if (work.enough_at != 0 && IsFollowedBy(hit, comes_after_work)) return "its process went on, and met a later error";

    const bool closed = IsClosedAfter(hit);
    if ((work.lines > 0 || closed) &&
        (work.after_recovery || trouble.IsOnlyRemarked(rules_) || trouble.FollowsRecovery(rules_))) {
      return "it was only remarked on, and work went on";
    }
    // An error on standard error can come before all that the dying process had buffered for standard output.
    const bool came_later = work.logged == kEnough || work.exceeds_buffer || closed;
    const int closing = closed ? 1 : 0;
    if (came_later && work.steps + closing >= kEnough) return "its process went on working";
    // A long message can look like work. Where nothing else explains a failed run, that is not enough.
    const bool is_only_reason =
        run_failed_ && work.steps == 0 && !IsFollowedBy(hit, [](const Hit& /*later*/) { return true; });
    if (came_later && work.lines + closing >= kEnough && !is_only_reason && trouble.IsLogged()) {
      return "it was logged, and its process went on";
    }
    if (work.shows_rank_alive() && trouble.IsLogged() && !run_failed_) return "it was logged, and its rank went on";
    if (IsThreadAtExit(hit, trouble)) return "a library's thread failed as the finished program exited";
    if (IsOptionalImport(hit, trouble)) return "a handler logged the failed import as a warning, and went on";
    if (hit.is_caught() && work.steps > 0 && log_.lines - hit.last_line > kHandlerLines && !run_failed_) {
      return "it was caught, and its process went on";
    }
    const bool is_far_from_the_end = log_.lines - hit.last_line > kVagueLines;
    return IsVague(hit) && is_far_from_the_end && !hit.in_failed_span && !run_failed_
               ? "it is vague, and far from the end"
               : "";
  }

  // Threads that die together mix their tracebacks, so one may have to speak for the others.
  bool IsThreadAtExit(const Hit& hit, const Trouble& trouble) const {
    const uint32_t closed_at = log_.ending.closed_at;
    if (closed_at == 0 || run_failed_) return false;
    return std::ranges::any_of(trouble.hits, [&](const Hit* part) {
      const bool is_librarys = part->handling && part->handling->ended_thread && part->own_frame.empty();
      const bool follows_closing = closed_at < part->line && part->first_line <= closed_at + kOutlivedLines;
      return is_librarys && follows_closing && part->text_hash == hit.text_hash && !hit.is_uncaught();
    });
  }

  bool IsOptionalImport(const Hit& hit, const Trouble& trouble) const {
    const bool output_follows =
        log_.ending.last_line.At(0).number > log_.failures.back().last_line && standing_.empty();
    return hit.is_caught() && output_follows && !run_failed_ && shape::Has(hit.text(), shape::kImportError) &&
           trouble.IsOnlyRemarked(rules_);
  }

  // A launcher that gives up prints more than the line on which it stopped the ranks.
  bool IsRestarted(const Hit& hit) const {
    const auto next = std::ranges::lower_bound(log_.failures, hit.any_work.first_line, {}, &Hit::line);
    return next != log_.failures.begin() && shape::Has(std::prev(next)->text(), shape::kRestartingLauncher);
  }

  // A script that goes on to its next program has failed all the same, so a few steps are not enough.
  std::string_view WhyRunWentOn(const Hit& hit, const Trouble& trouble) const {
    if (ExplainsALaterError(hit)) return {};
    if (IsProbe(hit, trouble, log_)) return "the build went on after it, so it came from a probe";
    if (IsReplaced(hit, trouble, log_)) return "the program fell back on another way, and work went on";
    if (trouble.has_verdict) return {};
    if (hit.handling && shape::Has(hit.preamble.At(-1).text, shape::kUnawaitedTask) && HasFinished(log_.ending) &&
        !run_failed_) {
      return "nothing waited for its task, and the work was finished";
    }
    if (hit.is_imposed_end() && !trouble.ended_process)
      return IsClosedAfter(hit) ? "the run finished all the same" : "";
    if (!trouble.ended_process) return {};
    const LaterWork& work = hit.any_work;
    const auto is_later_death = [&](const Hit& later) {
      return later.first_line > work.enough_at && later.ends_process();
    };
    if (work.steps == kEnough && IsFollowedBy(hit, is_later_death)) return "the run went on, and died of a later error";
    if (run_failed_) return {};
    const int closing = IsClosedAfter(hit) ? 1 : 0;
    if (work.after_recovery && work.lines + closing >= kEnough && !trouble.precedes_output) {
      return "the run started it again";
    }
    // Steps that go on counting are the other ranks'.
    if (work.steps < kEnough || trouble.ended_command || (work.goes_on_counting && trouble.has_launcher)) return {};
    if (IsRestarted(hit)) return "the launcher started it again";
    if (trouble.has_launcher && closing > 0) return "the launcher started it again, and it finished";
    return work.exceeds_buffer ? "the run went on without it" : "";
  }

  LogSummary& log_;
  match::Rules& rules_;
  const bool run_failed_;
  // The errors below the hit in hand that the run did not get over.
  std::vector<const Hit*> standing_;
};

}  // namespace

void FindSurvivors(LogSummary& log, bool run_failed, match::Rules& rules) { Judge(log, run_failed, rules).JudgeAll(); }

}  // namespace culprit::reason
