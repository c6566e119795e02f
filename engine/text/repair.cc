#include "engine/text/repair.h"

#include <algorithm>

#include "base/strings.h"
#include "base/utf8.h"
#include "engine/text/cmake_paragraphs.h"
#include "engine/text/code_pages.h"
#include "engine/text/hard_wraps.h"
#include "engine/text/prefixes.h"
#include "engine/text/progress_bars.h"
#include "engine/text/records.h"
#include "engine/text/terminal_codes.h"
#include "engine/text/wide_text.h"
#include "engine/text/windows_records.h"

namespace culprit::text {
namespace {

void Narrow(Block& block) {
  const std::string_view bytes = block.bytes;
  if (bytes.find('\0') == std::string_view::npos) return;
  thread_local std::string narrow;
  narrow.clear();
  NarrowUtf16(bytes.substr(0, block.own_begin), narrow);
  if (!narrow.empty() && !narrow.ends_with('\n')) narrow += '\n';
  const size_t own_begin = narrow.size();
  NarrowUtf16(bytes.substr(block.own_begin, block.own_end - block.own_begin), narrow);
  const size_t own_end = narrow.size();
  NarrowUtf16(bytes.substr(block.own_end), narrow);
  block.bytes.swap(narrow);
  block.own_begin = own_begin;
  block.own_end = own_end;
}

bool IsCollected(const Lines& lines) {
  const auto is_collected = [&](const Line& line) {
    const std::string_view text = lines.Text(line);
    return text.empty() || MayBeRecord(text) || WithoutOuterPrefix(text).text.size() < text.size();
  };
  return std::ranges::all_of(lines.all(), is_collected);
}

// Takes off one collector's layer. A continuation that happens to start like a prefix keeps it, since others lack it.
bool PeelLayer(Lines& lines) {
  bool peeled = false;
  for (Line& line : lines.all()) {
    const uint32_t size = line.size;
    if (!UnpackCollectorRecord(lines, line)) lines.Narrow(line, WithoutOuterPrefix(lines.Text(line)));
    StripTerminalCodes(lines, line);
    peeled |= line.size < size;
  }
  return peeled;
}

// A wrap can be the last thing that happened to a log, or lie under its colours and its collectors' prefixes.
Seam UnwrapOutside(Lines& lines, Reading reading, const HidesFailure& hides_failure) {
  const auto is_coloured = [](const Line& line) { return line.HoldsAny(Line::kEscape); };
  if (IsCollected(lines) || std::ranges::any_of(lines.all(), is_coloured)) {
    UnwrapWholeBlock(lines, Reading::kCautious, hides_failure);
    for (Line& line : lines.all()) StripTerminalCodes(lines, line);
    while (IsCollected(lines) && PeelLayer(lines)) continue;
  }
  return UnwrapWholeBlock(lines, reading, hides_failure);
}

// Removes what collectors and terminals put around a line, from the outside in.
void Peel(Lines& lines, Line& line) {
  do {
    StripTerminalCodes(lines, line);
    lines.DropCollectorPrefixes(line);
  } while (UnpackCollectorRecord(lines, line) || CloseUpSpacedText(lines, line));
}

// False for most lines, and only where Peel would change nothing.
bool MayNeedPeeling(const Lines& lines, const Line& line) {
  const std::string_view text = lines.Text(line);
  return line.HoldsAny(~(Line::kNonAscii | Line::kReturn)) || MayBeRecord(text) || MayHavePrefix(text) ||
         HasShownCodes(text);
}

void Tidy(Lines& lines, Line& line) {
  // French messages, and anything copied from a web page, have no-break spaces.
  if (line.HoldsAny(Line::kNonAscii) && Contains(lines.Text(line), "\u00A0")) {
    lines.Replace(line, ReplaceAll(lines.Text(line), "\u00A0", " "));
  }
  const uint32_t begin = line.begin;
  const std::string_view trimmed = Trim(lines.Text(line));
  if (!line.HoldsAny(Line::kBar) && !MayHaveDecoration(trimmed)) {
    lines.Narrow(line, trimmed);
  } else {
    lines.Narrow(line, WithoutDecoration(lines.Text(line)));
  }
  line.indentation = static_cast<uint8_t>(std::min<uint32_t>(line.begin - begin, UINT8_MAX));
  if (line.HoldsAny(Line::kTab)) RestoreErrorListRow(lines, line);
}

}  // namespace

Repaired Repair(Block block, const std::string& encoding, Reading reading, const HidesFailure& hides_failure) {
  Lines lines;
  Narrow(block);
  const bool ends_in_line = block.own_end > block.own_begin && block.bytes[block.own_end - 1] != '\n';
  lines.Assign(std::move(block.bytes));
  const auto first_from = [&](size_t offset) {
    return static_cast<uint32_t>(std::ranges::lower_bound(lines.all(), offset, {}, &Line::begin) - lines.all().begin());
  };
  OwnLines own{first_from(block.own_begin), first_from(block.own_end)};
  own.line_ends = own.end - own.begin - (ends_in_line ? 1 : 0);
  // A byte order mark takes no column, so it must go before the line is measured.
  if (!lines.all().empty()) lines.Narrow(lines.all().front(), WithoutByteOrderMark(lines.Text(lines.all().front())));
  DropOtherMembers(lines);

  const Seam doubt = MayBeWrappedWhole(lines) ? UnwrapOutside(lines, reading, hides_failure) : Seam::kNewLine;
  DecodeCodePage(lines, encoding);
  for (Line& line : lines.all()) {
    if (MayNeedPeeling(lines, line)) Peel(lines, line);
  }
  SplitProgressBars(lines);
  lines.Pack();
  UnwrapPassages(lines, hides_failure);
  JoinCMakeParagraphs(lines);
  for (Line& line : lines.all()) Tidy(lines, line);
  UnpackPowerShellRecords(lines);
  return {std::move(lines), own, doubt};
}

}  // namespace culprit::text
