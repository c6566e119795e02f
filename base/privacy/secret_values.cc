#include "base/privacy/secret_values.h"

#include <algorithm>

#include "base/strings.h"
#include "base/table_patterns.h"
#include "kb/tables/secret_lookalike.h"

namespace culprit::privacy {
namespace {

constexpr size_t kShortestRandom = 20;
// No placeholder or path is longer. Taking what is for a secret also keeps a search linear.
constexpr size_t kLongestLookalike = 4096;

// Random text keeps changing between digits, capitals and small letters: about 4 times in 10 pairs. Names do so less
// than 2 times in 10, if the capital that starts a word is not counted.
bool ChangesOften(std::string_view value) {
  int pairs = 0;
  int changes = 0;
  for (size_t i = 1; i < value.size(); ++i) {
    const char left = value[i - 1];
    const char right = value[i];
    if (!IsAlphanumeric(left) || !IsAlphanumeric(right) || left == right) continue;
    ++pairs;
    if (IsDigit(left) != IsDigit(right) || (IsLower(left) && IsUpper(right))) ++changes;
  }
  // A sentence in camel case comes close, and seldom has a digit.
  const int least_percent = std::ranges::any_of(value, IsDigit) ? 22 : 33;
  return changes >= 4 && changes * 100 >= pairs * least_percent;
}

bool MixesLettersAndDigits(std::string_view value) {
  return std::ranges::any_of(value, IsDigit) && std::ranges::any_of(value, IsLetter);
}

bool LooksRandom(std::string_view value) {
  if (value.size() < kShortestRandom) return false;
  const bool unbroken_mix = std::ranges::all_of(value, IsAlphanumeric) && std::ranges::count_if(value, IsDigit) >= 5 &&
                            MixesLettersAndDigits(value);
  return unbroken_mix || ChangesOften(value);
}

bool LooksUnusual(std::string_view value) {
  constexpr size_t kShortest = 6;
  const bool has_symbol = value.find_first_of("!#$%^&*") != std::string_view::npos;
  return LooksRandom(value) || (value.size() >= kShortest && (MixesLettersAndDigits(value) || has_symbol));
}

bool LooksLikeKeyText(std::string_view value) {
  const auto a_sixth_are = [&](bool (*is)(char)) { return std::ranges::count_if(value, is) * 6 >= std::ssize(value); };
  return ChangesOften(value) && a_sixth_are(IsUpper) && a_sixth_are(IsLower);
}

bool IsLookalike(std::string_view value, Needs needs) {
  if (value.size() > kLongestLookalike) return false;
  for (size_t row = 0; row < std::size(tables::kSecretLookalike); ++row) {
    if (needs < NeedsNamed(tables::kSecretLookalike[row].from)) continue;
    if (RE2::FullMatch(value, PatternInRow<tables::kSecretLookalike, &tables::SecretLookalike::pattern>(row)))
      return true;
  }
  return false;
}

size_t BackslashesAt(std::string_view text, size_t at) {
  return std::min(text.find_first_not_of('\\', at), text.size()) - at;
}

// Where the text that `quote` opened ends, or its line. In JSON within JSON, a quote has backslashes before it.
size_t ClosingQuote(std::string_view text, size_t at, std::string_view quote) {
  while (at < text.size() && text[at] != '\n') {
    const std::string_view rest = text.substr(at);
    // How shells, and YAML and PowerShell, write a quote within quotes.
    constexpr std::array<std::string_view, 3> kInnerQuotes = {R"('\'')", R"('"'"')", "''"};
    const auto* inner = std::ranges::find_if(kInnerQuotes, [&](std::string_view it) { return rest.starts_with(it); });
    if (quote == "'" && inner != kInnerQuotes.end()) {
      at += inner->size();
    } else if (rest.starts_with(quote)) {
      return at;
    } else {
      const size_t backslashes = BackslashesAt(text, at);
      const bool escapes_quote = backslashes % 2 == 1 && rest.substr(backslashes).starts_with(quote.back());
      at += std::max<size_t>(backslashes + (escapes_quote ? 1 : 0), 1);
    }
  }
  return at;
}

// A password can hold any sign, so one ends a value only where the text goes on as a list or a document would.
bool EndsBareValue(std::string_view rest) {
  if (IsSpace(rest[0]) || rest.starts_with("</") || rest.starts_with("\\n") || rest.starts_with("\\r\\n")) return true;
  if (IsQuote(rest[0])) return rest.size() == 1 || IsSpace(rest[1]) || IsOneOf(rest[1], ",:;.)]}>\\\"'");
  if (!IsOneOf(rest[0], "&;,")) return false;
  const auto* after_name =
      std::find_if_not(rest.begin() + 1, rest.end(), [](char c) { return IsAlphanumeric(c) || IsOneOf(c, "_-"); });
  const bool another_setting_follows = after_name > rest.begin() + 1 && after_name != rest.end() && *after_name == '=';
  return another_setting_follows;
}

Span ReadBareValue(std::string_view text, size_t start) {
  size_t end = start;
  while (end < text.size() && !EndsBareValue(text.substr(end))) end += text.substr(end).starts_with("\\ ") ? 2 : 1;
  while (end > start && IsOneOf(text[end - 1], ",;:)]}`\\")) --end;
  return {start, end};
}

}  // namespace

bool IsSecret(std::string_view value, Needs needs) {
  if (needs == Needs::kNever || std::ranges::all_of(value, [](char c) { return IsAscii(c) && !IsAlphanumeric(c); }))
    return false;
  if (needs == Needs::kUnusual && !LooksUnusual(value)) return false;
  if (needs == Needs::kRandom && !LooksRandom(value)) return false;
  if (needs == Needs::kKeyText && !LooksLikeKeyText(value)) return false;
  return !IsLookalike(value, needs);
}

bool HasRandomRun(std::string_view text) {
  constexpr size_t kShortest = 60;
  size_t start = 0;
  for (size_t at = 0; at <= text.size(); ++at) {
    if (at < text.size() && (IsAlphanumeric(text[at]) || text[at] == '+' || text[at] == '/')) continue;
    if (at - start >= kShortest && ChangesOften(text.substr(start, at - start))) return true;
    start = at + 1;
  }
  return false;
}

Span ReadValue(std::string_view text, size_t start, char open_quote) {
  // As in Python's b'...' and bash's $'...'.
  const bool has_prefix = start + 1 < text.size() && IsOneOf(text[start], "bfru$") && IsQuote(text[start + 1]);
  if (has_prefix) ++start;
  const size_t mark = start + BackslashesAt(text, start);
  if (mark < text.size() && IsQuote(text[mark])) {
    const bool tripled = text.substr(mark).starts_with(std::string(3, text[mark]));
    const size_t begin = mark + (tripled ? 3 : 1);
    return {begin, ClosingQuote(text, begin, Span{start, begin}.Of(text))};
  }
  const Span bare = ReadBareValue(text, start);
  const bool may_go_on = open_quote != 0 && text.substr(bare.end).starts_with(' ');
  if (!may_go_on) return bare;
  const std::string_view near = text.substr(0, bare.end + kLongestLookalike);
  const size_t end = ClosingQuote(near, bare.end, {&open_quote, 1});
  if (!near.substr(end).starts_with(open_quote)) return bare;
  return {start, end};
}

}  // namespace culprit::privacy
