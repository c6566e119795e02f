// Messages that Visual Studio and PowerShell have recast, turned back into what the tool printed.
#pragma once

#include "engine/text/lines.h"

namespace culprit::text {

// A row copied from Visual Studio's Error List becomes "FILE(LINE): SEVERITY CODE: text", as the compiler printed it.
void RestoreErrorListRow(Lines& lines, Line& line);

// Drops the "program : " that PowerShell puts before the first line of a program's standard error.
void UnpackPowerShellRecords(Lines& lines);

}  // namespace culprit::text
