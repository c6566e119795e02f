#include "triage/conversation.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/privacy/user_names.h"
#include "base/strings.h"
#include "engine/reason/verdicts.h"
#include "triage/causes.h"
#include "triage/comment.h"
#include "triage/phrases.h"
#include "triage/statements.h"
#include "triage/subject.h"
#include "triage/topics.h"

namespace culprit::triage {
namespace {

// The one fact that is a choice rather than a property of the machine, so that another person's value can apply.
constexpr std::string_view kSuggestibleFact = "build.architectures";

std::string Advice(const v1::Finding& finding) {
  std::string advice = finding.hypotheses(0).cause() + finding.hypotheses(0).remedy();
  MaskUserNames(advice);
  return advice;
}

// Another person's report of the same message needs an answer only where their machine calls for another fix.
bool IsCoveredBy(const v1::Answer& later, const v1::Answer& earlier) {
  return later.finding().fingerprint() == earlier.finding().fingerprint() &&
         (later.finding().hypotheses().empty() || earlier.finding().hypotheses().empty() ||
          Advice(later.finding()) == Advice(earlier.finding()));
}

}  // namespace

Conversation::Conversation(const v1::Thread& thread, const Engine& engine) : thread_(thread) {
  for (const v1::Post& post : thread.posts()) {
    const bool is_opening = &post == &thread.posts(0);
    const bool is_ours = !is_opening && !KeyOfComment(post.body()).empty();
    // A program can open an issue, as for a failed nightly build.
    const bool is_read = !is_ours && (is_opening || post.role() != v1::AUTHOR_ROLE_BOT);
    if (is_read)
      Follow(readings_.emplace_back(post, is_opening ? thread.title() : "", reader_.Read(post.body()), engine));
    if (is_read || is_ours) spoken_.push_back(&post);
    reader_.Remember(post.body());
    const bool is_maintainer = post.role() == v1::AUTHOR_ROLE_MAINTAINER;
    if (is_read && is_maintainer && Holds(post.body(), "summons")) posts_at_summons_ = readings_.size();
  }
  other_purpose_ = OtherPurpose(thread, opening_prose());
}

void Conversation::Follow(Reading& reading) {
  const std::string& author = reading.post().author();
  const bool is_reporter = author == thread_.posts(0).author();
  if (!is_reporter && reading.post().role() == v1::AUTHOR_ROLE_MAINTAINER) return;

  const bool is_newcomer = !is_reporter && std::ranges::count(spoken_, author, &v1::Post::author) == 0;
  const bool shows_new_failure = RecordFailures(reading);
  const bool still_failing = SaysStillFailing(reading.prose());
  const bool resolved = SaysResolved(reading.prose()) && (shows_new_failure || !still_failing);
  const bool postscript = SaysResolvedInPostscript(reading.prose());
  if (is_reporter && (resolved || still_failing)) reporter_is_done_ = resolved && (readings_.size() > 1 || postscript);

  Failure* latest = nullptr;
  for (Failure& failure : failures_) {
    if (AuthorOf(failure) != author) continue;
    if (latest == nullptr || failure.shown_in > latest->shown_in) latest = &failure;
    if (&readings_[failure.shown_in] == &reading) {
      // A newcomer who shows an error and says that it is over has come to share a fix.
      failure.resolved = postscript || (is_newcomer && resolved && !still_failing);
      continue;
    }
    failure.resolved |= resolved;
    // What the machine is like after the fix says nothing about the failure.
    if (failure.resolved) continue;
    ReadBareAnswer(reading, failure);
    AddMissingFacts(failure.additions, reading.facts());
  }
  if (latest == nullptr) return;

  if (still_failing) {
    RecordAttempts(reading, shows_new_failure ? nullptr : latest);
  } else if (!shows_new_failure && !reading.failures().empty()) {
    // The same log again says it without words.
    attempts_[author].AddReported(reading.prose(), true);
  }
  if (&readings_[latest->shown_in] == &reading || resolved) return;
  if (still_failing) latest->resolved = false;
  if (!latest->resolved && (still_failing || SaysCorrection(reading.prose()))) {
    std::vector<v1::Fact> corrections = reading.facts();
    AddMissingFacts(corrections, latest->corrections);
    latest->corrections = std::move(corrections);
  }
}

bool Conversation::RecordFailures(const Reading& reading) {
  bool any_is_new = false;
  const bool is_reporter = reading.post().author() == thread_.posts(0).author();
  const bool is_first_report = failures_.empty();
  for (const PostedFailure& posted : reading.failures()) {
    // An error without a cause serves only to sort the thread, which its first one does.
    if (!posted.is_explained && (!is_reporter || !is_first_report)) continue;
    const auto known = std::ranges::find_if(failures_, [&](const Failure& failure) {
      return AuthorOf(failure) == reading.post().author() &&
             failure.posted.finding.fingerprint() == posted.finding.fingerprint();
    });
    Failure failure{.first_shown_in = readings_.size() - 1, .shown_in = readings_.size() - 1, .posted = posted};
    if (known != failures_.end()) {
      failure.first_shown_in = known->first_shown_in;
      failure.earlier_lines = {known->earlier_lines.empty() ? known->posted.finding.evidence(0)
                                                            : known->earlier_lines.front()};
      *known = std::move(failure);
    } else if (!OnlyRepeatsAnother(reading, posted)) {
      failures_.push_back(std::move(failure));
      any_is_new = true;
    }
  }
  return any_is_new;
}

// Someone repeats another's error, to discuss it or to say "me too", and tells nothing about a machine of their own.
bool Conversation::OnlyRepeatsAnother(const Reading& reading, const PostedFailure& posted) const {
  const bool is_known = std::ranges::any_of(failures_, [&](const Failure& failure) {
    return failure.posted.finding.fingerprint() == posted.finding.fingerprint();
  });
  const uint32_t line = posted.finding.evidence(0).line();
  return is_known && std::ranges::all_of(reading.facts(), [&](const v1::Fact& fact) { return fact.line() == line; });
}

void Conversation::RecordAttempts(const Reading& reading, const Failure* refers_to) {
  const std::string& author = reading.post().author();
  // Before this post's own steps, which would change what is on offer.
  const v1::Finding offered = refers_to != nullptr ? Assess(*refers_to).finding() : v1::Finding();
  Attempts& attempts = attempts_[author];
  const bool names_steps = attempts.AddReported(reading.prose(), refers_to != nullptr);
  if (refers_to == nullptr || (names_steps && !RefersToAdvice(reading.prose()))) return;

  const auto advice = std::find_if(spoken_.rbegin(), spoken_.rend(), [&](const v1::Post* post) {
    return post->author() != author || !KeyOfComment(post->body()).empty();
  });
  if (advice == spoken_.rend()) return;
  if (KeyOfComment((*advice)->body()).empty()) {
    attempts.AddAdvice((*advice)->body());
  } else if (reason::IsDecided(offered) || (RefersToAdvice(reading.prose()) && !offered.hypotheses().empty())) {
    attempts.AddRemedy(offered.hypotheses(0).remedy());
  }
}

// A number on a line of its own matches no pattern, but it answers the open question.
void Conversation::ReadBareAnswer(Reading& reading, const Failure& failure) const {
  std::string value;
  if (!reading.facts().empty() || !RE2::PartialMatch(reading.text().Log(), Phrase("bare version"), &value)) return;
  const std::string fact = Assess(failure).finding().question().fact();
  if (fact.ends_with("version") || fact.ends_with("capability")) reading.AddFact(fact, value);
}

std::vector<v1::Fact> Conversation::FactsFor(const Failure& failure) const {
  std::vector<v1::Fact> facts = failure.corrections;
  AddMissingFacts(facts, readings_[failure.shown_in].facts());
  AddMissingFacts(facts, failure.additions);

  std::vector<v1::Fact> earlier;
  for (size_t i = failure.shown_in; i-- > 0;) {
    if (readings_[i].post().author() == AuthorOf(failure)) AddMissingFacts(earlier, readings_[i].facts());
  }
  if (!SuggestedFlags(failure).empty()) {
    std::erase_if(earlier, [](const v1::Fact& fact) { return fact.name() == kSuggestibleFact; });
  }
  AddMissingFacts(facts, earlier);
  return facts;
}

// What others proposed since the author last named the flag, and before the failure was shown.
std::vector<v1::Fact> Conversation::SuggestedFlags(const Failure& failure) const {
  std::vector<v1::Fact> suggested;
  bool author_has_posted = false;
  for (size_t i = 0; i <= failure.shown_in; ++i) {
    std::vector<v1::Fact> flags = readings_[i].facts();
    std::erase_if(flags, [](const v1::Fact& fact) { return fact.name() != kSuggestibleFact; });
    const bool is_author = readings_[i].post().author() == AuthorOf(failure);
    author_has_posted |= is_author;
    if (!flags.empty() && author_has_posted) suggested = is_author ? std::vector<v1::Fact>() : flags;
  }
  return suggested;
}

v1::Answer Conversation::Assess(const Failure& failure) const {
  v1::Answer answer;
  answer.set_author(AuthorOf(failure));
  answer.set_key(fmt::format("{:016x}", StableHash(answer.author() + " " + failure.posted.finding.fingerprint())));
  answer.set_resolved(failure.resolved);

  v1::Finding& finding = *answer.mutable_finding();
  finding = readings_[failure.shown_in].Reassess(failure.posted, FactsFor(failure));
  if (const auto attempts = attempts_.find(answer.author()); attempts != attempts_.end()) {
    answer.set_fix_was_tried(attempts->second.Withdraw(finding));
  }
  for (const v1::Evidence& line : failure.earlier_lines) {
    if (line.text() != finding.evidence(0).text()) *finding.add_evidence() = line;
  }
  return answer;
}

std::string Conversation::Caveat(const Failure& failure, const v1::Finding& finding) const {
  const std::vector<v1::Fact> flags = SuggestedFlags(failure);
  if (flags.empty() || finding.hypotheses().empty()) return "";
  std::vector<v1::Fact> facts = FactsFor(failure);
  AddMissingFacts(facts, flags);
  const v1::Finding if_applied = readings_[failure.shown_in].Reassess(failure.posted, facts);
  if (!TurnsOnArchitecture(reason::BestCause(if_applied))) return "";
  std::vector<std::string> values;
  values.reserve(flags.size());
  for (const v1::Fact& flag : flags) values.push_back(flag.value());
  return fmt::format("Architecture {} was suggested above. If you built with it, check that it is your own GPU's.",
                     Join(values, ", "));
}

std::string_view Conversation::WhyIncidental(const Failure& failure) const {
  const auto is_the_reporters_too = [&](const Failure& other) {
    return IsReporters(other) && other.posted.finding.fingerprint() == failure.posted.finding.fingerprint();
  };
  if (!std::ranges::any_of(failures_, is_the_reporters_too)) return "it is someone else's, and not the reporter's";
  const bool is_among_first = failure.first_shown_in == failures_.front().first_shown_in;
  return triage::WhyIncidental(readings_[failure.shown_in], failure.posted,
                               is_among_first ? std::string_view(thread_.title()) : "");
}

std::vector<Case> Conversation::Cases() const {
  std::vector<Case> cases;
  for (const Failure& failure : failures_) {
    v1::Answer answer = Assess(failure);
    if (std::ranges::any_of(cases, [&](const Case& earlier) { return IsCoveredBy(answer, earlier.answer); })) continue;
    answer.set_caveat(Caveat(failure, answer.finding()));
    // The request holds for what the reporter shows later, such as the log that the answer asked for.
    const bool is_asked_for = is_summoned() && (IsReporters(failure) || failure.first_shown_in < posts_at_summons_);
    cases.push_back(
        {std::move(answer), FactsFor(failure), WhyIncidental(failure), is_asked_for, failure.posted.notebook_frame});
  }
  return cases;
}

std::string Conversation::OpeningWords() const {
  std::string words = thread_.title() + "\n" + readings_.front().OwnWords();
  // To paste a message is not to have understood it.
  RE2::GlobalReplace(&words, Phrase("message of a full GPU"), "");
  return words;
}

std::vector<const Reading*> Conversation::ReporterPosts() const {
  std::vector<const Reading*> posts;
  for (const Reading& reading : readings_) {
    if (reading.post().author() == thread_.posts(0).author()) posts.push_back(&reading);
  }
  return posts;
}

}  // namespace culprit::triage
