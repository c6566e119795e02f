#include "engine/text/seams.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/strings.h"
#include "engine/text/prefixes.h"
#include "engine/text/shapes.h"

namespace culprit::text {
namespace {

// Shapes that start lines in many tools' output, and seldom stand inside one.
constexpr auto kLineStarts = std::to_array<std::string_view>({
    "-- *",
    "[_#%]",
    "[#/#]",
    "make:",
    "make[#]",
    "make (e=",
    "gmake",
    "ninja:",
    "CMake *",
    "FAILED: ",
    "File \"",
    "Traceback (",
    "collect2",
    "nvcc fatal",
    "nvcc error",
    "terminate called",
    "what():",
    "In file incl",
    "$ ",
    "\\#\\#[",
    "[INFO]",
    "[ERROR]",
    "[WARN",
    "[ RUN ",
    "[_OK ]",
    "[_FAILED_]",
    "Aborted",
    "Killed",
    "Test project ",
    "# |",
    "Segmentation",
    "compilation terminated",
    "waiting for ",
    "9999-99-99 99:",
    "{\"log\":",
});

constexpr ShapeIndex kLineStartIndex = [] {
  static_assert(kLineStarts.size() <= 64);
  ShapeIndex index;
  for (size_t i = 0; i < kLineStarts.size(); ++i) index.Add(i, kLineStarts[i]);
  return index;
}();

// Words that start lines, but also follow "file:line: " inside one.
constexpr auto kLabels =
    std::to_array<std::string_view>({"error", "warning", "note", "fatal", "ERROR", "Error", "WARNING", "FAIL"});

std::string_view FirstWord(std::string_view text) { return text.substr(0, text.find(' ')); }

// A table's row, a rule or a progress bar, which fills the console's width by design.
bool FillsTheWidth(std::string_view line) {
  if (line.ends_with("%]") || line.ends_with("\u2502") || line.ends_with("\u256E") || line.ends_with("\u256F"))
    return true;
  if (line.ends_with("--------") || line.ends_with("========")) return true;
  return line.size() > 1 && line.front() == line.back() &&
         (IsOneOf(line.front(), "|+") || (IsOneOf(line.front(), "=-_*#!") && line[1] == line[0]));
}

// "src/a.cc:12:", "a.cu(12):", "a.obj : error" and "g++: error:".
bool StartsLikeADiagnostic(std::string_view text) {
  const std::string_view word = FirstWord(text);
  const std::string_view rest = text.substr(word.size());
  if (!Contains(word, ".")) return word.ends_with(':') && IsLetter(word.front()) && rest.starts_with(" error: ");
  if (rest.starts_with(" : error ") || rest.starts_with(" : fatal ") || rest.starts_with(" : warning ")) return true;
  return Contains(word, ":") &&
         (StartsWithShape(text, "*:#:") || StartsWithShape(text, "*(#):") || StartsWithShape(text, "*(#,#):"));
}

// But not with the end of a path that began on the line before.
bool StartsWithLocation(std::string_view line, std::string_view next) {
  if (!StartsLikeADiagnostic(next)) return false;
  const size_t space = line.rfind(' ');
  return space != std::string_view::npos && line.find_first_of("/\\", space) == std::string_view::npos;
}

bool StartsNewLine(std::string_view line, std::string_view next) {
  const std::string_view word = FirstWord(next);
  if (word.ends_with("Error:") && IsUpper(word.front()) && !IsLetter(line.back())) return true;
  for (uint64_t shapes = kLineStartIndex.Candidates(next); shapes != 0; shapes &= shapes - 1) {
    if (StartsWithShape(next, kLineStarts[std::countr_zero(shapes)])) return true;
  }
  return StartsWithLocation(line, next) || (line.back() == ']' && next.substr(1).starts_with(":\\"));
}

// A collector prefixes whole lines. A short prefix, such as "12: ", may be chance unless both lines have it.
bool IsCollected(std::string_view line, std::string_view next) {
  constexpr size_t kBeyondChance = 9;
  const size_t prefix = next.size() - WithoutCollectorPrefixes(next).text.size();
  return prefix >= kBeyondChance || (prefix > 0 && StartAlike(line, next, prefix));
}

}  // namespace

bool StartAlike(std::string_view a, std::string_view b, size_t size) {
  const auto alike = [](char x, char y) { return x == y || (IsDigit(x) && IsDigit(y)); };
  return a.size() >= size && b.size() >= size && std::equal(a.begin(), a.begin() + size, b.begin(), alike);
}

Seam JudgeSeam(std::string_view line, std::string_view next) {
  constexpr size_t kSameKindOfLine = 12;
  const std::string_view body = Trim(line);
  const std::string_view rest = TrimLeft(next);
  if (next.empty() || body.empty() || StartAlike(body.substr(body[0] == '`' ? 1 : 0), rest, kSameKindOfLine))
    return Seam::kNewLine;
  if (FillsTheWidth(body) || body.ends_with(" \\") || IsCollected(line, next)) return Seam::kNewLine;
  // Copied from a console, every line is padded to its width.
  if (line.ends_with("    ")) return Seam::kNewLine;
  if (rest.empty()) return Seam::kDoubtful;
  if (StartsNewLine(body, rest)) {
    // After a space or an opening mark, anything can follow.
    return IsOneOf(line.back(), " [(=,") && body.back() != ')' ? Seam::kDoubtful : Seam::kNewLine;
  }

  const auto is_label = [&](std::string_view label) { return rest.starts_with(label); };
  if (!body.ends_with(':') && std::ranges::any_of(kLabels, is_label)) return Seam::kDoubtful;
  if (IsOneOf(body.back(), ".;])>'\"!:^~") || line.ends_with("  ")) {
    const bool splits_a_name = body.back() == '.' && IsLower(next.front()) && !FirstWord(next).ends_with(':');
    return splits_a_name ? Seam::kPlausible : Seam::kDoubtful;
  }
  const bool could_open = next.starts_with("  ") ||
                          (FirstWord(next).ends_with(':') && !Contains(FirstWord(next), ")")) ||
                          (IsOneOf(next.front(), "[(=*#>") && line.back() != ' ') ||
                          (IsUpper(rest.front()) && IsAlphanumeric(line.back()) && !IsUpper(line.back()));
  return could_open ? Seam::kPlausible : Seam::kCut;
}

}  // namespace culprit::text
