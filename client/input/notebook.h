// A saved Jupyter notebook, whose log is what its cells printed. Their source may speak of errors that never happened.
#pragma once

#include <string>

#include "client/input/byte_source.h"
#include "engine/diagnosis.h"

namespace culprit::client {

// By its first bytes, so that one in a pipe or an archive is known too.
bool IsNotebook(ByteSource& source);

// Writes the cells' streams and tracebacks, in order. Returns why it stopped early, or nothing.
std::string WriteCellOutputs(ByteSource& notebook, Diagnosis& diagnosis);

}  // namespace culprit::client
