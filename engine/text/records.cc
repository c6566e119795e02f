#include "engine/text/records.h"

#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <optional>

#include "base/strings.h"
#include "engine/text/shapes.h"
#include "engine/text/to_utf8.h"

namespace culprit::text {
namespace {

// Stops at the record's message.
class MessageFinder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, MessageFinder> {
 public:
  bool Key(const char* name, rapidjson::SizeType size, bool /*copy*/) {
    const std::string_view key(name, size);
    at_level_ = key == "level" || key == "severity";
    at_message_ = key == "log" || key == "message" || key == "MESSAGE" || key == "msg" || key == "textPayload" ||
                  (key == "data" && names_stream_);
    names_stream_ |= key == "stream_name";
    return true;
  }

  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    const std::string_view value(text, size);
    if (at_level_) is_error = value == "error" || value == "ERROR" || value == "fatal" || value == "FATAL";
    if (at_message_) message.emplace(value);
    if (!at_message_ && Contains(value, "\n")) passages.append(value).push_back('\n');
    return !at_message_;
  }

  bool Default() {
    at_message_ = at_level_ = false;
    return true;
  }

  std::optional<std::string> message;
  // The other values that have several lines.
  std::string passages;
  bool is_error = false;

 private:
  bool at_message_ = false;
  bool at_level_ = false;
  bool names_stream_ = false;
};

// The parts of a message of several lines share one physical line, as carriage returns' do.
void ReplaceWithLines(std::string message, Lines& lines, Line& line) {
  while (message.ends_with('\n') || message.ends_with('\r')) message.pop_back();
  std::ranges::replace(message, '\n', '\r');
  lines.Replace(line, message);
}

// `object` may be a view of the line.
bool UnpackJson(std::string_view object, Lines& lines, Line& line) {
  rapidjson::MemoryStream stream(object.data(), object.size());
  thread_local rapidjson::Reader reader;
  MessageFinder finder;
  reader.Parse<rapidjson::kParseIterativeFlag>(stream, finder);
  // A log that is one record wraps a command's output, under whatever name.
  if (lines.all().size() == 1 && !finder.passages.empty()) {
    finder.message = finder.passages + finder.message.value_or("");
  }
  if (!finder.message) return false;
  // A structured logger's message need not say that it is an error.
  ReplaceWithLines((finder.is_error ? "ERROR: " : "") + *finder.message, lines, line);
  return true;
}

// Kaggle writes a list with a record on each line, after the bracket or the comma.
bool IsKaggleRecord(std::string_view text) {
  return text.size() > 1 && text.substr(1).starts_with(R"({"stream_name":)");
}

// Of an indented record, as the clouds' command lines print them.
bool IsMessageMember(std::string_view text) {
  if (!text.starts_with("  ") || (!text.ends_with('"') && !text.ends_with("\","))) return false;
  const std::string_view member = TrimLeft(text);
  return member.starts_with(R"("message": ")") || member.starts_with(R"("textPayload": ")");
}

// CloudWatch's export starts each row with milliseconds since 1970.
constexpr std::string_view kCsvTime = "9999999999999,";

bool IsCsvRow(std::string_view text) {
  return text.size() >= kCsvTime.size() && text[kCsvTime.size() - 1] == ',' && StartsWithShape(text, kCsvTime);
}

bool UnpackCsvRow(Lines& lines, Line& line) {
  std::string_view message = lines.Text(line).substr(kCsvTime.size());
  lines.Narrow(line, message);
  if (!message.starts_with('"')) return true;
  message.remove_prefix(1);
  // Quotation marks inside are doubled. A message that holds a line end is closed on a later line.
  size_t end = message.find('"');
  while (end != std::string_view::npos && message.substr(end).starts_with("\"\"")) end = message.find('"', end + 2);
  message = message.substr(0, end);
  lines.Replace(line, ReplaceAll(message, "\"\"", "\""));
  return true;
}

// What Python prints of a command's captured output: b'first\nsecond\n'.
bool IsBytesLiteral(std::string_view text) {
  const bool is_quoted = text.size() > 2 && text[0] == 'b' && IsOneOf(text[1], "'\"") && text.back() == text[1];
  return is_quoted && Contains(text, "\\n");
}

bool UnpackBytesLiteral(Lines& lines, Line& line) {
  const std::string_view text = lines.Text(line).substr(2, line.size - 3);
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\\' || at + 1 == text.size()) {
      bytes += text[at];
    } else if (const char mark = text[++at]; mark == 'x') {
      const std::string_view digits = text.substr(at + 1, 2);
      uint8_t byte = '?';
      std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16);
      bytes += static_cast<char>(byte);
      at += digits.size();
    } else {
      bytes += IsOneOf(mark, "nr") ? '\n' : mark == 't' ? '\t' : mark;
    }
  }
  ReplaceWithLines(AsUtf8(bytes), lines, line);
  return true;
}

bool UnpackJobAndStep(Lines& lines, Line& line) {
  const std::string_view text = lines.Text(line);
  const size_t tab = text.find('\t', text.find('\t') + 1);
  if (tab == std::string_view::npos) return false;
  std::string_view rest = text.substr(tab + 1);
  if (rest.starts_with("\uFEFF")) rest.remove_prefix(3);
  if (!StartsWithShape(rest, "9999-99-99T99:99:99.#Z")) return false;
  lines.Narrow(line, rest);
  return true;
}

enum class Record { kNone, kJson, kKaggle, kMember, kCsvRow, kBytes };

Record RecordOf(std::string_view text) {
  switch (text.empty() ? '\0' : text.front()) {
    case '{':
      return text.starts_with("{\"") ? Record::kJson : Record::kNone;
    case '[':
    case ',':
      return IsKaggleRecord(text) ? Record::kKaggle : Record::kNone;
    case ' ':
      return IsMessageMember(text) ? Record::kMember : Record::kNone;
    case 'b':
      return IsBytesLiteral(text) ? Record::kBytes : Record::kNone;
    default:
      return IsCsvRow(text) ? Record::kCsvRow : Record::kNone;
  }
}

}  // namespace

bool MayBeRecord(std::string_view text) { return RecordOf(text) != Record::kNone; }

bool UnpackCollectorRecord(Lines& lines, Line& line) {
  const std::string_view text = lines.Text(line);
  const Record record = RecordOf(text);
  if (record == Record::kJson && text.ends_with('}')) return UnpackJson(text, lines, line);
  if (record == Record::kKaggle) return UnpackJson(text.substr(1), lines, line);
  if (record == Record::kMember) return UnpackJson(std::string("{").append(text), lines, line);
  if (record == Record::kCsvRow) return UnpackCsvRow(lines, line);
  if (record == Record::kBytes) return UnpackBytesLiteral(lines, line);
  return line.HoldsAny(Line::kTab) && !text.starts_with('\t') && UnpackJobAndStep(lines, line);
}

void DropOtherMembers(Lines& lines) {
  // Fewer may be a server's answer, whose other members matter.
  constexpr int kLeastRecords = 3;
  const auto is_json = [&](const Line& line) {
    const std::string_view text = TrimLeft(lines.Text(line));
    return text.empty() || IsOneOf(text.front(), "{}[]\"");
  };
  const auto is_message = [&](const Line& line) { return IsMessageMember(lines.Text(line)); };
  if (std::ranges::all_of(lines.all(), is_json) && std::ranges::count_if(lines.all(), is_message) >= kLeastRecords) {
    std::erase_if(lines.all(), std::not_fn(is_message));
  }
}

}  // namespace culprit::text
