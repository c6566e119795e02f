// Finds Python's tracebacks by their structure, each within its own process's lines, however those are interleaved.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/text/lines.h"

namespace culprit::match {

// What became of an exception.
struct Handling {
  enum class Sequel : uint8_t {
    // Nothing follows from it, or the next exception names it as its cause.
    kNone,
    // Its handler raised another in its place, or tried the same thing in another way.
    kReworded,
    // Its handler went on, and met another.
    kHandled,
    // Python printed it and went on, as in a destructor.
    kIgnored,
  };

  // The chain of which it is part reached the top of its process.
  bool uncaught = false;
  // A logger's line stands above it, so a handler at the very top may have printed it after all.
  bool announced = false;
  // What the process had printed to standard output may come after it.
  bool precedes_output = false;
  // Someone typed its statement, and the interpreter went on to the next.
  bool at_prompt = false;
  // It ended a thread other than the main one, which leaves the exit status alone.
  bool ended_thread = false;
  Sequel sequel = Sequel::kNone;
  // A hash of the name of the script in which it starts; 0 if it shows none.
  uint64_t script = 0;

  bool operator==(const Handling&) const = default;
};

// Its numbers are indexes into the block's lines.
struct Traceback {
  // Of its chain.
  uint32_t first = 0;
  uint32_t exception = 0;
  // The message of a chained exception runs up to the next traceback.
  uint32_t last = 0;
  // The innermost frame of the chain that is not in an installed or generated file.
  std::optional<uint32_t> own_frame;
  Handling handling;
};

struct Tracebacks {
  // In the order of their exceptions.
  std::vector<Traceback> all;
  // The statements that their frames quote, in order.
  std::vector<uint32_t> source_lines;
};

Tracebacks FindTracebacks(const text::Lines& lines);

}  // namespace culprit::match
