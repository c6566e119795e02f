#include "engine/text/lines.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "engine/text/byte_masks.h"
#include "engine/text/to_utf8.h"

namespace culprit::text {
namespace {

constexpr size_t kPadding = ByteMasks::kSize + 1;

// What a marked byte says about its line.
constexpr std::array<uint8_t, 256> kHoldsByByte = [] {
  std::array<uint8_t, 256> holds{};
  for (size_t byte = 0; byte < holds.size(); ++byte) holds[byte] = byte < ' ' ? Line::kControl : Line::kNonAscii;
  holds['\x1b'] = Line::kEscape;
  holds['\r'] = Line::kReturn;
  holds['\t'] = Line::kTab;
  holds[' '] = Line::kSpaced;
  holds['|'] = Line::kBar;
  return holds;
}();

// The bytes, other than line ends, that a repair cares about. Of a run that is not ASCII only the last is marked.
[[gnu::always_inline]] inline uint64_t Marks(const ByteMasks& masks) {
  const uint64_t spaces = masks.Equal(' ');
  // Ten changes in a row between a space and something else.
  uint64_t spaced = spaces ^ spaces >> 1;
  for (int shift : {1, 2, 4, 2}) spaced &= spaced >> shift;
  const uint64_t unusual = masks.Where([](ByteMasks::Part part, ByteMasks::Part next) {
    const auto ends_line = (part == '\n') | ((part == '\r') & (next == '\n'));
    return ((part < ' ') & ~ends_line & ((part & next) >= 0)) | (part == '|');
  });
  return unusual | ((spaced | spaced << 1) & spaces);
}

uint8_t HoldsAt(const char* bytes, uint64_t marks) {
  uint8_t holds = 0;
  for (; marks != 0; marks &= marks - 1) holds |= kHoldsByByte[static_cast<uint8_t>(bytes[std::countr_zero(marks)])];
  return holds;
}

}  // namespace

void Lines::Assign(std::string bytes) {
  constexpr size_t kShortLine = 48;
  buffer_ = std::move(bytes);
  if (!buffer_.empty() && !buffer_.ends_with('\n')) buffer_ += '\n';
  const auto size = static_cast<uint32_t>(buffer_.size());
  buffer_.append(kPadding, ' ');
  lines_.clear();
  lines_.reserve(size / kShortLine);
  in_order_ = true;

  const char* const first = buffer_.data();
  Line line;
  for (uint32_t at = 0; at < size; at += ByteMasks::kSize) {
    const ByteMasks masks(first + at);
    uint64_t marks = Marks(masks);
    for (uint64_t ends = masks.Equal('\n'); ends != 0; ends &= ends - 1) {
      const uint64_t through_end = ends ^ (ends - 1);
      const uint32_t end = at + std::countr_zero(ends);
      line.holds |= HoldsAt(first + at, marks & through_end);
      line.size = end - line.begin - (end > 0 && first[end - 1] == '\r' ? 1 : 0);
      lines_.emplace_back() = line;
      line = {.begin = end + 1, .number = line.number + 1};
      marks &= ~through_end;
    }
    line.holds |= HoldsAt(first + at, marks);
  }
}

uint16_t Lines::NumberOf(const ProcessTag& process) {
  std::string name = std::string(process.kind).append(" ").append(process.name);
  if (const auto known = process_numbers_.find(name); known != process_numbers_.end()) return known->second;
  if (process_names_.size() > UINT16_MAX) return 0;
  const auto number = static_cast<uint16_t>(process_names_.size());
  process_numbers_.emplace(name, number);
  // A prefix may come off before the code page is undone.
  process_names_.push_back(AsUtf8(name));
  return number;
}

void Lines::Replace(Line& line, std::string_view text) {
  if (text.size() > line.size) {
    line.begin = static_cast<uint32_t>(buffer_.size());
    buffer_.append(text.size() + kPadding, ' ');
    in_order_ = false;
  }
  text.copy(buffer_.data() + line.begin, text.size());
  line.size = static_cast<uint32_t>(text.size());
  // What was there must not seem to go on with the text's last character.
  buffer_[line.end()] = '\n';
  // Before that line end, a last "\r" gets no mark.
  line.holds = text.ends_with('\r') ? Line::kReturn : 0;
  for (size_t at = 0; at < text.size(); at += ByteMasks::kSize) {
    const size_t beyond = ByteMasks::kSize - std::min(ByteMasks::kSize, text.size() - at);
    const char* const chunk = buffer_.data() + line.begin + at;
    line.holds |= HoldsAt(chunk, Marks(ByteMasks(chunk)) & ~uint64_t{0} >> beyond);
  }
}

void Lines::Continue(Line& line, bool with_space, const Line& rest) {
  // The line end between the two makes room for the space.
  if (with_space) buffer_[line.begin + line.size++] = ' ';
  std::memmove(buffer_.data() + line.end(), buffer_.data() + rest.begin, rest.size);
  line.size += rest.size;
  line.holds |= rest.holds;
}

void Lines::Pack() {
  if (in_order_) return;
  std::string packed;
  packed.reserve(buffer_.size());
  for (Line& line : lines_) {
    const std::string_view text = Text(line);
    line.begin = static_cast<uint32_t>(packed.size());
    packed.append(text).push_back('\n');
  }
  buffer_ = std::move(packed.append(kPadding, ' '));
  in_order_ = true;
}

}  // namespace culprit::text
