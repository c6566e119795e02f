#include "engine/match/tracebacks.h"

#include <algorithm>

#include "base/strings.h"
#include "engine/match/line_shapes.h"

namespace culprit::match {
namespace {

using Sequel = Handling::Sequel;

// A statement of several lines, its markers, and what other processes print between them.
constexpr int kMostLinesAfterFrame = 24;

constexpr std::string_view kFrameStart = "File \"";

// An exception group draws a bar before each line.
std::string_view WithoutBar(std::string_view text) { return text.starts_with("| ") ? TrimLeft(text.substr(1)) : text; }

// Nearly every line of a log is ruled out by its two ends.
bool MayOpen(std::string_view text) {
  return text.starts_with(kFrameStart) || text.starts_with("Trac") || text.ends_with("ast)") || text.ends_with("st):");
}

bool IsHeading(std::string_view text) {
  return text.starts_with("Traceback (most recent call last)") ||
         (text.ends_with(" last):") && shape::Has(text, shape::kStampedHeading));
}

// IPython's heading names the exception: "KeyError    Traceback (most recent call last)". Empty for any other line.
std::string_view NameInHeading(std::string_view text) {
  constexpr std::string_view kEnd = " Traceback (most recent call last)";
  if (!text.ends_with(kEnd)) return {};
  const std::string_view name = TrimRight(text.substr(0, text.size() - kEnd.size()));
  return shape::Has(name, shape::kAnyName) && !name.ends_with(':') ? name : "";
}

// One process's place in a traceback.
struct Reader {
  enum class Link : uint8_t { kNone, kCause, kDuringHandling };

  std::optional<Traceback> open;
  bool has_frame = false;
  // Only its statement has come since the last frame.
  bool after_frames = false;
  uint8_t frame_indentation = 0;
  int lines_after_frame = 0;
  // The last frame's statement is a `raise`.
  bool raises = false;

  // What IPython's heading called the open traceback's exception.
  std::string_view name;

  uint32_t previous_line = 0;
  // A logger announced the chain.
  bool is_announced = false;
  // The tracebacks of the chain that ended last, and how the open one is said to follow from them.
  std::vector<size_t> chain;
  Link link = Link::kNone;
};

class Finder {
 public:
  explicit Finder(const text::Lines& lines) : lines_(lines), readers_(lines.process_names().size()) {}

  Tracebacks Find() {
    for (uint32_t index = 0; index < lines_.all().size(); ++index) {
      Reader& reader = readers_[lines_.all()[index].process];
      const std::string_view text = WithoutBar(Text(index));
      if (text.empty()) continue;
      if (!reader.open && reader.chain.empty() && !MayOpen(text)) {
        reader.previous_line = index;
        continue;
      }
      if (text.starts_with(kFrameStart)) {
        ReadFrame(reader, index);
      } else if (IsHeading(text)) {
        // Ranks without prefixes mix their tracebacks, and the one in hand is as good as the new one.
        if (!reader.has_frame) Open(reader, index);
      } else if (const std::string_view name = NameInHeading(text); !name.empty()) {
        Open(reader, index);
        reader.name = name;
      } else if (reader.open) {
        reader.name.empty() ? ReadInside(reader, index) : AwaitName(reader, index);
      } else if (!reader.chain.empty()) {
        ReadAfter(reader, index);
      }
      reader.previous_line = index;
    }
    return {std::move(found_), std::move(source_lines_)};
  }

 private:
  std::string_view Text(uint32_t index) const { return lines_.Text(lines_.all()[index]); }

  void Open(Reader& reader, uint32_t index) const {
    reader.open = {.first = index, .handling = {.uncaught = true}};
    reader.lines_after_frame = 0;
    reader.raises = false;
    reader.name = {};
    if (reader.link != Reader::Link::kNone) return;
    reader.chain.clear();
    const std::string_view above = reader.previous_line < index ? Text(reader.previous_line) : "";
    if (above.starts_with("Exception ignored ")) reader.open->handling = {.sequel = Sequel::kIgnored};
    reader.is_announced = shape::Has(above, shape::kErrorLevel);
  }

  void ReadFrame(Reader& reader, uint32_t index) const {
    const bool has_heading = reader.open.has_value();
    if (!has_heading) Open(reader, index);
    if (!reader.open) return;
    const std::string_view text = Text(index);
    if (!reader.has_frame && has_heading) {
      reader.open->handling.uncaught &= shape::Has(text, shape::kEntryFrame);
      reader.open->handling.ended_thread = shape::Has(text, shape::kThreadFrame);
      reader.open->handling.precedes_output = shape::Has(text, shape::kModuleRunner);
    }
    if (!reader.has_frame) reader.open->handling.at_prompt = shape::Has(text, shape::kPromptFrame);
    if (reader.open->handling.script == 0 && text.ends_with(", in <module>") && !text.starts_with("File \"<")) {
      reader.open->handling.script =
          StableHash(BaseName(text.substr(0, text.rfind("\", line ")).substr(kFrameStart.size())));
    }
    if (!shape::Has(text, shape::kForeignFrame)) reader.open->own_frame = index;
    reader.has_frame = reader.after_frames = true;
    reader.frame_indentation = lines_.all()[index].indentation;
    reader.lines_after_frame = 0;
    reader.raises = false;
  }

