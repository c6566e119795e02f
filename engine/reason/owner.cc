#include "engine/reason/owner.h"

#include <re2/re2.h>

#include <algorithm>
#include <optional>

#include "base/table_patterns.h"
#include "engine/reason/verdicts.h"
#include "kb/tables/file_owner.h"
#include "kb/tables/link_symbol.h"
#include "kb/tables/owner.h"

namespace culprit::reason {
namespace {

v1::Owner OwnerNamed(std::string_view word) {
  if (word == "set-up") return v1::OWNER_SETUP;
  return word == "project" ? v1::OWNER_PROJECT : v1::OWNER_UNSPECIFIED;
}

std::optional<v1::Owner> Listed(std::string_view kind, std::string_view name) {
  for (const tables::Owner& row : tables::kOwner) {
    if (row.kind == kind && row.name == name) return OwnerNamed(row.owner);
  }
  return std::nullopt;
}

v1::Owner OwnerOfCause(const v1::Hypothesis* hypothesis) {
  const std::string& cause = hypothesis->cause();
  return Listed("cause", cause).value_or(Listed("family", FamilyOf(cause)).value_or(v1::OWNER_UNSPECIFIED));
}

v1::Owner OwnerOfCauses(const v1::Finding& finding) {
  const std::vector<const v1::Hypothesis*> candidates = Candidates(finding);
  if (candidates.empty()) return v1::OWNER_UNSPECIFIED;
  const v1::Owner first = OwnerOfCause(candidates.front());
  const bool all_agree = std::ranges::count(candidates, first, OwnerOfCause) == std::ssize(candidates);
  // A generic message has the project's code as its one guess.
  const bool is_a_guess = first == v1::OWNER_PROJECT && !IsDecided(finding);
  return all_agree && !is_a_guess ? first : v1::OWNER_UNSPECIFIED;
}

std::optional<v1::Owner> ByPattern(std::string_view kind, const std::string& message) {
  for (const tables::Owner& row : tables::kOwner) {
    if (row.kind == kind && RE2::PartialMatch(message, PatternOf<tables::kOwner, &tables::Owner::name>(row)))
      return OwnerNamed(row.owner);
  }
  return std::nullopt;
}

// Any other undefined symbol may as well be one that the project forgot to define.
bool LacksKnownLibrary(const v1::Finding& finding) {
  if (BestCause(finding) != "source.link-error") return false;
  // Apple's linker names the symbol in the line below.
  std::string lines = finding.evidence(0).text();
  for (const v1::ContextLine& line : finding.evidence(0).context()) {
    if (line.line() == finding.evidence(0).line() + 1 && lines.ends_with(':')) lines += line.text();
  }
  std::string symbol;
  static const LazyRE2 kSymbol = {
      R"((?i:undefined (?:reference to|symbols?)|unresolved external symbol)(.*?)(?:referenced |$))"};
  return RE2::PartialMatch(lines, *kSymbol, &symbol) &&
         std::ranges::any_of(tables::kLinkSymbol, [&](const tables::LinkSymbol& library) {
           return RE2::PartialMatch(symbol, PatternOf<tables::kLinkSymbol, &tables::LinkSymbol::pattern>(library));
         });
}

// A project runs from where it is installed, but it is not compiled there.
bool IsInForeignFile(const v1::Finding& finding) {
  if (!finding.has_location()) return false;
  const auto* row = std::ranges::find_if(tables::kFileOwner, [&](const tables::FileOwner& owner) {
    return RE2::PartialMatch(finding.location().file(),
                             PatternOf<tables::kFileOwner, &tables::FileOwner::pattern>(owner));
  });
  if (row == std::end(tables::kFileOwner)) return false;
  return row->kind != "installed" || FamilyOf(BestCause(finding)) == "source";
}

v1::Owner OwnerWhereverItIs(const v1::Finding& finding) {
  const std::string& message = finding.evidence(0).text();
  if (const auto owner = Listed("signature", finding.signature())) return *owner;
  if (const auto owner = ByPattern("message", message)) return *owner;
  const v1::Owner of_causes = OwnerOfCauses(finding);
  if (of_causes == v1::OWNER_SETUP || LacksKnownLibrary(finding)) return v1::OWNER_SETUP;
  return ByPattern("assertion", message).value_or(of_causes);
}

}  // namespace

v1::Owner OwnerOf(const v1::Finding& finding) {
  if (finding.evidence().empty()) return v1::OWNER_UNSPECIFIED;
  const v1::Owner owner = OwnerWhereverItIs(finding);
  return owner == v1::OWNER_PROJECT && IsInForeignFile(finding) ? v1::OWNER_UNSPECIFIED : owner;
}

}  // namespace culprit::reason
