#include "client/input/html_page.h"

#include <rapidjson/encodings.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "base/strings.h"
#include "base/utf8.h"

namespace culprit::client {
namespace {

constexpr size_t kHeadBytes = 1024;
// Longer markup is left as text.
constexpr size_t kLongestMarkup = 2048;

// Only HTML's own names, since a page may hold `<module>` or `vector<int>` unescaped.
const LazyRE2 kTag = {
    R"((?i)<(/?)(!doctype|\?xml|html|head|meta|link|title|script|style|body|main|nav|header|footer|section|div|p|br)"
    R"(|hr|h[1-6]|pre|code|tt|span|font|a|b|i|u|em|strong|img|ul|ol|li|table|thead|tbody|tr|td|th)(?:\s[^<>]*)?/?>)",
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

class PageReader {
 public:
  // Appends what the start of `bytes` stands for, and returns how many of them that took.
  size_t Read(std::string_view bytes, std::string& text) {
    const size_t plain = has_ended_ ? bytes.size() : std::min(bytes.find_first_of("<&"), bytes.size());
    if (plain > 0) return Keep(bytes.substr(0, plain), text);
    re2::StringPiece rest = bytes.substr(0, kLongestMarkup);
    if (!ReadTag(rest, text) && !ReadReference(rest, text)) return Keep(bytes.substr(0, 1), text);
    const std::string_view markup(bytes.data(), rest.data());
    KeepLineEnds(markup, text);
    return markup.size();
  }

 private:
  static void KeepLineEnds(std::string_view bytes, std::string& text) {
    text.append(std::ranges::count(bytes, '\n'), '\n');
  }

  size_t Keep(std::string_view bytes, std::string& text) const {
    hidden_until_.empty() ? static_cast<void>(text += bytes) : KeepLineEnds(bytes, text);
    return bytes.size();
  }

  bool ReadTag(re2::StringPiece& rest, std::string& text) {
    std::string slash;
    std::string name;
    if (!RE2::Consume(&rest, *kTag, &slash, &name)) return false;
    const std::string tag = slash + ToLower(name);
    if (!hidden_until_.empty()) {
      if (tag == hidden_until_) hidden_until_.clear();
    } else if (tag == "script" || tag == "style") {
      hidden_until_ = "/" + tag;
    } else if (RE2::FullMatch(tag, *kEndsLine)) {
      text += '\r';
    } else if (tag == "/td") {
      text += ' ';
    }
    has_ended_ = tag == "/html" && hidden_until_.empty();
    return true;
  }

  bool ReadReference(re2::StringPiece& rest, std::string& text) const {
    std::string decimal;
    std::string hex;
    std::string name;
    if (!RE2::Consume(&rest, *kReference, &decimal, &hex, &name)) return false;
    if (name.empty()) {
      Keep(Character(hex.empty() ? std::stoul(decimal) : std::stoul(hex, nullptr, 16)), text);
      return true;
    }
    const auto* named = std::ranges::find(kNamedCharacters, name, &std::pair<std::string_view, char>::first);
    Keep(named == kNamedCharacters.end() ? "&" + name + ";" : std::string(1, named->second), text);
    return true;
  }

  // The tag that ends the script or style in hand.
  std::string hidden_until_;
  bool has_ended_ = false;
};

}  // namespace

bool IsHtmlPage(ByteSource& source) {
  static const LazyRE2 kStart = {R"((?is)^(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(?:!doctype html|html)[\s>])",
                                 RE2::Latin1};
  const std::string_view head = TrimLeft(WithoutByteOrderMark(source.Peek(kHeadBytes).substr(0, kHeadBytes)));
  return head.starts_with('<') && RE2::PartialMatch(head, *kStart);
}

void WritePageText(ByteSource& page, Diagnosis& diagnosis) {
  PageReader reader;
  std::string text;
  for (std::string_view bytes; !(bytes = page.Peek(kLongestMarkup)).empty();) {
    page.Skip(reader.Read(bytes, text));
    if (text.size() >= ByteSource::kChunkBytes) diagnosis.Write(std::exchange(text, {}));
  }
  diagnosis.Write(text);
}

}  // namespace culprit::client
