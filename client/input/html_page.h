// A log that was saved as a web page, by a browser or by a tool such as aha. Its lines stay the file's lines.
#pragma once

#include "client/input/byte_source.h"
#include "engine/diagnosis.h"

namespace culprit::client {

// By its first bytes, so that one in a pipe or an archive is known too.
bool IsHtmlPage(ByteSource& source);

// Writes the page without its tags, scripts and styles, and with its character references undone. It leaves what
// follows the page unread, since a log may only start with a page that a command printed.
void WritePageText(ByteSource& page, Diagnosis& diagnosis);

}  // namespace culprit::client
