#include "base/privacy/named_secrets.h"

#include <algorithm>
#include <array>
#include <optional>

#include "base/privacy/clues.h"
#include "base/privacy/secret_values.h"
#include "base/strings.h"
#include "base/table_patterns.h"
#include "kb/tables/secret_spelling.h"
#include "kb/tables/secret_word.h"

namespace culprit::privacy {
namespace {

using tables::kSecretSpelling;
using tables::kSecretWord;
using tables::RowNamed;

// How far from a name its spelling is looked for, in bytes.
constexpr size_t kReach = 200;

enum class Kind : uint8_t { kPassword, kToken, kHint };

constexpr std::array kWordsByKind = {RowNamed(kSecretWord, "password").words, RowNamed(kSecretWord, "token").words,
                                     RowNamed(kSecretWord, "hint").words};
constexpr std::string_view kSecretBefore = RowNamed(kSecretWord, "secret before").words;
constexpr std::string_view kHarmlessBefore = RowNamed(kSecretWord, "harmless before").words;
constexpr std::string_view kPublicBefore = RowNamed(kSecretWord, "public before").words;
constexpr std::string_view kVerdicts = RowNamed(kSecretWord, "verdict").words;
constexpr std::string_view kSuffixes = RowNamed(kSecretWord, "suffix").words;
constexpr std::string_view kHashLabels = RowNamed(kSecretWord, "hash label").words;

const Clues& WordClues() {
  static const Clues* const clues = [] {
    auto* made = new Clues();
    for (size_t kind = 0; kind < kWordsByKind.size(); ++kind) {
      for (std::string_view word : Split(kWordsByKind[kind], ' ')) made->Add(word, kind);
    }
    return made;
  }();
  return *clues;
}

bool IsListed(std::string_view word, std::string_view list) {
  return std::ranges::count(Split(list, ' '), ToLower(word)) > 0;
}

bool IsJoiner(char c) { return c == '_' || c == '-' || c == '.'; }
bool IsNameCharacter(char c) { return IsAlphanumeric(c) || IsJoiner(c); }
bool IsValueCharacter(char c) { return IsNameCharacter(c) || c == '+' || c == '/' || c == '~' || c == '%'; }

size_t SkipWhile(std::string_view text, size_t at, bool (*is)(char)) {
  while (at < text.size() && is(text[at])) ++at;
  return at;
}

// Whether the words of a name part here, as in api_key, apiKey and APIKey.
bool IsBetweenWords(std::string_view text, size_t at) {
  if (at == 0 || at == text.size() || !IsLetter(text[at - 1]) || !IsLetter(text[at])) return true;
  const bool starts_capitalized_word = at + 1 < text.size() && IsLower(text[at + 1]);
  return IsUpper(text[at]) && (IsLower(text[at - 1]) || starts_capitalized_word);
}

// The word that ends at `end`, or one joiner or space before it.
std::string_view WordBefore(std::string_view text, size_t end) {
  if (end > 0 && (IsJoiner(text[end - 1]) || text[end - 1] == ' ')) --end;
  if (end == 0 || !IsLetter(text[end - 1])) return {};
  size_t begin = end - 1;
  while (!IsBetweenWords(text, begin)) --begin;
  return Span{begin, end}.Of(text);
}

bool IsVerdict(std::string_view text, Span word) {
  const bool stands_alone = word.begin == 0 || !IsNameCharacter(text[word.begin - 1]);
  return stands_alone && text.substr(word.end).starts_with(':') && std::ranges::all_of(word.Of(text), IsUpper) &&
         IsListed(word.Of(text), kVerdicts);
}

// What the word says in this place, if anything.
std::optional<Kind> KindOf(std::string_view text, Span word, Kind listed) {
  // "PGPASSWORD" names a secret, but "bypass" and "monkey" do not.
  constexpr size_t kShortestRunOn = 5;
  const bool stands_apart = word.end - word.begin >= kShortestRunOn || IsBetweenWords(text, word.begin);
  if (!stands_apart || !IsBetweenWords(text, word.end) || IsVerdict(text, word)) return std::nullopt;
  const std::string_view before = WordBefore(text, word.begin);
  if (listed == Kind::kToken && IsListed(before, kHarmlessBefore)) return Kind::kHint;
  if (listed != Kind::kHint) return listed;
  if (IsListed(before, kPublicBefore)) return std::nullopt;
  const bool is_key = ToLower(word.Of(text)) == "key";
  return is_key && IsListed(before, kSecretBefore) ? Kind::kToken : Kind::kHint;
}

// Past what can follow the word in a secret's name, as in API_KEY_2 and DB_PASSWORD_PROD.
size_t NameEnd(std::string_view text, size_t end) {
  end = SkipWhile(text, end, IsDigit);
  const size_t begin = end < text.size() && IsJoiner(text[end]) ? end + 1 : end;
  const std::string_view suffix = Span{begin, SkipWhile(text, begin, IsAlphanumeric)}.Of(text);
  const bool belongs = !suffix.empty() && (std::ranges::all_of(suffix, IsDigit) || IsListed(suffix, kSuffixes));
  return belongs ? begin + suffix.size() : end;
}

// The quotation mark that stands right before the name which ends `lead`, or 0.
char QuoteBeforeName(std::string_view lead) {
  const auto before = std::find_if_not(lead.rbegin(), lead.rend(), IsNameCharacter);
  return before != lead.rend() && IsQuote(*before) ? *before : '\0';
}

std::optional<Span> ValueSpelledAs(size_t row, std::string_view text, size_t name_end) {
  std::array<re2::StringPiece, 2> groups;
  const RE2& after = PatternInRow<kSecretSpelling, &tables::SecretSpelling::after>(row);
  const size_t limit = std::min(text.size(), name_end + kReach);
  if (!after.Match(text, name_end, limit, RE2::ANCHOR_START, groups.data(), 2)) return std::nullopt;
  const size_t lead_start = name_end - std::min(name_end, kReach);
  const std::string_view lead = Span{lead_start, name_end}.Of(text);
  if (!kSecretSpelling[row].lead.empty() &&
      !RE2::PartialMatch(lead, PatternInRow<kSecretSpelling, &tables::SecretSpelling::lead>(row))) {
    return std::nullopt;
  }
  const auto start = static_cast<size_t>(groups[1].data() - text.data());
  if (!groups[1].empty()) return Span{start, start + groups[1].size()};
  const bool quote_is_open = std::ranges::none_of(Span{name_end, start}.Of(text), IsQuote);
  return ReadValue(text, start, quote_is_open ? QuoteBeforeName(lead) : '\0');
}

std::optional<Span> SpelledValue(std::string_view text, size_t name_end, Kind kind) {
  if (kind == Kind::kHint || name_end == text.size() || IsNameCharacter(text[name_end])) return std::nullopt;
  for (size_t row = 0; row < std::size(kSecretSpelling); ++row) {
    const tables::SecretSpelling& spelling = kSecretSpelling[row];
    const Needs needs = NeedsNamed(kind == Kind::kPassword ? spelling.password : spelling.token);
    if (needs == Needs::kNever || !Contains(spelling.next, text.substr(name_end, 1))) continue;
    const std::optional<Span> value = ValueSpelledAs(row, text, name_end);
    if (value && IsSecret(value->Of(text), needs)) return value;
  }
  return std::nullopt;
}

bool AnnouncesHash(std::string_view word) { return IsListed(word.substr(word.find_last_of("_-./") + 1), kHashLabels); }

// The first random value among the next few words of the line, unless it is said to be a hash.
std::optional<Span> RandomValueAfter(std::string_view text, size_t at, Kind kind) {
  const std::string_view near = text.substr(0, at + kReach);
  Span word{at, SkipWhile(near, at, IsValueCharacter)};
  // As in the path /token/VALUE.
  const Span run_on{std::min(at + 1, word.end), word.end};
  const bool is_run_on_value = kind != Kind::kHint && word.end > at && !IsAlphanumeric(text[at]) &&
                               std::ranges::all_of(run_on.Of(text), IsAlphanumeric);
  if (is_run_on_value && IsSecret(run_on.Of(text), Needs::kRandom)) return run_on;

  for (int words_left = kind == Kind::kHint ? 2 : 5; words_left > 0; --words_left) {
    const bool is_hash = AnnouncesHash(word.Of(text));
    const size_t begin = SkipWhile(near, word.end, [](char c) { return c != '\n' && !IsValueCharacter(c); });
    if (begin >= near.size() || text[begin] == '\n') break;
    word = {begin, SkipWhile(text, begin, IsValueCharacter)};
    Span value{begin, SkipWhile(text, word.end, [](char c) { return c == '='; })};
    while (value.end > begin && text[value.end - 1] == '.') --value.end;
    if (!is_hash && IsSecret(value.Of(text), Needs::kRandom)) return value;
    // Only a plain word, as in "key is", may stand between a hint and its value.
    if (kind == Kind::kHint && !std::ranges::all_of(word.Of(text), IsLetter)) break;
  }
  return std::nullopt;
}

}  // namespace

void FindNamedSecrets(std::string_view text, std::vector<Span>& found) {
  size_t read_up_to = 0;
  for (const Clues::Found& word : WordClues().In(text)) {
    if (word.span.begin < read_up_to) continue;
    const std::optional<Kind> kind = KindOf(text, word.span, static_cast<Kind>(word.row));
    if (!kind) continue;
    std::optional<Span> value = SpelledValue(text, NameEnd(text, word.span.end), *kind);
    // What is spelled out can be a mere lead-in, as in "token=Bearer VALUE".
    const bool may_lead_in = value && std::ranges::all_of(value->Of(text), IsLetter);
    if (may_lead_in) found.push_back(*value);
    if (!value || may_lead_in) value = RandomValueAfter(text, word.span.end, *kind);
    if (!value) continue;
    found.push_back(*value);
    // Reading a long value once for each name in it would take quadratic time.
    if (value->end - value->begin > kReach) read_up_to = value->end;
  }
}

}  // namespace culprit::privacy
