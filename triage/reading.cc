#include "triage/reading.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/strings.h"
#include "engine/reason/same_failure.h"
#include "engine/reason/verdicts.h"
#include "triage/causes.h"
#include "triage/phrases.h"
#include "triage/statements.h"

namespace culprit::triage {
namespace {

constexpr const char* kPostLog = "post";
// Each reads the post's logs again.
constexpr size_t kMostReassessments = 100;

bool Explains(const v1::Finding& finding, kb::Role role) {
  if (role == kb::Role::kCause) return !finding.hypotheses().empty();
  return role != kb::Role::kFollowOn && reason::IsDecided(finding) && !ExplainsNothing(reason::BestCause(finding));
}

bool IsBareCrash(const v1::Finding& finding) {
  return reason::IsDecided(finding) && ExplainsNothing(reason::BestCause(finding)) &&
         finding.owner() != v1::OWNER_PROJECT;
}

bool ShowsError(const v1::Finding& finding, const kb::Signature& signature) {
  // Below this weight, a generic signature has seen no more than the word "error".
  constexpr int kRealErrorWeight = 25;
  const bool is_generic = kb::IsCatchAll(signature.role);
  const bool is_real = signature.role == kb::Role::kKind || (is_generic && signature.weight >= kRealErrorWeight);
  return is_real && reason::IsError(finding) && !IsBareCrash(finding);
}

std::string NotebookFrameAbove(const PostText& text, size_t number) {
  constexpr size_t kLongestQuotation = 20;
  for (size_t i = number - 1; i-- > number - std::min(number, kLongestQuotation);) {
    if (Holds(text.lines[i].text, "notebook frame")) return text.lines[i].text;
  }
  return "";
}

}  // namespace

Reading::Reading(const v1::Post& post, std::string_view title, PostText text, const Engine& engine)
    : post_(&post), engine_(&engine), title_(title), text_(std::move(text)), prose_(text_.Prose()) {
  // An attached log is the whole of what the text quotes in part, so it goes first.
  if (!post.attachments().empty()) Collect(Diagnose(true, {}), true);
  Collect(DiagnoseText(), false);
}

// The engine reads only the first of identical lines, which may be a copy in the description above the log.
v1::Report Reading::DiagnoseText() {
  v1::Report report = Diagnose(false, {});
  if (report.findings().empty()) return report;
  const v1::Finding& finding = report.findings(0);
  const size_t line = finding.evidence(0).line();
  if (reason::IsDecided(finding) || finding.count() < 2 || line > text_.lines.size()) return report;

  std::string copy = std::exchange(text_.lines[line - 1].text, "");
  v1::Report second = Diagnose(false, {});
  if (!second.findings().empty() && reason::IsBetterCopy(second.findings(0), finding)) return second;
  text_.lines[line - 1].text = std::move(copy);
  return report;
}

std::string Reading::OwnWords() const {
  std::vector<std::string_view> sentences = Sentences(prose_);
  std::erase_if(sentences, [](std::string_view sentence) {
    return !Holds(sentence, "own words") || Holds(sentence, "logger's level");
  });
  return Join(sentences, "\n");
}

bool Reading::IsLastWord(std::string_view line) const {
  return std::ranges::any_of(last_words_, [&](const std::string& word) { return Contains(line, word); });
}

void Reading::AddFact(const std::string& name, const std::string& value) {
  v1::Fact fact;
  fact.set_name(name);
  fact.set_value(value);
  AddMissingFacts(facts_, {fact});
}

v1::Finding Reading::Reassess(const PostedFailure& posted, std::vector<v1::Fact> facts) const {
  // The engine reads the log's own facts again, and then cites their lines.
  std::erase_if(facts, [&](const v1::Fact& fact) {
    return fact.line() > 0 && (fact.log() != kPostLog) == posted.attached &&
           std::ranges::any_of(facts_, [&](const v1::Fact& own) {
             return own.name() == fact.name() && own.value() == fact.value() && own.line() == fact.line();
           });
  });
  if (facts.empty()) return posted.finding;
  std::string question = posted.finding.fingerprint();
  for (v1::Fact& fact : facts) {
    fact.clear_line();
    fact.clear_log();
    question += fact.SerializeAsString();
  }
  if (const auto known = reassessed_.find(question); known != reassessed_.end()) return known->second;
  if (reassessed_.size() == kMostReassessments) {
    throw Error(fmt::format("the thread changes the facts of one post more than {} times", kMostReassessments),
                Error::Kind::kOverLimit);
  }

  const v1::Report report = Diagnose(posted.attached, std::move(facts));
  // New facts can bring a more specific signature to the same line.
  const auto same = std::ranges::find_if(report.findings(), [&](const v1::Finding& finding) {
    return finding.fingerprint() == posted.finding.fingerprint() ||
           finding.evidence(0).text() == posted.finding.evidence(0).text();
  });
  return reassessed_[question] = same == report.findings().end() ? posted.finding : *same;
}

v1::Report Reading::Diagnose(bool attached, std::vector<v1::Fact> facts) const {
  const std::unique_ptr<Diagnosis> diagnosis = engine_->Start({.facts = std::move(facts)});
  if (attached) {
    for (const v1::Attachment& attachment : post_->attachments()) {
      diagnosis->BeginLog({.name = attachment.name(), .optional = true});
      diagnosis->Write(attachment.content());
    }
  } else {
    diagnosis->BeginLog({.name = kPostLog, .optional = true});
    diagnosis->Write(text_.Log() + "\n" + title_);
  }
  return diagnosis->Finish();
}

void Reading::Collect(const v1::Report& report, bool attached) {
  std::vector<v1::Fact> shown;
  std::ranges::copy_if(report.facts(), std::back_inserter(shown), [](const v1::Fact& fact) { return fact.line() > 0; });
  AddMissingFacts(facts_, shown);

  const bool attachment_explains = std::ranges::any_of(failures_, &PostedFailure::is_explained);
  std::set<std::string> logs;
  for (const v1::Finding& finding : report.findings()) {
    const kb::Signature* signature = engine_->knowledge().FindSignature(finding.signature());
    if (finding.recovered() || finding.evidence().empty() || signature == nullptr) continue;
    const bool is_explained = Explains(finding, signature->role);
    if (!is_explained && !ShowsError(finding, *signature)) {
      NoteEnding(finding, *signature);
      continue;
    }
    const v1::Evidence& root = finding.evidence(0);
    const bool in_title = !attached && root.line() > text_.lines.size();
    const std::string log = attached || in_title ? root.log() : std::to_string(text_.lines[root.line() - 1].block);
    // Beside the best failure, only a definite one in a log of its own is another failure, and not an effect.
    const bool has_own_log = !attachment_explains && !in_title && !logs.contains(log);
    const bool is_specific_error = signature->role == kb::Role::kCause && reason::IsError(finding);
    const bool has_new_cause = std::ranges::none_of(
        failures_, [&](const PostedFailure& known) { return reason::HaveSameCause(known.finding, finding); });
    const bool is_project_bug = finding.owner() == v1::OWNER_PROJECT;
    const bool is_another = has_own_log && (is_specific_error || is_project_bug) && has_new_cause;
    logs.insert(log);
    if (!failures_.empty() && !is_another) continue;
    const std::string frame = attached || in_title ? "" : NotebookFrameAbove(text_, root.line());
    failures_.push_back({finding, attached, is_explained, frame});
  }
}

void Reading::NoteEnding(const v1::Finding& finding, const kb::Signature& signature) {
  const bool is_wrapper = signature.role == kb::Role::kFollowOn;
  if (!is_wrapper && !IsBareCrash(finding)) return;
  (is_wrapper ? ends_in_wrapper_ : shows_crash_) = true;
  // A wrapper's own line is its last evidence, since it may cite the output before it.
  last_words_.push_back(finding.evidence().rbegin()->text());
  for (const v1::Evidence& follow_on : finding.follow_ons()) last_words_.push_back(follow_on.text());
}

void AddMissingFacts(std::vector<v1::Fact>& facts, const std::vector<v1::Fact>& more) {
  std::set<std::string> known;
  for (const v1::Fact& fact : facts) known.insert(fact.name());
  std::ranges::copy_if(more, std::back_inserter(facts),
                       [&](const v1::Fact& fact) { return !known.contains(fact.name()); });
}

}  // namespace culprit::triage
