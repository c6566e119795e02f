#include "client/input/html_page.h"

#include <rapidjson/encodings.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include "base/strings.h"
#include "base/utf8.h"

namespace culprit::client {
namespace {

constexpr size_t kHeadBytes = 1024;
// Longer markup is left as text.
constexpr size_t kLongestMarkup = 2048;
constexpr size_t kLongestScript = 1 << 20;

// Only HTML's own names, since a page may hold `<module>` or `vector<int>` unescaped.
const LazyRE2 kTag = {
    R"((?i)<(/?(?:!doctype|\?xml|html|head|meta|link|title|script|style|body|main|nav|header|footer|section|div|p|br)"
    R"(|hr|h[1-6]|pre|code|tt|span|font|a|b|i|u|em|strong|img|ul|ol|li|table|thead|tbody|tr|td|th))(?:\s[^<>]*)?/?>)",
    RE2::Latin1};
const LazyRE2 kEndsLine = {"br|/(?:div|p|h[1-6]|pre|li|tr|title)"};
const LazyRE2 kReference = {R"(&(?:#(\d{1,7})|#[xX]([[:xdigit:]]{1,6})|([a-z]{2,4}));)", RE2::Latin1};

constexpr std::array<std::pair<std::string_view, char>, 6> kNamedCharacters = {
    {{"amp", '&'}, {"apos", '\''}, {"gt", '>'}, {"lt", '<'}, {"nbsp", ' '}, {"quot", '"'}}};

std::string Character(uint32_t code) {
  constexpr uint32_t kLastCode = 0x10FFFF;
  // A line end that the file does not have must not count as one.
  if (code == '\n') return "\r";
  struct {
    void Put(char byte) { bytes += byte; }
    std::string bytes;
  } utf8;
  rapidjson::UTF8<>::Encode(utf8, code == 0 || code > kLastCode ? '?' : code);
  return utf8.bytes;
}

// Consumes one at the start of `rest`, and returns what it stands for.
std::optional<std::string> TakeReference(re2::StringPiece& rest) {
  std::string decimal;
  std::string hex;
  std::string name;
  if (!RE2::Consume(&rest, *kReference, &decimal, &hex, &name)) return std::nullopt;
  if (name.empty()) return Character(hex.empty() ? std::stoul(decimal) : std::stoul(hex, nullptr, 16));
  const auto* named = std::ranges::find(kNamedCharacters, name, &std::pair<std::string_view, char>::first);
  return named == kNamedCharacters.end() ? "&" + name + ";" : std::string(1, named->second);
}

// Such as "/div"; empty for none.
std::string TakeTag(re2::StringPiece& rest) {
  std::string tag;
  return RE2::Consume(&rest, *kTag, &tag) ? ToLower(tag) : "";
}

void Drop(ByteSource& page, size_t size, std::string& text) {
  text.append(std::ranges::count(page.Peek().substr(0, size), '\n'), '\n');
  page.Skip(size);
}

// False if it does not end. The page was cut short then, and what follows may be the log.
bool DropContent(ByteSource& page, const std::string& tag, std::string& text) {
  const size_t end = page.Peek(kLongestScript).substr(0, kLongestScript).find("</" + tag);
  if (end != std::string_view::npos) Drop(page, end, text);
  return end != std::string_view::npos;
}

// Appends what the next tag, reference or run of text stands for. False at the page's end.
bool ReadPiece(ByteSource& page, std::string& text) {
  const std::string_view bytes = page.Peek(kLongestMarkup).substr(0, kLongestMarkup);
  if (bytes.empty()) return false;
  re2::StringPiece rest = bytes;
  if (const std::string tag = TakeTag(rest); !tag.empty()) {
    Drop(page, bytes.size() - rest.size(), text);
    if (RE2::FullMatch(tag, *kEndsLine)) text += '\r';
    if (tag == "/td") text += ' ';
    return tag == "script" || tag == "style" ? DropContent(page, tag, text) : tag != "/html";
  }
  const std::optional<std::string> character = TakeReference(rest);
  const std::string_view plain = bytes.substr(0, bytes.find_first_of("<&", 1));
  text += character ? *character : plain;
  page.Skip(character ? bytes.size() - rest.size() : plain.size());
  return true;
}

}  // namespace

bool IsHtmlPage(ByteSource& source) {
  static const LazyRE2 kStart = {R"((?is)^(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(?:!doctype html|html)[\s>])",
                                 RE2::Latin1};
  const std::string_view head = TrimLeft(WithoutByteOrderMark(source.Peek(kHeadBytes).substr(0, kHeadBytes)));
  return head.starts_with('<') && RE2::PartialMatch(head, *kStart);
}

void WritePageText(ByteSource& page, Diagnosis& diagnosis) {
  std::string text;
  while (ReadPiece(page, text)) {
    if (text.size() >= ByteSource::kChunkBytes) diagnosis.Write(std::exchange(text, {}));
  }
  diagnosis.Write(text);
}

}  // namespace culprit::client
