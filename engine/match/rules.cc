#include "engine/match/rules.h"

#include <algorithm>

#include "base/error.h"
#include "base/privacy/quotation.h"
#include "base/strings.h"

namespace culprit::match {
namespace {

// A capture ends up in remedies and fingerprints; a longer one is not a name.
constexpr size_t kMaxCaptureBytes = 400;

}  // namespace

bool Capture(const RE2& regex, std::string_view text, Captures& captures, size_t from) {
  std::vector<re2::StringPiece> groups(regex.NumberOfCapturingGroups() + 1);
  if (!regex.Match(text, from, text.size(), RE2::UNANCHORED, groups.data(), static_cast<int>(groups.size()))) {
    return false;
  }
  for (const auto& [index, name] : regex.CapturingGroupNames()) {
    const re2::StringPiece group = groups[index];
    if (group.data() == nullptr) continue;
    captures.emplace(name, MaskedPart(text, Utf8Prefix({group.data(), group.size()}, kMaxCaptureBytes)));
  }
  return true;
}

bool AnyOf::Matches(std::string_view line) const {
  if (patterns_.empty()) return false;
  std::call_once(once_, [&] {
    for (const std::string& pattern : patterns_) compiled_.Add(pattern, nullptr);
    if (!compiled_.Compile()) throw Error("a signature's `except` patterns are too large to try together");
  });
  return compiled_.Match(line, nullptr);
}

CompiledSignature::CompiledSignature(const kb::Signature& signature) : signature(signature) {
  for (const kb::Context& context : signature.contexts) {
    contexts.emplace_back(context.pattern);
    before = std::max(before, context.before);
    after = std::max(after, context.after);
  }
}

bool Rule::MayMatch(const BytePairs& line) const {
  const auto is_there = [&](const std::string& text) { return line.MayHold(text); };
  return std::ranges::all_of(entry_.parts,
                             [&](const kb::Alternatives& part) { return std::ranges::any_of(part, is_there); });
}

const Rule* Rules::Find(uint32_t id) {
  std::atomic<const Rule*>& slot = by_id_.at(id);
  if (const Rule* rule = slot.load(std::memory_order_acquire)) return rule;
  const std::scoped_lock lock(mutex_);
  if (slot == nullptr) {
    if (std::optional<kb::PatternEntry> entry = knowledge_.FindPattern(id)) {
      slot = &rules_.emplace_back(*std::move(entry));
    }
  }
  return slot;
}

const std::vector<const Rule*>& Rules::OfRole(kb::Role role) {
  OfOneRole& entry = by_role_.at(static_cast<size_t>(role));
  std::call_once(entry.listed, [&] {
    for (uint32_t id : knowledge_.PatternIds(role)) entry.rules.push_back(Find(id));
  });
  return entry.rules;
}

const Rule* Rules::FirstMatch(kb::Role role, std::string_view line, const BytePairs& pairs) {
  for (const Rule* rule : OfRole(role)) {
    if (rule->MayMatch(pairs) && rule->Matches(line) && !SignatureOf(*rule).Excepts(line)) return rule;
  }
  return nullptr;
}

const CompiledSignature& Rules::SignatureNamed(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  return signatures_.try_emplace(id, *knowledge_.FindSignature(id)).first->second;
}

const CompiledSignature& Rules::SignatureOf(const Rule& rule) {
  if (rule.signature_ == nullptr) rule.signature_ = &SignatureNamed(rule.entry().owner);
  return *rule.signature_;
}

const kb::Fact& Rules::FactOf(const Rule& rule) {
  if (rule.fact_ == nullptr) rule.fact_ = knowledge_.FindFact(rule.entry().owner);
  return *rule.fact_;
}

}  // namespace culprit::match
