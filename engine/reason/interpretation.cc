#include "engine/reason/interpretation.h"

#include <algorithm>

#include "base/strings.h"
#include "engine/knowledge/precedence.h"
#include "engine/match/kinds.h"
#include "engine/match/line_shapes.h"
#include "engine/reason/fingerprint.h"
#include "engine/reason/message_body.h"
#include "engine/reason/verdicts.h"
#include "engine/reason/weighing.h"

namespace culprit::reason {
namespace {

constexpr size_t kMaxContextBytes = 300;
constexpr int kMaxEvidence = 4;
// Of a failure's other errors, this many are asked for its reason.
constexpr int kMaxErrorsAsked = 12;

const LazyRE2 kAnnouncedFailure = {match::shape::PatternNamed("announced failure")};
const LazyRE2 kTrouble = {match::shape::PatternNamed("trouble")};
const LazyRE2 kStackFrame = {match::shape::PatternNamed("stack frame")};

// A line of a hit's excerpt.
struct LineNear {
  const Hit* hit;
  int distance = 0;

  match::Excerpt::Line line() const { return hit->excerpt.At(distance); }
};

// A wrapper that reports a command's exit says nothing of why. Failing all else, the command's last line might.
// Returns that line's distance from the hit, or 0.
int LastOutput(const Hit& hit) {
  if (hit.rule == nullptr || !hit.is_wrapper() || hit.signature().marker.fails.empty()) return 0;
  for (int distance = -1; hit.excerpt.At(distance).number != 0; --distance) {
    const match::Excerpt::Line line = hit.excerpt.At(distance);
    // What shares the wrapper's physical line was overwritten by it.
    if (line.number != hit.line && std::ranges::any_of(line.text, IsLetter)) return distance;
  }
  return 0;
}

void AddRootCause(const LineNear& reason, const LogSummary& log, v1::Finding& finding) {
  const Hit& hit = *reason.hit;
  const int root = reason.distance;
  v1::Evidence& evidence = *finding.add_evidence() = EvidenceOf(hit, log);
  if (re2::StringPiece match;
      hit.rule != nullptr && hit.rule->regex().Match(hit.text(), 0, hit.text().size(), RE2::UNANCHORED, &match, 1)) {
    evidence.set_focus(match.data() - hit.text().data());
  }
  if (root != 0) {
    *finding.add_evidence() = evidence;
    evidence.clear_focus();
    evidence.set_line(hit.excerpt.At(root).number);
    evidence.set_text(std::string(hit.excerpt.At(root).text));
  }
  for (int distance = root - Hit::kShownLines; distance <= root + Hit::kShownLines; ++distance) {
    const match::Excerpt::Line line = hit.excerpt.At(distance);
    if (distance == root || line.number == 0) continue;
    v1::ContextLine& context = *evidence.add_context();
    context.set_line(line.number);
    context.set_text(std::string(Utf8Prefix(line.text, kMaxContextBytes)));
  }
}

// The line that gives the reason comes first, except that an exception which ended the run keeps its place.
void AddReason(const Hit& hit, const LineNear& reason, const LogSummary& log, v1::Finding& finding) {
  const match::Excerpt::Line line = reason.line();
  const bool follows_reason = hit.signature().weight >= kb::weight::kException && line.number < hit.line;
  if (hit.is_wrapper() || line.number == hit.line || !(hit.handling || follows_reason)) {
    AddRootCause(reason, log, finding);
    if (reason.hit != &hit) *finding.add_evidence() = EvidenceOf(hit, log);
    return;
  }
  AddRootCause({&hit}, log, finding);
  v1::Evidence& evidence = *finding.add_evidence() = EvidenceOf(hit, log);
  evidence.set_line(line.number);
  evidence.set_text(std::string(line.text));
}

void AddFactLines(const Scope::Trace& trace, v1::Finding& finding) {
  for (const FactValue& fact : trace.shown) {
    const auto is_there = [&](const v1::Evidence& evidence) {
      return evidence.line() == fact.fact_line->line && evidence.log() == fact.log->name;
    };
    if (finding.evidence_size() == kMaxEvidence || std::ranges::any_of(finding.evidence(), is_there)) continue;
    v1::Evidence& evidence = *finding.add_evidence();
    evidence.set_line(fact.fact_line->line);
    evidence.set_text(std::string(fact.fact_line->text.Masked()));
    evidence.set_log(fact.log->name);
  }
}

void AddQuestion(const std::vector<Weighed>& hypotheses, v1::Finding& finding) {
  for (const Weighed& weighed : hypotheses) {
    for (const kb::Fact* fact : weighed.missing) {
      if (fact->ask.empty() || weighed.hypothesis.verdict() != v1::VERDICT_POSSIBLE) continue;
      Scope::Trace unused;
      finding.mutable_question()->set_fact(fact->name);
      finding.mutable_question()->set_description(fact->description);
      finding.mutable_question()->set_command(weighed.scope->Render(fact->ask, unused).text);
      return;
    }
  }
}

void SetFate(const Hit& hit, v1::Finding& finding) {
  const bool is_error = hit.stands() && !hit.is_warning();
  finding.set_severity(is_error ? v1::SEVERITY_ERROR : v1::SEVERITY_WARNING);
  if (!hit.stands()) finding.set_fate(v1::FATE_SURVIVED);
  if (is_error) finding.set_fate(hit.fate == Fate::kWitness ? v1::FATE_WITNESS : v1::FATE_FATAL);
  finding.set_recovered(hit.fate == Fate::kSurvived);
}

// A fault of the set-up can lie behind many messages, so its hypotheses join the message's own, and come first.
void WeighSetup(const Reasoning& reasoning, const LogSummary& log, const Hit& hit, Weighing& weighing) {
  const std::string cause = weighing.hypotheses().empty() ? "" : weighing.hypotheses().front().hypothesis.cause();
  const std::string passage = hit.excerpt.Window({.before = Hit::kShownLines, .after = Hit::kShownLines});
  for (auto& [setup, captures] : match::KindsOf(kb::Role::kSetup, hit.text(), reasoning.rules)) {
    captures.insert({{"cause", cause}, {"passage", passage}});
    Scope scope(reasoning, log, hit.place, *setup, std::move(captures));
    // Every value that a condition names is worked out, which is wasted on most findings.
    Scope::Trace unused;
    if (setup->lets.contains("applies") && scope.Truth("{applies}", unused) != true) continue;
    if (setup->lets.contains("replaces") && scope.Truth("{replaces}", unused) == true) weighing.DropAll();
    weighing.AddFirst(*setup, std::move(scope));
  }
}

// By the hit's own signature, or by a kind that matched the line `reason`.
std::optional<Interpretation> InterpretAs(const kb::Signature& signature, match::Captures captures,
                                          const Reasoning& reasoning, const LogSummary& log, const Suspect& suspect,
                                          const ProbeResults& probed, const LineNear& reason) {
  const Hit& hit = suspect.hit();
  Weighing weighing(hit, probed);
  Scope& scope = weighing.AddFirst(signature, Scope(reasoning, log, hit.place, signature, std::move(captures)));
  const std::vector<Weighed>& hypotheses = weighing.hypotheses();
  const bool needs_hypothesis = signature.role == kb::Role::kCause || signature.role == kb::Role::kKind;
  if (hypotheses.empty() && needs_hypothesis) return std::nullopt;
  if (hit.stands()) WeighSetup(reasoning, log, hit, weighing);

  Scope::Trace unused;
  Interpretation result;
  v1::Finding& finding = result.finding;
  finding.set_signature(signature.id);
  SetFate(hit, finding);
  finding.set_title(scope.Render({{"", signature.title}}, unused).text);
  finding.set_fingerprint(Fingerprint(hit, suspect.captures()));
  finding.set_count(hit.count);
  finding.add_logs(log.name);
  finding.mutable_sources()->Assign(signature.sources.begin(), signature.sources.end());
  AddReason(hit, reason, log, finding);
  AddBody(finding.evidence(0).line() == reason.hit->line ? *reason.hit : hit, reasoning.rules, finding);
  Locate(suspect, finding);

  bool retryable = false;
  if (!hypotheses.empty()) {
    const v1::Hypothesis& best = hypotheses.front().hypothesis;
    retryable = best.verdict() != v1::VERDICT_REFUTED && reasoning.knowledge.IsRetryable(best.cause());
    AddFactLines(hypotheses.front().trace, finding);
    if (best.verdict() == v1::VERDICT_POSSIBLE) AddQuestion(hypotheses, finding);
  }
  finding.set_retryable(signature.retryable.value_or(retryable));
  for (const Weighed& weighed : hypotheses) *finding.add_hypotheses() = weighed.hypothesis;
  result.requests = weighing.Requests();
  if (IsDecided(finding)) result.decided_by = hypotheses.front().source;
  result.facts = scope.facts();
  return result;
}

std::optional<Interpretation> InterpretByKind(const Reasoning& reasoning, const LogSummary& log, const Suspect& suspect,
                                              const ProbeResults& probed, const LineNear& reason) {
  const std::string_view text = reason.line().text;
  const bool is_own_line = reason.hit == &suspect.hit() && reason.distance == 0;
  for (auto& [kind, captures] : match::KindsOf(kb::Role::kKind, text, reasoning.rules)) {
    if (!is_own_line) captures.emplace("message", text);
    captures.insert(suspect.captures().begin(), suspect.captures().end());
    if (auto result = InterpretAs(*kind, std::move(captures), reasoning, log, suspect, probed, reason)) return result;
  }
  return std::nullopt;
}

// It says no more than that the program failed.
bool IsUnexplained(const v1::Finding& finding) {
  return finding.hypotheses().empty() || (finding.hypotheses(0).cause() == "program.crash" && !IsDecided(finding));
}

// The words fit, but nothing shows that the run failed of them.
Interpretation AsGuess(Interpretation interpretation) {
  for (v1::Hypothesis& hypothesis : *interpretation.finding.mutable_hypotheses()) {
    if (hypothesis.verdict() == v1::VERDICT_LIKELY) hypothesis.set_verdict(v1::VERDICT_POSSIBLE);
  }
  interpretation.decided_by = nullptr;
  return interpretation;
}

// Such a line is a finding or a witness in its own right.
bool HasOwnSignature(uint32_t line, const LogSummary& log) {
  const auto is_on_it = [&](const Hit& hit) { return hit.line == line && hit.is_specific(); };
  return std::ranges::any_of(log.failures, is_on_it) || std::ranges::any_of(log.recovered, is_on_it);
}

bool MayGiveAReason(std::string_view text, match::Rules& rules) {
  return match::shape::Has(text, kTrouble) && !match::shape::Has(text, match::shape::kWarningLevel) &&
         !match::shape::Has(text, kStackFrame) && !rules.Matches(kb::Role::kRecovery, text) &&
         !rules.Matches(kb::Role::kHarmless, text) && !rules.Matches(kb::Role::kQuotation, text);
}

// Where a message that does not say why may say so, best first: under it, in its failure's other errors, above it.
std::vector<LineNear> LinesRound(const Hit& hit, const LogSummary& log) {
  std::vector<LineNear> lines;
  // glog lets the caller append a reason, which may start on a new line.
  const bool is_assertion = hit.signature().weight >= kb::weight::kToolError && !Contains(hit.text(), "Check failed: ");
  const bool is_whole_exception = hit.handling && !hit.is_wrapper() && !hit.text().ends_with(':');
  if (is_assertion || is_whole_exception) return lines;
  for (int distance = 1; distance <= Hit::kBodyLines && !hit.is_wrapper(); ++distance) {
    const bool starts_new_message = match::shape::Has(hit.excerpt.At(distance).text, match::shape::kLogger);
    if (starts_new_message) break;
    lines.push_back({&hit, distance});
  }
  // Above a traceback's exception are its frames, and what its process got over.
  if (hit.handling) return lines;
  int asked = 0;
  for (const Hit& other : log.failures) {
    const bool is_same_failure = other.burst == hit.burst && other.stands() && other.line != hit.line &&
                                 MayBeOneProcess(other.place.process, hit.place.process);
    if (is_same_failure && other.signature().free_text && ++asked <= kMaxErrorsAsked) lines.push_back({&other});
  }
  for (int distance = 1; distance <= Hit::kShownLines; ++distance) lines.push_back({&hit, -distance});
  return lines;
}

}  // namespace

v1::Evidence EvidenceOf(const Hit& hit, const LogSummary& log) {
  v1::Evidence evidence;
  evidence.set_line(hit.line);
  evidence.set_text(std::string(hit.text()));
  evidence.set_log(log.name);
  return evidence;
}

void Locate(const Suspect& suspect, v1::Finding& finding) {
  if (finding.has_location()) return;
  const match::Captures& captures = suspect.captures();
  // In a traceback, the user's own frame.
  const std::string prefix = suspect.hit().handling ? "own_" : "";
  if (!captures.contains(prefix + "file")) return;
  const auto number = [&](const std::string& name) {
    return captures.contains(name) ? static_cast<uint32_t>(ParseInteger(captures.at(name)).value_or(0)) : 0;
  };
  finding.mutable_location()->set_file(captures.at(prefix + "file"));
  finding.mutable_location()->set_line(number(prefix + "line"));
  finding.mutable_location()->set_column(number(prefix + "column"));
}

std::optional<Interpretation> Interpret(const Reasoning& reasoning, const LogSummary& log, const Suspect& suspect,
                                        const ProbeResults& probed) {
  const Hit& hit = suspect.hit();
  const kb::Signature& signature = hit.signature();
  if (signature.free_text) {
    // No pattern marked the line, so only its words speak for it.
    const bool is_unmarked = hit.rule == nullptr;
    if (auto result = InterpretByKind(reasoning, log, suspect, probed, {&hit})) {
      return is_unmarked ? AsGuess(*std::move(result)) : result;
    }
    if (is_unmarked && !match::shape::Has(hit.text(), kAnnouncedFailure)) return std::nullopt;
  }
  auto own = InterpretAs(signature, suspect.captures(), reasoning, log, suspect, probed, {&hit, LastOutput(hit)});
  if (!own || !IsUnexplained(own->finding) || !(signature.free_text || hit.is_wrapper())) return own;
  for (const LineNear& reason : LinesRound(hit, log)) {
    if (HasOwnSignature(reason.line().number, log) || !MayGiveAReason(reason.line().text, reasoning.rules)) continue;
    auto result = InterpretByKind(reasoning, log, suspect, probed, reason);
    if (result && !IsUnexplained(result->finding)) return AsGuess(*std::move(result));
  }
  return own;
}

}  // namespace culprit::reason
