#include "triage/grounds.h"

#include <algorithm>

#include "engine/reason/verdicts.h"
#include "kb/tables/triage_grounds.h"
#include "triage/known_names.h"
#include "triage/phrases.h"

namespace culprit::triage {
namespace {

constexpr std::string_view kReadyMade = "it lies in a ready-made image or package";

bool IsTeams(const kb::Signature& signature) {
  static const kb::KnowledgeBase built_in = kb::KnowledgeBase::Load();
  return built_in.FindSignature(signature.id) == nullptr;
}

std::string_view NeedsOf(const kb::Signature& signature, std::string_view cause) {
  if (IsTeams(signature)) return "nothing";
  for (const std::string_view name : {std::string_view(signature.id), cause, reason::FamilyOf(cause)}) {
    const auto* row = std::ranges::find(tables::kTriageGrounds, name, &tables::TriageGrounds::name);
    if (row != std::end(tables::kTriageGrounds)) return row->needs;
    // A kind knows what a message is about, but not the message.
    if (signature.role == kb::Role::kKind) break;
  }
  return "request";
}

bool ShowsOwnBuild(const Case& item, std::string_view report) {
  return Holds(report, "own build") || std::ranges::any_of(item.facts, [](const v1::Fact& fact) {
           return fact.name() == "build.tools" || fact.name() == "build.architectures";
         });
}

bool InstallsAnotherBuild(const v1::Hypothesis& hypothesis) {
  return std::ranges::any_of(hypothesis.steps(), [](const v1::Step& step) {
    return step.kind() == v1::STEP_KIND_INSTALL && !step.words().empty();
  });
}

}  // namespace

bool MayLackProjectsOwnPart(const v1::Finding& finding, const kb::Signature& signature) {
  return NeedsOf(signature, reason::BestCause(finding)) == "known name" && !LacksKnownName(finding, signature);
}

std::string_view WhyGroundless(const Case& item, const kb::Signature& signature, const Conversation& conversation) {
  const v1::Finding& finding = item.answer.finding();
  const v1::Hypothesis& best = *reason::Candidates(finding).front();
  const std::string_view needs = NeedsOf(signature, best.cause());
  if (needs == "nothing") return "";
  if (needs == "request") return "the project could as well be at fault";

  const std::string report = conversation.OpeningReport();
  // The project's own Dockerfile installs and builds too.
  if (Holds(conversation.thread().title(), "container")) return kReadyMade;
  const bool is_own_build = ShowsOwnBuild(item, report);
  const bool runs_an_image = Holds(report, "ready-made image") && !Holds(report, "own installation");
  const bool is_ready_made = runs_an_image || Holds(conversation.thread().title(), "ready-made package");
  if (is_ready_made && !is_own_build) return kReadyMade;
  if (needs == "own build" && !is_own_build && !InstallsAnotherBuild(best)) return "the reporter may not have built it";
  if (needs != "known name") return "";
  if (!LacksKnownName(finding, signature)) return "what is missing may be the project's own";
  return Holds(conversation.opening_prose(), "earlier release worked") ? "an earlier release worked" : "";
}

}  // namespace culprit::triage
