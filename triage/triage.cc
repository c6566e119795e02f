#include "triage/triage.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "base/privacy/secrets.h"
#include "base/privacy/user_names.h"
#include "engine/reason/report_text.h"
#include "engine/reason/verdicts.h"
#include "triage/capture.h"
#include "triage/causes.h"
#include "triage/comment.h"
#include "triage/conversation.h"
#include "triage/log_request.h"
#include "triage/reference.h"
#include "triage/restraint.h"
#include "triage/thread_size.h"
#include "triage/topics.h"

namespace culprit::triage {
namespace {

void CheckLimits(const v1::Thread& thread) {
  if (thread.posts().empty()) throw Error("the thread has no posts");
  ThreadSize size{.bytes = thread.title().size()};
  for (const v1::Post& post : thread.posts()) {
    ++size.posts;
    size.bytes += post.body().size();
    size.lines += std::max(std::ranges::count(post.body(), '\n'), std::ranges::count(post.body(), '\r'));
  }
  CheckSize(size);
}

void Mask(std::string& text) {
  MaskSecrets(text);
  MaskUserNames(text);
}

std::optional<std::string> ChosenLabel(const v1::TriagePolicy& policy, std::string_view name) {
  const auto label = policy.labels().find(std::string(name));
  return label == policy.labels().end() ? std::nullopt : std::optional(label->second);
}

std::string LabelFor(const v1::Answer& answer, const v1::TriagePolicy& policy) {
  if (!answer.capture_command().empty()) return ChosenLabel(policy, kNeedsLog).value_or(kNeedsLog);
  const v1::Finding& finding = answer.finding();
  const bool is_project_bug = finding.owner() == v1::OWNER_PROJECT;
  const std::string cause(reason::IsDecided(finding) ? reason::BestCause(finding) : "");
  // The most particular name counts.
  for (const std::string_view name :
       {std::string_view(cause), std::string_view(is_project_bug ? kProjectBug : ""), reason::FamilyOf(cause)}) {
    if (std::optional<std::string> label = ChosenLabel(policy, name)) return *std::move(label);
  }
  return is_project_bug ? kProjectBug : cause;
}

void MaskAnswer(v1::Answer& answer) {
  Mask(*answer.mutable_capture_command());
  if (!answer.has_finding()) return;
  // Addresses such as /home/ in a source are no one's folder.
  const auto sources = answer.finding().sources();
  reason::EditText(*answer.mutable_finding(), MaskUserNames);
  *answer.mutable_finding()->mutable_sources() = sources;
}

v1::Answer Complete(Case item, const Conversation& conversation, const v1::TriagePolicy& policy, const Engine& engine) {
  v1::Answer& answer = item.answer;
  MaskAnswer(answer);
  if (IsClosedAsResolved(conversation.thread())) answer.set_resolved(true);
  answer.set_incidental(!item.why_incidental.empty());
  answer.set_label(LabelFor(answer, policy));
  item.signature = engine.knowledge().FindSignature(answer.finding().signature());
  if (item.signature != nullptr && !answer.incidental()) {
    AddReference(item, conversation.thread().title());
  }
  answer.set_withheld(ReasonToWithhold(item, conversation, policy));
  answer.set_apply_label(DeservesLabel(answer, conversation, policy));
  answer.set_comment(WriteComment(answer));
  return answer;
}

// A request for the log, or the reason for silence that a maintainer who asked is owed.
std::vector<Case> CasesWithoutFailure(const Conversation& conversation, v1::Triage& triage) {
  const std::string why_not = triage.notes().empty() ? WhyNoLogIsNeeded(conversation) : triage.notes(0);
  if (!why_not.empty() && triage.notes().empty()) triage.add_notes(why_not);
  if (!why_not.empty() && !conversation.is_summoned()) return {};

  Case item{.is_asked_for = conversation.is_summoned()};
  item.answer.set_key(kLogRequestKey);
  item.answer.set_author(conversation.thread().posts(0).author());
  item.answer.set_excuse(why_not);
  if (why_not.empty()) item.answer.set_capture_command(CaptureCommand(conversation.ReporterPosts()));
  return {item};
}

std::vector<Case> CasesToAnswer(const Conversation& conversation, const v1::TriagePolicy& policy, const Engine& engine,
                                v1::Triage& triage) {
  if (!conversation.is_summoned() && IsFeatureRequest(conversation.thread(), conversation.opening_prose())) {
    triage.add_notes("the thread is a feature request");
    return {};
  }
  const std::vector<std::string> muted =
      engine.knowledge().WithSuccessors({policy.muted_signatures().begin(), policy.muted_signatures().end()});
  std::vector<Case> cases;
  for (Case& item : conversation.Cases()) {
    const std::string signature = item.answer.finding().signature();
    if (std::ranges::find(muted, signature) == muted.end()) {
      cases.push_back(std::move(item));
    } else {
      triage.add_notes(fmt::format("signature {} is muted", signature));
    }
  }
  return cases.empty() ? CasesWithoutFailure(conversation, triage) : cases;
}

}  // namespace

v1::Triage TriageThread(const v1::Thread& thread, const v1::TriagePolicy& policy, const Engine& engine) {
  CheckLimits(thread);
  v1::Triage triage;
  triage.set_number(thread.number());
  triage.set_title(thread.title());
  triage.set_closed(IsClosedAsResolved(thread));
  Mask(*triage.mutable_title());

  const Conversation conversation(thread, engine);
  int comments = 0;
  for (Case& item : CasesToAnswer(conversation, policy, engine, triage)) {
    v1::Answer& answer = *triage.add_answers() = Complete(std::move(item), conversation, policy, engine);
    if (answer.withheld().empty() && ++comments > kMostComments) {
      answer.set_withheld(fmt::format("a thread gets at most {} comments", kMostComments));
    }
  }
  return triage;
}

bool HasSomethingToSay(const v1::Answer& answer) {
  return !answer.has_finding() || answer.finding().owner() == v1::OWNER_PROJECT || !IsUnexplained(answer.finding());
}

void ProposeDuplicates(v1::Answer& answer, uint64_t number, const SameFailure& issues) {
  constexpr int kMostDuplicates = 3;
  // A closed issue may hold the fix, so those go first.
  for (const bool closed : {true, false}) {
    for (const auto& [other, is_closed] : issues) {
      if (other >= number || is_closed != closed || answer.duplicates_size() == kMostDuplicates) continue;
      answer.add_duplicates(other);
      if (closed) answer.add_closed_duplicates(other);
    }
  }
  answer.set_comment(WriteComment(answer));
}

}  // namespace culprit::triage
