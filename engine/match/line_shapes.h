// The patterns of kb/tables/line_shape.toml, each compiled on first use. Safe to use from any thread.
#pragma once

#include <re2/re2.h>

#include "base/table.h"
#include "kb/tables/line_shape.h"

namespace culprit::match::shape {

consteval const char* PatternNamed(std::string_view name) {
  return tables::RowNamed(tables::kLineShape, name).pattern.data();
}

inline const LazyRE2 kEntryFrame = {PatternNamed("entry frame")};
inline const LazyRE2 kModuleRunner = {PatternNamed("module runner")};
inline const LazyRE2 kThreadFrame = {PatternNamed("thread frame")};
inline const LazyRE2 kForeignFrame = {PatternNamed("foreign frame")};
inline const LazyRE2 kExceptionName = {PatternNamed("exception name")};
inline const LazyRE2 kLogicError = {PatternNamed("logic error")};
inline const LazyRE2 kMissingResult = {PatternNamed("missing result")};
inline const LazyRE2 kImportError = {PatternNamed("import error")};
inline const LazyRE2 kSystemError = {PatternNamed("system error")};
inline const LazyRE2 kLogger = {PatternNamed("logger")};
inline const LazyRE2 kErrorLevel = {PatternNamed("error level")};
inline const LazyRE2 kFatalLevel = {PatternNamed("fatal level")};
inline const LazyRE2 kGivingUp = {PatternNamed("giving up")};
inline const LazyRE2 kAnyName = {PatternNamed("any name")};
inline const LazyRE2 kWarningLevel = {PatternNamed("warning level")};
inline const LazyRE2 kSupposition = {PatternNamed("supposition")};
inline const LazyRE2 kTestHeading = {PatternNamed("test heading")};
inline const LazyRE2 kPromptFrame = {PatternNamed("prompt frame")};
inline const LazyRE2 kTypo = {PatternNamed("typo")};
inline const LazyRE2 kUnawaitedTask = {PatternNamed("unawaited task")};
inline const LazyRE2 kCountAndTotal = {PatternNamed("count and total")};
inline const LazyRE2 kFallBack = {PatternNamed("fall-back")};
inline const LazyRE2 kComplaint = {PatternNamed("complaint")};
inline const LazyRE2 kCompileCommand = {PatternNamed("compile command")};
inline const LazyRE2 kLinkCommand = {PatternNamed("link command")};
inline const LazyRE2 kLinkersLine = {PatternNamed("linker's line")};
inline const LazyRE2 kRestartingLauncher = {PatternNamed("restarting launcher")};
inline const LazyRE2 kFailedAssert = {PatternNamed("failed assert")};
inline const LazyRE2 kBlamedPid = {PatternNamed("blamed pid")};
inline const LazyRE2 kOwnRank = {PatternNamed("own rank")};
inline const LazyRE2 kAttemptInPath = {PatternNamed("attempt in a path")};
inline const LazyRE2 kStampedHeading = {PatternNamed("stamped heading")};
inline const LazyRE2 kProbesError = {PatternNamed("probe's error")};
inline const LazyRE2 kRankInPath = {PatternNamed("rank in a path")};

inline bool Has(std::string_view text, const LazyRE2& shape) { return RE2::PartialMatch(text, *shape); }

}  // namespace culprit::match::shape
