// The knowledge base's patterns, each compiled when a log first needs it. Safe to use from any thread.
#pragma once

#include <re2/re2.h>
#include <re2/set.h>

#include <array>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "engine/knowledge/knowledge_base.h"
#include "engine/match/byte_pairs.h"

namespace culprit::match {

using Captures = std::map<std::string, std::string, std::less<>>;

// Adds the named groups of the first match at or after `from`, keeping those already there. False if there is none.
bool Capture(const RE2& regex, std::string_view text, Captures& captures, size_t from = 0);

// Compiling a pattern costs as much as running it on a thousand lines, so it waits for the first use.
class Regex {
 public:
  // The pattern must outlive it.
  explicit Regex(const std::string& pattern) : pattern_(pattern) {}

  const RE2& Compiled() const {
    std::call_once(once_, [&] { compiled_.emplace(pattern_); });
    return *compiled_;
  }

 private:
  const std::string& pattern_;
  mutable std::once_flag once_;
  mutable std::optional<RE2> compiled_;
};

// Patterns that are tried in one pass over a line. They too wait for the first use, and must outlive it.
class AnyOf {
 public:
  explicit AnyOf(const std::vector<std::string>& patterns) : patterns_(patterns) {}

  bool Matches(std::string_view line) const;

 private:
  const std::vector<std::string>& patterns_;
  mutable std::once_flag once_;
  mutable RE2::Set compiled_{RE2::DefaultOptions, RE2::UNANCHORED};
};

// A signature with the patterns that only its hits need.
struct CompiledSignature {
  explicit CompiledSignature(const kb::Signature& signature);

  bool Excepts(std::string_view line) const { return exceptions.Matches(line); }

  const kb::Signature& signature;
  const AnyOf exceptions{signature.exceptions};
  // One for each of the signature's contexts.
  std::deque<Regex> contexts;
  const Regex since{signature.marker.since};
  // How many lines the contexts look at.
  int before = 0;
  int after = 0;
};

class Rule {
 public:
  explicit Rule(kb::PatternEntry entry) : entry_(std::move(entry)) {}

  const kb::PatternEntry& entry() const { return entry_; }
  const RE2& regex() const { return regex_.Compiled(); }

  // False when the line cannot match. It needs no compiled pattern.
  bool MayMatch(const BytePairs& line) const;
  bool Matches(std::string_view line, RE2::Anchor anchor = RE2::UNANCHORED) const {
    return regex().Match(line, 0, line.size(), anchor, nullptr, 0);
  }

 private:
  friend class Rules;

  const kb::PatternEntry entry_;
  const Regex regex_{entry_.regex};
  // Set when the pattern first matches.
  mutable std::atomic<const CompiledSignature*> signature_ = nullptr;
  mutable std::atomic<const kb::Fact*> fact_ = nullptr;
};

class Rules {
 public:
  explicit Rules(const kb::KnowledgeBase& knowledge) : knowledge_(knowledge), by_id_(knowledge.pattern_limit()) {}

  // Null for a pattern that --kb replaced.
  const Rule* Find(uint32_t id);

  // By their signatures' ids.
  const std::vector<const Rule*>& OfRole(kb::Role role);

  // The first of a role's patterns that matches the line and is not cancelled, or null.
  const Rule* FirstMatch(kb::Role role, std::string_view line, const BytePairs& pairs);
  bool Matches(kb::Role role, std::string_view line) { return FirstMatch(role, line, BytePairs(line)) != nullptr; }

  // The signature must exist.
  const CompiledSignature& SignatureNamed(const std::string& id);
  const CompiledSignature& SignatureOf(const Rule& rule);
  const kb::Fact& FactOf(const Rule& rule);

 private:
  const kb::KnowledgeBase& knowledge_;
  std::vector<std::atomic<const Rule*>> by_id_;

  std::mutex mutex_;
  std::deque<Rule> rules_;
  std::map<std::string, CompiledSignature> signatures_;

  struct OfOneRole {
    std::once_flag listed;
    std::vector<const Rule*> rules;
  };
  std::array<OfOneRole, static_cast<size_t>(kb::Role::kDetail) + 1> by_role_;
};

}  // namespace culprit::match
