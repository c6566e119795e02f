// People append one run after another to a file, as nohup does, and ask about the last.
#pragma once

#include "engine/reason/log_summary.h"

namespace culprit::reason {

// Where a later run died too, the errors of the runs before it give way.
void SetAsideEarlierRuns(LogSummary& log);

}  // namespace culprit::reason
