#include "engine/reason/fates.h"

#include <algorithm>
#include <map>
#include <string>

#include "base/strings.h"
#include "engine/match/kinds.h"
#include "engine/match/line_shapes.h"
#include "engine/reason/asides.h"
#include "engine/reason/reruns.h"
#include "engine/reason/survival.h"
#include "engine/reason/witnesses.h"

namespace culprit::reason {
namespace {

// A tool that gives up says why within this many lines.
constexpr uint32_t kLastWordsLines = 40;
// And it says that it cleans up and exits in this many.
constexpr uint32_t kWindingUpLines = 3;
// From here on a status stands for a signal or for the shell's own trouble, and not for what the program logged.
constexpr int64_t kFirstImposedStatus = 124;

const LazyRE2 kAnnouncedFailure = {match::shape::PatternNamed("announced failure")};
const LazyRE2 kDoesWithout = {match::shape::PatternNamed("does without")};

// An exit status is a wrapper on the line after the last.
void NoteFailedExit(LogSummary& log) {
  if (log.failures.empty() || log.lines - log.failures.back().last_line > kLastWordsLines) return;
  const uint32_t last_burst = log.failures.back().burst;
  for (Hit& hit : log.failures) hit.followed_on |= hit.burst == last_burst;
}

bool IsMoreThanAPaste(const LogSummary& log) {
  return log.lines > kPasteLines || !log.ending.last_progress.empty() || log.ending.closed_at != 0;
}

// It says what is wrong, in words that a kind knows, and not that the program goes on.
bool NamesAFault(const Hit& hit, match::Rules& rules) {
  const bool goes_on =
      hit.IsRemark() || rules.Matches(kb::Role::kRecovery, hit.text()) || match::shape::Has(hit.text(), kDoesWithout);
  const bool is_prose = rules.SignatureNamed("unmarked-failure").Excepts(hit.text());
  return hit.signature().free_text && !is_prose && match::shape::Has(hit.text(), kAnnouncedFailure) && !goes_on &&
         !match::KindsOf(kb::Role::kKind, hit.text(), rules).empty();
}

// A program that logs an error and does no more has died of it, and so has a script whose last command complains.
void NoteLastWord(LogSummary& log, match::Rules& rules) {
  const uint32_t last_line = log.ending.last_line.At(0).number;
  for (Hit& hit : log.failures) {
    if (!hit.is_warning()) continue;
    const bool is_last = hit.last_line == last_line;
    const bool ends_work = hit.last_line + kWindingUpLines >= last_line && !log.ending.last_progress.empty() &&
                           log.ending.last_progress.At(0).number < hit.line && hit.any_work.lines == 0;
    const bool is_fatal =
        (is_last || ends_work) && log.ending.closed_at == 0 && match::shape::Has(hit.text(), match::shape::kFatalLevel);
    const bool is_last_word = is_last || (hit.last_line == log.ending.last_word && log.ending.closed_at < hit.line);
    hit.followed_on |=
        is_fatal || (is_last_word && IsMoreThanAPaste(log) && match::shape::Has(hit.text(), match::shape::kComplaint));
    // Someone pasted it because it ended their run.
    hit.followed_on |= is_last && !IsMoreThanAPaste(log) && NamesAFault(hit, rules);
  }
}

// When a run fails just after a retry or an ignored error, and nothing else says why, that was not got over.
void DoubtLastPardon(LogSummary& log) {
  const auto says_why = [](const Hit& hit) { return hit.stands() && !hit.is_wrapper() && !hit.is_warning(); };
  if (log.last_pardoned.empty() || std::ranges::any_of(log.failures, says_why)) return;
  if (log.lines - log.last_pardoned.back().last_line > kLastWordsLines) return;
  std::erase_if(log.recovered, [&](const Hit& hit) { return hit.line >= log.last_pardoned.front().line; });
  std::ranges::move(log.last_pardoned, std::back_inserter(log.failures));
  std::ranges::stable_sort(log.failures, {}, &Hit::line);
}

void NoteSuccessfulExit(LogSummary& log) {
  for (Hit& hit : log.failures) {
    // A known failure as the last word may have cost the result, whatever the status says.
    const bool matters = hit.ends_process() || hit.is_verdict() || hit.is_specific();
    if (hit.stands()) hit.Survive(matters ? Fate::kEndedProcess : Fate::kSurvived, "the command exited with 0");
  }
}

// A job's standard output and standard error are often two files, and then only one shows how it ended.
void ForgiveRemarksBesideAnEnding(std::span<LogSummary> logs) {
  const auto has_ending = [](const LogSummary& log) {
    const auto is_death = [](const Hit& hit) { return hit.stands() && hit.is_uncaught(); };
    return !log.is_job && (log.ending.closed_at != 0 || std::ranges::any_of(log.failures, is_death));
  };
  if (std::ranges::none_of(logs, has_ending)) return;
  for (LogSummary& log : logs) {
    if (log.is_job || has_ending(log)) continue;
    for (Hit& hit : log.failures) {
      if (!hit.stands() || hit.signature().warning || hit.followed_on || !hit.IsRemark()) continue;
      hit.Survive(Fate::kSurvived, "it was only a warning, and another file shows how the run ended");
    }
  }
}

// torchrun keeps each start of the ranks in a folder of its own, and the last one tells how the run ended.
void ForgiveEarlierAttempts(std::span<LogSummary> logs) {
  std::map<std::string, int> last_attempts;
  std::string run;
  int attempt = 0;
  const auto is_attempt = [&](const LogSummary& log) {
    return Contains(log.name, "attempt_") && RE2::PartialMatch(log.name, *match::shape::kAttemptInPath, &run, &attempt);
  };
  for (const LogSummary& log : logs) {
    const bool shows_life = !log.ending.last_progress.empty() || log.ending.closed_at != 0 ||
                            std::ranges::any_of(log.failures, &Hit::ends_process);
    if (shows_life && is_attempt(log)) last_attempts[run] = std::max(last_attempts[run], attempt);
  }
  for (LogSummary& log : logs) {
    if (!is_attempt(log) || attempt >= last_attempts[run]) continue;
    log.is_superseded = true;
    for (Hit& hit : log.failures) {
      if (hit.stands()) hit.Survive(Fate::kEndedProcess, "the launcher started it again");
    }
  }
}

// Nothing that looks like an error comes after its closing message.
bool EndsWell(const LogSummary& log) {
  const auto comes_after = [&](const Hit& hit) { return hit.stands() && hit.last_line > log.ending.closed_at; };
  return log.ending.closed_at != 0 && std::ranges::none_of(log.failures, comes_after);
}

bool EndsInFailure(const LogSummary& log) {
  constexpr uint32_t kLastLines = 5;
  return std::ranges::any_of(log.failures, [&](const Hit& hit) {
    const bool is_last_word = IsMoreThanAPaste(log) && log.lines - hit.last_line < kLastLines;
    const bool is_ending = hit.ends_process() || hit.is_wrapper() || hit.in_failed_span || hit.handling ||
                           hit.signature().witness != kb::Witness::kNone;
    return hit.stands() && !hit.is_warning() && (is_ending || is_last_word);
  });
}

}  // namespace

void DecideFates(std::span<LogSummary> logs, ExitStatus status, match::Rules& rules) {
  for (LogSummary& log : logs) {
    log.exited_badly = status.value_or(0) != 0;
    if (status > 0 && status < kFirstImposedStatus) NoteFailedExit(log);
    if (!status) NoteLastWord(log, rules);
    FindSurvivors(log, log.FailsAfter(0), rules);
    if (log.FailsAfter(0)) DoubtLastPardon(log);
    if (status == 0) NoteSuccessfulExit(log);
  }
  ForgiveRemarksBesideAnEnding(logs);
  ForgiveEarlierAttempts(logs);
  std::ranges::for_each(logs, SetAsideEarlierRuns);
  FindWitnesses(logs);
  std::ranges::for_each(logs, FindAsides);
}

v1::Outcome DecideOutcome(std::span<const LogSummary> logs, ExitStatus status, bool has_error) {
  if (status) return status == 0 ? v1::OUTCOME_SUCCEEDED : v1::OUTCOME_FAILED;
  if (has_error) return std::ranges::any_of(logs, EndsInFailure) ? v1::OUTCOME_FAILED : v1::OUTCOME_UNKNOWN;
  return std::ranges::any_of(logs, EndsWell) ? v1::OUTCOME_SUCCEEDED : v1::OUTCOME_UNKNOWN;
}

}  // namespace culprit::reason
