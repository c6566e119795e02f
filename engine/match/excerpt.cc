#include "engine/match/excerpt.h"

#include <algorithm>

#include "base/strings.h"

namespace culprit::match {
namespace {

std::string_view AroundMatch(std::string_view text, const RE2& regex) {
  if (text.size() <= Excerpt::kMaxHitBytes) return text;
  re2::StringPiece match;
  if (regex.Match(text, 0, text.size(), RE2::UNANCHORED, &match, 1)) {
    const auto start = static_cast<size_t>(match.data() - text.data());
    if (start > Excerpt::kMaxHitBytes / 2)
      text.remove_prefix(Utf8Prefix(text, start - Excerpt::kMaxHitBytes / 4).size());
  }
  return Utf8Prefix(text, Excerpt::kMaxHitBytes);
}

std::string_view KeptPart(const Passage& passage, size_t index) {
  const std::string_view line = passage.lines.Text(passage.lines.all()[index]);
  if (index != passage.index) return Utf8Prefix(line, Excerpt::kMaxNeighbourBytes);
  return passage.regex != nullptr ? AroundMatch(line, *passage.regex) : Utf8Prefix(line, Excerpt::kMaxHitBytes);
}

// The indexes of the passage's lines, in order.
std::vector<size_t> Indexes(const Passage& passage) {
  // In a flood from other processes, a line's own neighbours are no longer looked for.
  constexpr size_t kFarthest = 2000;
  const std::vector<text::Line>& all = passage.lines.all();
  const auto is_neighbour = [&](size_t i) { return !text::AreOfDifferentProcesses(all[i], all[passage.index]); };
  std::vector<size_t> indexes;
  indexes.reserve(passage.before + passage.after + 1);
  const size_t first = passage.index - std::min(passage.index, kFarthest);
  for (size_t i = passage.index; i > first && std::ssize(indexes) < passage.before; --i) {
    if (is_neighbour(i - 1)) indexes.push_back(i - 1);
  }
  std::ranges::reverse(indexes);
  const size_t size = indexes.size() + 1 + passage.after;
  const size_t end = std::min(passage.index + kFarthest, all.size());
  for (size_t i = passage.index; i < end && indexes.size() < size; ++i) {
    if (is_neighbour(i)) indexes.push_back(i);
  }
  return indexes;
}

void AddToWindow(std::string_view text, std::string& window) {
  if (!text.empty()) window.append(window.empty() ? "" : " ").append(text);
}

}  // namespace

Excerpt::Excerpt(const Passage& passage, uint32_t offset) {
  const std::vector<text::Line>& all = passage.lines.all();
  const std::vector<size_t> indexes = Indexes(passage);
  places_.reserve(indexes.size());
  size_t bytes = 0;
  for (size_t index : indexes) bytes += std::min<size_t>(all[index].size, kMaxNeighbourBytes) + 1;
  quotation_.Reserve(indexes.size() + 1, bytes + kMaxNeighbourBytes / 4);
  const std::string_view above = indexes.front() == 0 ? "" : passage.lines.Text(all[indexes.front() - 1]);
  quotation_.Add(above, above.substr(above.size()));
  for (size_t index : indexes) {
    hit_ += index < passage.index ? 1 : 0;
    quotation_.Add(passage.lines.Text(all[index]), KeptPart(passage, index));
    places_.push_back({all[index].number + offset, all[index].indentation});
  }
}

Excerpt::Line Excerpt::At(int distance) const {
  const int index = hit_ + distance;
  if (index < 0 || index >= std::ssize(places_)) return {};
  return {places_[index].number, quotation_.Masked(index + 1), places_[index].indentation};
}

std::string Excerpt::Window(const kb::Context& context) const {
  std::string window;
  for (int distance = -context.before; distance <= context.after; ++distance) AddToWindow(At(distance).text, window);
  return window;
}

bool WindowMatches(const Passage& passage, const RE2& pattern) {
  thread_local std::string window;
  window.clear();
  for (size_t index : Indexes(passage)) AddToWindow(KeptPart(passage, index), window);
  return RE2::PartialMatch(window, pattern);
}

}  // namespace culprit::match
