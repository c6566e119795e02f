#include "engine/reason/witnesses.h"

#include <algorithm>

#include "engine/knowledge/precedence.h"
#include "engine/match/line_shapes.h"

namespace culprit::reason {
namespace {

using kb::Witness;

const LazyRE2 kStoppingLauncher = {match::shape::PatternNamed("stopping launcher")};
const LazyRE2 kShellMessage = {match::shape::PatternNamed("shell's message")};

bool IsAboutCommunication(const Hit& hit) { return hit.is_specific() && hit.first_cause() == "gpu.communication"; }

// A reason, such as a port that is taken, is no effect of a lost peer.
bool MayBeLostPeer(const Hit& hit) { return IsAboutCommunication(hit) && hit.signature().weight < kb::weight::kReason; }

// Where ranks mix their tracebacks without prefixes, its frames cannot be told.
bool IsException(const Hit& hit) {
  const kb::Signature& signature = hit.signature();
  return hit.handling || (signature.free_text && !signature.ends_process && signature.weight == kb::weight::kException);
}

// Once a process has lost its peers, it fails in many further words.
bool FollowsAWitness(const Hit& hit, const LogSummary& log) {
  // A launcher's word on how a rank died is firsthand.
  if (hit.is_specific() && hit.signature().ends_process) return false;
  const auto precedes = [&](const Process& process) {
    return process.witnessed_at != 0 && process.witnessed_at <= hit.line;
  };
  if (hit.place.process != 0) return precedes(log.processes[hit.place.process]);
  const bool has_own_story = (hit.is_specific() || IsException(hit) || hit.is_verdict()) && !MayBeLostPeer(hit);
  return !has_own_story && std::ranges::any_of(log.processes, precedes);
}

bool LostADeadPeer(const Hit& hit, const LogSummary& log) {
  const auto is_communication_at = [&](uint32_t line) {
    return std::ranges::any_of(log.failures,
                               [&](const Hit& other) { return other.line == line && IsAboutCommunication(other); });
  };
  return MayBeLostPeer(hit) && std::ranges::any_of(log.failures, [&](const Hit& death) {
           const bool came_first = death.fate == Fate::kFatal && death.is_uncaught() && death.line < hit.line;
           return came_first && !MayBeOneProcess(death.place.process, hit.place.process) &&
                  !is_communication_at(death.line);
         });
}

// An error firm enough for witnesses to give way to it.
bool IsRoot(const Hit& hit) {
  // A program that scores its own samples prints "FAIL" too, between its steps.
  const bool is_runners = hit.is_verdict() && (hit.signature().weight > kb::weight::kSymptom || hit.in_failed_span ||
                                               hit.any_work.steps == 0);
  const bool is_firm = hit.ends_process() || hit.is_specific() || is_runners || IsException(hit);
  return hit.fate == Fate::kFatal && !hit.gives_way && is_firm && !hit.is_wrapper() && !hit.is_warning() &&
         hit.signature().witness == Witness::kNone;
}

// What a stop refines, such as a kill, is how it was carried out.
void MarkMeansOfStops(LogSummary& log) {
  for (const Hit& stop : log.failures) {
    if (!stop.stands() || stop.signature().witness != Witness::kStop) continue;
    for (Hit& hit : log.failures) {
      if (hit.line < stop.line || !hit.stands() || !Refines(stop.signature(), hit.signature())) continue;
      hit.fate = Fate::kWitness;
      hit.gives_way = true;
      hit.reason = "it only shows how the job was stopped";
    }
  }
}

bool IsCancellation(const Hit& hit) {
  return hit.signature().witness == Witness::kStop && hit.signature().weight > kb::weight::kSymptom;
}

// A script runs on for a moment after its job is cancelled, and its commands fail. A thread is stopped by raising a
// bare exception in it, and an interrupted process may crash as it exits.
void MarkErrorsAfterCancellation(LogSummary& log) {
  const auto stop =
      std::ranges::find_if(log.failures, [](const Hit& hit) { return hit.stands() && IsCancellation(hit); });
  for (auto hit = stop; hit != log.failures.end(); ++hit) {
    if (hit->fate != Fate::kFatal || hit->line == stop->line) continue;
    const bool is_shells = !hit->ends_process() && match::shape::Has(hit->text(), kShellMessage);
    const bool is_beside = hit->burst == stop->burst && MayBeOneProcess(hit->place.process, stop->place.process);
    const bool is_crash_at_exit = stop->is_uncaught() && !hit->is_specific() && !hit->is_uncaught();
    if (!is_shells && !(is_beside && (is_crash_at_exit || hit->text() == "Exception"))) continue;
    hit->gives_way = true;
    hit->reason = "the job had been cancelled by then";
  }
}

// A launcher stops the other ranks once one has failed, so a stop is the cause only if nothing came before it.
void MarkStops(LogSummary& log) {
  const auto is_stop = [](const Hit& hit) {
    return hit.stands() && !hit.gives_way && hit.signature().witness == Witness::kStop;
  };
  const auto first = std::ranges::find_if(log.failures, is_stop);
  // A launcher that is stopped says too that it stops its ranks.
  const auto is_witness = [](const Hit& hit) {
    return hit.fate == Fate::kWitness && !hit.gives_way && !match::shape::Has(hit.text(), kStoppingLauncher);
  };
  if (std::ranges::none_of(log.failures, IsRoot) && std::none_of(log.failures.begin(), first, is_witness)) return;
  for (Hit& hit : log.failures) {
    if (!is_stop(hit)) continue;
    hit.fate = Fate::kWitness;
    hit.gives_way = true;
    hit.reason = "it only reports that the job was stopped after another error";
  }
}

bool HasRoot(const LogSummary& log) {
  return std::ranges::any_of(
      log.failures, [](const Hit& hit) { return IsRoot(hit) || (hit.fate == Fate::kFatal && IsCancellation(hit)); });
}

bool IsSecondhand(const Hit& hit, const LogSummary& log) {
  return FollowsAWitness(hit, log) || LostADeadPeer(hit, log);
}

// A catch-all on the line of a lost peer's message would otherwise stand as an error of its own.
bool WordsALostPeer(const Hit& hit, const LogSummary& log) {
  return !hit.is_specific() && std::ranges::any_of(log.failures, [&](const Hit& other) {
    return other.line == hit.line && MayBeLostPeer(other) && IsSecondhand(other, log);
  });
}

void MarkWitnesses(LogSummary& log) {
  for (Hit& hit : log.failures) {
    const Witness witness = hit.signature().witness;
    if (!hit.stands() || witness == Witness::kStop) continue;
    if (witness == Witness::kNone && !IsSecondhand(hit, log) && !WordsALostPeer(hit, log)) continue;
    hit.fate = Fate::kWitness;
    hit.reason = "it only reports that another process died or stalled";
  }
}

// Of ranks that die of errors of their own, the first brings the others down.
void MarkLaterDeaths(LogSummary& log) {
  const auto first =
      std::ranges::find_if(log.failures, [](const Hit& hit) { return IsRoot(hit) && hit.is_uncaught(); });
  for (auto hit = first; hit != log.failures.end(); ++hit) {
    if (hit->fate != Fate::kFatal || MayBeOneProcess(hit->place.process, first->place.process)) continue;
    hit->gives_way = true;
    hit->reason = "another process died first";
  }
}

}  // namespace

void FindWitnesses(std::span<LogSummary> logs) {
  std::ranges::for_each(logs, MarkWitnesses);
  std::ranges::for_each(logs, MarkMeansOfStops);
  std::ranges::for_each(logs, MarkErrorsAfterCancellation);
  std::ranges::for_each(logs, MarkStops);
  std::ranges::for_each(logs, MarkLaterDeaths);
  // CI jobs have machines of their own, so one's error explains nothing in another.
  const bool run_has_root =
      std::ranges::any_of(logs, [](const LogSummary& log) { return !log.is_job && HasRoot(log); });
  for (LogSummary& log : logs) {
    if (!HasRoot(log) && (log.is_job || !run_has_root)) continue;
    for (Hit& hit : log.failures) hit.gives_way |= hit.fate == Fate::kWitness;
  }
}

}  // namespace culprit::reason
