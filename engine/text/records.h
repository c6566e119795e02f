// Lines that a tool wrote as a structured record, turned back into the plain message.
#pragma once

#include "engine/text/lines.h"

namespace culprit::text {

// A quick test. Where it is false and the line has no tab, UnpackCollectorRecord changes nothing.
bool MayBeRecord(std::string_view line);

// {"log":"text\n",...} from a container runtime or the like, a row of CloudWatch's CSV, Python's b'text\n', and
// "JOB<tab>STEP<tab>TIME text" from GitHub's command line. True if the line changed.
bool UnpackCollectorRecord(Lines& lines, Line& line);

// Where the lines are nothing but indented JSON records, keeps only their messages, so that those are neighbours again.
void DropOtherMembers(Lines& lines);

}  // namespace culprit::text
