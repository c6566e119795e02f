#include "engine/reason/asides.h"

#include <algorithm>

#include "engine/knowledge/precedence.h"
#include "engine/match/line_shapes.h"

namespace culprit::reason {
namespace {

namespace shape = match::shape;

// An error this many lines after a failed download is not part of it.
constexpr uint32_t kApartLines = 10;

bool IsAtPrompt(const Hit& hit) { return hit.handling && hit.handling->at_prompt; }

bool IsTypo(const Hit& hit) { return IsAtPrompt(hit) && shape::Has(hit.text(), shape::kTypo); }

// An exception's name and message with no traceback is what a handler printed.
bool WasHandled(const Hit& hit) {
  return hit.IsLogged() || (!hit.handling && !hit.ends_process() && shape::Has(hit.text(), shape::kExceptionName));
}

bool MayLeadTo(const Hit& hit, const Hit& other) {
  return kb::Folds(hit.signature(), other.signature()) || (other.is_specific() && ShareAFamily(hit, other));
}

// An exception that is neither a handler's own nor the lack of what the failed step should have made.
bool IsFaultOfItsOwn(const Hit& hit) {
  return hit.is_uncaught() && shape::Has(hit.text(), shape::kLogicError) &&
         !shape::Has(hit.text(), shape::kMissingResult);
}

// A library may announce a fault at length, and say only at the end that it is a warning.
bool IsRepeatedAsWarning(const Hit& hit, const LogSummary& log) {
  const auto is_warning_of_it = [&](const Hit& other) {
    return other.compiled == hit.compiled && other.line >= hit.line && other.IsRemark();
  };
  // A signature that is a warning knows what it leads to.
  return hit.is_specific() && !hit.signature().warning && !hit.ends_process() &&
         std::ranges::any_of(log.failures, is_warning_of_it);
}

// The run ends on an exception, though output between its heading and its frames may hide the traceback.
bool IsLastException(const Hit& hit, const LogSummary& log) {
  const bool is_last = hit.followed_on || hit.last_line == log.ending.last_line.At(0).number;
  return hit.fate == Fate::kFatal && is_last && !hit.is_wrapper() && shape::Has(hit.text(), shape::kExceptionName);
}

// Why `hit` gives way to `other`, or nothing.
std::string_view WhyItGivesWay(const Hit& hit, const Hit& other, const LogSummary& log) {
  if (other.line > hit.last_line + kApartLines && IsLastException(other, log) &&
      (!hit.followed_on || hit.burst == other.burst) && !MayLeadTo(hit, other) && IsRepeatedAsWarning(hit, log)) {
    return "it was only a warning, and the run ends on a later exception";
  }
  if (other.fate != Fate::kFatal || other.is_wrapper() || other.is_warning()) return {};
  if (IsTypo(hit) && !IsTypo(other) && other.line != hit.line) return "it is a slip at Python's prompt";
  const bool is_next_statement = other.first_line > hit.last_line && IsAtPrompt(other) && !IsTypo(other);
  if (IsAtPrompt(hit) && is_next_statement) return "Python's prompt went on to a later error";
  const bool is_in_report = other.line < hit.line && other.burst == hit.burst && !hit.is_verdict();
  if (is_in_report && other.is_failed_test() && shape::Has(other.text(), shape::kFailedAssert) && WasHandled(hit)) {
    return "the test logged it, and went on to fail an assertion";
  }
  const bool was_logged_earlier = hit.is_caught() && hit.handling->announced && hit.last_line < other.first_line;
  if (was_logged_earlier && MayBeOneProcess(hit.place.process, other.place.process) && !MayLeadTo(hit, other) &&
      IsFaultOfItsOwn(other)) {
    return "a handler logged it, and the program died of a fault of its own";
  }
  const bool went_on_to_it = other.ends_process() || (hit.is_caught() && other.handling);
  if (went_on_to_it && other.first_line > hit.last_line + kApartLines && hit.first_cause() == "dependency.download" &&
      !hit.ends_process() && !hit.followed_on) {
    return "the run went on after the download, and met a later error";
  }
  if (other.line > hit.line && other.is_specific() && other.followed_on && !MayLeadTo(hit, other) && hit.IsRemark() &&
      !other.IsRemark()) {
    return "it was only a warning, and a tool gave up on a later error";
  }
  return {};
}

// With the catch-alls that match the same message.
void SetAside(uint32_t first_line, std::string_view reason, LogSummary& log) {
  for (Hit& hit : log.failures) {
    if (hit.first_line != first_line || hit.fate != Fate::kFatal) continue;
    hit.gives_way = true;
    hit.reason = reason;
  }
}

}  // namespace

void FindAsides(LogSummary& log) {
  for (Hit& hit : log.failures) {
    for (const Hit& other : log.failures) {
      if (hit.fate != Fate::kFatal || hit.gives_way) break;
      const std::string_view reason = WhyItGivesWay(hit, other, log);
      if (!reason.empty()) SetAside(hit.first_line, reason, log);
    }
  }
}

}  // namespace culprit::reason
