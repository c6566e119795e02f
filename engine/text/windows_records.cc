#include "engine/text/windows_records.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.h"
#include "engine/text/prefixes.h"

namespace culprit::text {
namespace {

constexpr size_t kCodeDigits = 4;

// C1083, LNK2019, MSB3721.
bool IsToolCode(std::string_view text) {
  return text.size() > kCodeDigits && text.size() <= kCodeDigits + 3 &&
         std::ranges::all_of(text.substr(0, text.size() - kCodeDigits), IsUpper) &&
         std::ranges::all_of(text.substr(text.size() - kCodeDigits), IsDigit);
}

}  // namespace

void RestoreErrorListRow(Lines& lines, Line& line) {
  const std::string_view text = lines.Text(line);
  const size_t tab = text.find('\t');
  if (tab == std::string_view::npos) return;
  const std::string_view first = text.substr(0, tab);
  const bool lacks_severity = IsToolCode(first);
  if (!lacks_severity && !IsToolCode(text.substr(tab + 1, text.find('\t', tab + 1) - tab - 1))) return;

  enum Column { kSeverity, kCode, kMessage, kProject, kFile, kLine, kCount };
  std::vector<std::string_view> cells = Split(text, '\t');
  // People leave out the first column, and MSVC numbers its warnings from 4000.
  if (lacks_severity) cells.insert(cells.begin(), first[first.size() - kCodeDigits] < '4' ? "error" : "warning");
  cells.resize(kCount);
  if (lacks_severity && !ParseInteger(cells[kLine])) return;
  const std::string place =
      cells[kLine].empty() ? std::string(cells[kFile]) : fmt::format("{}({})", cells[kFile], cells[kLine]);
  lines.Replace(line, fmt::format("{}{}{} {}: {}", place, place.empty() ? "" : ": ", ToLower(cells[kSeverity]),
                                  cells[kCode], cells[kMessage]));
}

void UnpackPowerShellRecords(Lines& lines) {
  constexpr size_t kLongestRecord = 16;
  std::vector<Line>& all = lines.all();
  for (size_t last = 0; last < all.size(); ++last) {
    if (!lines.Text(all[last]).ends_with(": NativeCommandError")) continue;
    for (size_t i = last; i-- > last - std::min(last, kLongestRecord);) {
      const std::string_view text = lines.Text(all[i]);
      const size_t colon = text.find(" : ");
      if (colon == std::string_view::npos || text.find(' ') != colon) continue;
      lines.Narrow(all[i], WithoutDecoration(text.substr(colon + 3)));
      break;
    }
  }
}

}  // namespace culprit::text
