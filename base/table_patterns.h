// The patterns in one column of a table, each compiled when it is first used. Safe to use from any thread.
#pragma once

#include <re2/re2.h>

#include <array>
#include <iterator>
#include <mutex>
#include <optional>

namespace culprit {

// They match bytes, since a part of a line can end inside a character.
template <const auto& kTable, auto kColumn>
const RE2& PatternInRow(size_t row) {
  static std::array<std::once_flag, std::size(kTable)> compiled;
  // Never destroyed, because the daemon's threads can still log while it exits.
  static auto& patterns = *new std::array<std::optional<RE2>, std::size(kTable)>();
  std::call_once(compiled.at(row), [row] { patterns[row].emplace((kTable[row].*kColumn).data(), RE2::Latin1); });
  return *patterns[row];
}

// `row` must lie in the table, and be no copy.
template <const auto& kTable, auto kColumn>
const RE2& PatternOf(const auto& row) {
  return PatternInRow<kTable, kColumn>(&row - std::begin(kTable));
}

}  // namespace culprit
