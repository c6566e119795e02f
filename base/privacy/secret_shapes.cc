#include "base/privacy/secret_shapes.h"

#include <algorithm>
#include <array>

#include "base/privacy/clues.h"
#include "base/privacy/secret_values.h"
#include "base/strings.h"
#include "base/table_patterns.h"
#include "kb/tables/secret_shape.h"

namespace culprit::privacy {
namespace {

using tables::kSecretShape;

const Clues& ShapeClues() {
  static const Clues* const clues = [] {
    auto* made = new Clues();
    for (size_t row = 0; row < std::size(kSecretShape); ++row) {
      for (std::string_view clue : Split(kSecretShape[row].clues, '|')) made->Add(clue, row);
    }
    return made;
  }();
  return *clues;
}

void FindShape(size_t row, std::string_view text, std::vector<Span>& found) {
  const RE2& pattern = PatternInRow<kSecretShape, &tables::SecretShape::pattern>(row);
  std::array<re2::StringPiece, 2> groups;
  for (size_t from = 0;
       from < text.size() && pattern.Match(text, from, text.size(), RE2::UNANCHORED, groups.data(), 2);) {
    const auto start = static_cast<size_t>(groups[1].data() - text.data());
    const Span value = groups[1].empty() ? ReadValue(text, start) : Span{start, start + groups[1].size()};
    if (IsSecret(value.Of(text), NeedsNamed(kSecretShape[row].needs))) found.push_back(value);
    // What followed the value may hold the next, but reading a long match again and again takes quadratic time.
    constexpr size_t kMostReadAgain = 1024;
    const auto match_end = static_cast<size_t>(groups[0].data() - text.data()) + groups[0].size();
    from = std::max({value.end, from + 1, match_end - std::min(match_end, kMostReadAgain)});
  }
}

}  // namespace

void FindShapedSecrets(std::string_view text, std::vector<Span>& found) {
  std::bitset<std::size(kSecretShape)> has_clue;
  for (const Clues::Found& clue : ShapeClues().In(text)) has_clue.set(clue.row);
  const bool has_random_run = HasRandomRun(text);
  for (size_t row = 0; row < std::size(kSecretShape); ++row) {
    if (kSecretShape[row].clues.empty() ? has_random_run : has_clue[row]) FindShape(row, text, found);
  }
}

}  // namespace culprit::privacy
