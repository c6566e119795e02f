#include "engine/reason/hit.h"

#include <algorithm>

#include "engine/knowledge/precedence.h"
#include "engine/match/line_shapes.h"
#include "engine/reason/verdicts.h"

namespace culprit::reason {

std::string_view Hit::first_cause() const {
  return signature().hypotheses.empty() ? std::string_view() : signature().hypotheses.front().cause;
}

bool Hit::is_verdict() const {
  const kb::Signature& own = signature();
  if (own.role != kb::Role::kGeneric || own.free_text) return false;
  return first_cause() == "test.failed" || own.weight >= kb::weight::kCompilerError;
}

bool Hit::is_imposed_end() const {
  return is_specific() && (first_cause() == "host.timeout" || first_cause() == "host.cancelled");
}

bool Hit::IsLogged() const {
  if (handling) return !handling->uncaught || handling->announced;
  // Tools that stop say this too.
  return !text().starts_with("ERROR: ") && match::shape::Has(text(), match::shape::kLogger);
}

bool Hit::IsRemark() const {
  // A Python warning's message may start on a line of its own.
  return !handling &&
         (match::shape::Has(text(), match::shape::kWarningLevel) || excerpt.At(-1).text.ends_with("Warning:"));
}

bool Hit::is_warning() const {
  // A generic warning, such as a linter's remark, is harmless in one project and fatal in the next.
  const bool fatal_here = kb::IsCatchAll(signature().role) && (in_failed_span || followed_on);
  return signature().warning && !fatal_here;
}

match::Captures Hit::ReadCaptures() const {
  static const LazyRE2 kFrame = {R"re(File "(?P<own_file>[^"]+)", line (?P<own_line>\d+))re"};
  if (rule == nullptr) return given;
  match::Captures captures;
  match::Capture(rule->regex(), text(), captures);
  for (size_t i = 0; i < compiled->contexts.size(); ++i) {
    match::Capture(compiled->contexts[i].Compiled(), excerpt.Window(signature().contexts[i]), captures);
  }
  if (!own_frame.empty()) match::Capture(*kFrame, own_frame.At(0).text, captures);
  return captures;
}

bool ShareAFamily(const Hit& a, const Hit& b) {
  const auto family = [](const kb::Hypothesis& hypothesis) { return FamilyOf(hypothesis.cause); };
  const auto& left = a.signature().hypotheses;
  return std::ranges::find_first_of(left, b.signature().hypotheses, {}, family, family) != left.end();
}

}  // namespace culprit::reason
