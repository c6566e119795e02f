// Lines that a tool wrote as a structured record, turned back into the plain message.
#pragma once

#include "engine/text/lines.h"

namespace culprit::text {

// A quick test. Where it is false and the line has no tab, UnpackCollectorRecord changes nothing.
bool MayBeRecord(std::string_view line);

// {"log":"text\n",...} from a container runtime or the like, a row of CloudWatch's CSV, and "JOB<tab>STEP<tab>TIME
// text" from GitHub's command line. True if the line changed.
bool UnpackCollectorRecord(Lines& lines, Line& line);

// Where the lines are nothing but indented JSON records, keeps only their messages, so that those are neighbours again.
void DropOtherMembers(Lines& lines);

// A row copied from Visual Studio's Error List becomes "FILE(LINE): SEVERITY CODE: text", as the compiler printed it.
void RestoreErrorListRow(Lines& lines, Line& line);

// Drops the "program : " that PowerShell puts before the first line of a program's standard error.
void UnpackPowerShellRecords(Lines& lines);

}  // namespace culprit::text
