#include "triage/reference.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.h"
#include "engine/reason/verdicts.h"
#include "triage/causes.h"
#include "triage/grounds.h"
#include "triage/phrases.h"
#include "triage/reading.h"
#include "triage/words.h"

namespace culprit::triage {
namespace {

// A signature of this weight stands for one project's known fault.
constexpr int kKnownFaultWeight = 80;
constexpr size_t kMostSearchWords = 3;

// Without what changes between runs and versions: the logger's prefix, the file and line, and every number.
Words LastingWords(const v1::Finding& finding) {
  std::string message(MessageOf(finding));
  RE2::GlobalReplace(&message, Phrase("place of a message"), " ");
  RE2::Replace(&message, Phrase("up to the place"), " ");
  Words words = WordsOf(message);
  std::erase_if(words, IsNumber);
  return words;
}

// The innermost one that the message or its traceback names. One of Python's own library fails alike for every caller.
std::string FunctionOf(const v1::Finding& finding) {
  const v1::Evidence& root = finding.evidence(0);
  std::string function;
  if (RE2::PartialMatch(root.text(), Phrase("function"), &function)) return function;
  for (const v1::ContextLine& line : root.context()) {
    const bool starts_another_traceback = line.line() > root.line() && Contains(line.text(), "File \"");
    if (starts_another_traceback) continue;
    RE2::PartialMatch(line.text(), Phrase("function"), &function);
    if (Holds(line.text(), "frame in Python's library")) function.clear();
  }
  return function;
}

std::string FileOf(const v1::Finding& finding) {
  std::string file(BaseName(finding.location().file()));
  if (file.empty()) RE2::PartialMatch(finding.evidence(0).text(), Phrase("up to the place"), &file);
  return file;
}

// Nothing for a cell, which is the reporter's own.
std::string NotebookFunction(const std::string& frame) {
  std::string file;
  std::string function;
  RE2::PartialMatch(frame, Phrase("notebook frame"), &file, &function);
  return Holds("File \"" + file + "\"", "frame in Python's library") ? "" : function;
}

// Python prints a failed assertion above its AssertionError.
Words AssertedAbove(const v1::Evidence& root) {
  for (const v1::ContextLine& line : root.context()) {
    if (line.line() < root.line() && Holds(line.text(), "assert statement")) return WordsOf(line.text());
  }
  return {};
}

Words QuotedNames(re2::StringPiece line) {
  Words names;
  for (std::string name; RE2::FindAndConsume(&line, Phrase("quoted name"), &name);) names.insert(name);
  return names;
}

// An assertion, or else a message together with its function or, from a compiler, its file.
Words MarksOfCrash(const Case& item) {
  constexpr size_t kWordsOfAnAssertion = 3;
  const v1::Finding& finding = item.answer.finding();
  const std::string_view cause = reason::BestCause(finding);
  Words marks = LastingWords(finding);
  marks.merge(AssertedAbove(finding.evidence(0)));
  // An exception's name alone is no message.
  if (marks.size() < 2) return {};
  const bool is_compile_error = reason::FamilyOf(cause) == "source";
  const bool is_assertion = finding.owner() == v1::OWNER_PROJECT && !is_compile_error && !IsToldByFunction(cause);
  if (is_assertion && marks.size() >= kWordsOfAnAssertion) return marks;

  // A short assertion, such as "ok", is one of many in the project, but seldom in its file.
  const std::string file = FileOf(finding);
  const std::string function =
      item.notebook_frame.empty() ? FunctionOf(finding) : NotebookFunction(item.notebook_frame);
  const std::string place = is_compile_error || is_assertion ? file : function;
  if (place.empty()) return {};
  marks.insert({place, file});
  // A signature may have matched only the warning's option, at the end of the line.
  if (is_compile_error) marks.merge(QuotedNames(finding.evidence(0).text()));
  return marks;
}

Words FixedWords(const kb::Signature& signature) {
  std::string text = signature.title;
  for (const kb::Hypothesis& hypothesis : signature.hypotheses) {
    for (const kb::Wording& wording : hypothesis.explanation) text += " " + wording.text;
  }
  return WordsOf(text);
}

std::string GpuOf(const std::vector<v1::Fact>& facts) {
  for (const char* name : {"gpu.compute_capability", "gpu.name"}) {
    if (const auto fact = std::ranges::find(facts, name, &v1::Fact::name); fact != facts.end()) return fact->value();
  }
  return "";
}

// What the diagnosis took from the message, such as a library, a symbol or an operator; or else the GPU.
Words MarksOfCause(const v1::Finding& finding, const kb::Signature& signature, const std::vector<v1::Fact>& facts) {
  const v1::Hypothesis& best = finding.hypotheses(0);
  Words marks = Shared(WordsOf(MessageOf(finding)), WordsOf(finding.title() + " " + best.explanation()));
  for (const std::string& word : FixedWords(signature)) marks.erase(word);
  if (std::string architecture; RE2::PartialMatch(finding.evidence(0).text(), Phrase("architecture"), &architecture)) {
    marks.insert(architecture);
  }
  const bool names_something = std::ranges::any_of(marks, IsName) || !signature.identity.empty();
  if (!names_something) marks.clear();
  if (marks.empty() && TurnsOnArchitecture(best.cause()) && !GpuOf(facts).empty()) marks.insert(GpuOf(facts));
  if (!marks.empty() || signature.weight >= kKnownFaultWeight) marks.insert({best.cause(), finding.fingerprint()});
  return marks;
}

Words MarksOf(const Case& item) {
  const v1::Finding& finding = item.answer.finding();
  const kb::Signature& signature = *item.signature;
  if (finding.owner() == v1::OWNER_PROJECT) return MarksOfCrash(item);
  // An installation that failed in any way leaves the same part of the project missing.
  if (HasNoDuplicates(reason::BestCause(finding)) || MayLackProjectsOwnPart(finding, signature)) return {};
  if (reason::IsDecided(finding)) return MarksOfCause(finding, signature, item.facts);
  // While a known message's cause is open, two reports of it may have different ones.
  return IsUnexplained(finding) ? MarksOfCrash(item) : Words();
}

// The longest words are the rarest.
std::vector<std::string> SearchWords(const v1::Finding& finding) {
  const Words lasting = LastingWords(finding);
  std::vector<std::string> words(lasting.begin(), lasting.end());
  std::ranges::stable_sort(words, std::greater(), &std::string::size);
  words.resize(std::min(words.size(), kMostSearchWords));
  return words;
}

}  // namespace

void AddReference(Case& item, std::string_view title) {
  v1::Answer& answer = item.answer;
  Words marks = MarksOf(item);
  if (marks.empty()) return;
  // Every operator that passes on a bad value fails the same check, and each needs its own fix.
  const bool checks_a_value = Holds(answer.finding().evidence(0).text(), "compared values");
  if (std::string name; checks_a_value && RE2::PartialMatch({title.data(), title.size()}, Phrase("operator"), &name)) {
    marks.insert(name);
  }
  answer.set_reference(fmt::format("c{:012x}", StableHash(Join(marks, " ")) >> 16));
  for (const std::string& word : SearchWords(answer.finding())) answer.add_search_words(word);
}

}  // namespace culprit::triage