  void ReadInside(Reader& reader, uint32_t index) {
    const std::string_view text = Text(index);
    // Python indents every frame, so one at the margin starts a paste, and tells nothing of the lines below it.
    const bool is_misaligned = reader.frame_indentation == 0 && shape::Has(text, shape::kExceptionName);
    const bool is_source =
        reader.has_frame && lines_.all()[index].indentation > reader.frame_indentation && !is_misaligned;
    const bool ends_frames = reader.after_frames && lines_.all()[index].indentation < reader.frame_indentation;
    const bool is_exception = shape::Has(text, shape::kExceptionName) ||
                              (ends_frames && shape::Has(text, shape::kAnyName) && !IsOtherOutput(index));
    if (reader.has_frame && !is_source && is_exception) return Close(reader, index);
    // A bare AssertionError leaves its statement to say what is wrong.
    if (is_source && reader.after_frames && !text.starts_with("assert ")) source_lines_.push_back(index);
    reader.after_frames &= is_source;
    // A statement that shares its line with `try:` has a handler, even at the top of its process.
    if (is_source && reader.open && text.starts_with("try: ")) reader.open->handling.uncaught = false;
    if (++reader.lines_after_frame == 1) reader.raises = text.starts_with("raise ");
    if (reader.lines_after_frame > kMostLinesAfterFrame) reader = {};
  }

  // A tool's "name: text" reads like an exception in lower case, but the traceback goes on below it.
  bool IsOtherOutput(uint32_t index) const {
    if (shape::Has(Text(index), shape::kLogger)) return true;
    const std::vector<text::Line>& all = lines_.all();
    const std::string_view name = Text(index).substr(0, Text(index).find(':'));
    for (uint32_t below = index + 1; below < std::min<size_t>(all.size(), index + kMostLinesAfterFrame); ++below) {
      const std::string_view text = Text(below);
      if (text.empty() || text.starts_with(name) || text::AreOfDifferentProcesses(all[index], all[below])) continue;
      return text.starts_with(kFrameStart) || (Contains(text, "Error") && shape::Has(text, shape::kExceptionName));
    }
    return false;
  }

  // IPython quotes whole passages of source, so only the name tells where they end.
  void AwaitName(Reader& reader, uint32_t index) {
    constexpr int kLongestTraceback = 600;
    const std::string_view text = Text(index);
    if (text.substr(0, text.find(':')) == reader.name) return Close(reader, index);
    if (++reader.lines_after_frame > kLongestTraceback) reader = {};
  }

  void ReadAfter(Reader& reader, uint32_t index) {
    constexpr uint32_t kLongestMessage = 200;
    const std::string_view text = Text(index);
    Traceback& latest = found_[reader.chain.back()];
    if (text.starts_with("During handling of the above exception")) reader.link = Reader::Link::kDuringHandling;
    if (text.starts_with("The above exception was the direct cause")) reader.link = Reader::Link::kCause;
    if (reader.link != Reader::Link::kNone && latest.last == latest.exception) latest.last = index;
    if (index - latest.exception > kLongestMessage) reader = {};
  }

  void Close(Reader& reader, uint32_t index) {
    Traceback traceback = reader.open.value_or(Traceback());
    traceback.exception = traceback.last = index;
    traceback.handling.announced = reader.is_announced;
    const Sequel sequel = reader.chain.empty() ? Sequel::kNone : SequelOf(reader, index);
    for (size_t earlier : reader.chain) Chain(found_[earlier], traceback, sequel);
    reader.chain.push_back(found_.size());
    found_.push_back(traceback);
    reader = {.is_announced = reader.is_announced, .chain = std::move(reader.chain)};
  }

  // Of the chain's last exception, which the one at `next` follows.
  Sequel SequelOf(const Reader& reader, uint32_t next) const {
    const std::string_view earlier = Text(found_[reader.chain.back()].exception);
    if (reader.link != Reader::Link::kDuringHandling) return Sequel::kNone;
    if (shape::Has(earlier, shape::kImportError) && shape::Has(Text(next), shape::kImportError)) return Sequel::kNone;
    if (shape::Has(earlier, shape::kSystemError) && shape::Has(Text(next), shape::kSystemError))
      return Sequel::kReworded;
    return reader.raises && !shape::Has(Text(next), shape::kLogicError) ? Sequel::kReworded : Sequel::kHandled;
  }

  static void Chain(Traceback& earlier, Traceback& later, Sequel sequel) {
    if (earlier.handling.sequel == Sequel::kIgnored) later.handling = earlier.handling;
    later.first = earlier.first;
    sequel = std::max(earlier.handling.sequel, sequel);
    earlier.handling = later.handling;
    earlier.handling.sequel = sequel;
    if (!earlier.own_frame) earlier.own_frame = later.own_frame;
  }

  const text::Lines& lines_;
  std::vector<Reader> readers_;
  std::vector<Traceback> found_;
  std::vector<uint32_t> source_lines_;
};

}  // namespace

Tracebacks FindTracebacks(const text::Lines& lines) { return Finder(lines).Find(); }

}  // namespace culprit::match
