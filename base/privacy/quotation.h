// Parts of a log's lines, kept for a report. They can only be read masked, so no later cut can part a secret from what
// gives it away. Keeping is a plain copy, with a margin; the first read searches it. One thread at a time may read.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace culprit {

class Quotation {
 public:
  Quotation() = default;
  // Of one line's first `size` bytes.
  Quotation(std::string_view line, size_t size);

  void Reserve(size_t lines, size_t bytes) {
    parts_.reserve(lines);
    text_.reserve(bytes);
  }

  // Appends the log's next line, to show `part`, which is a view of it. A line of which nothing is shown can still
  // name the secret on the next.
  void Add(std::string_view line, std::string_view part);

  // The part of the line that was added `index`th. Add must not be called after it.
  std::string_view Masked(size_t index = 0) const;

 private:
  struct Part {
    uint32_t begin;
    uint32_t size;
  };

  void Mask() const;

  mutable std::string text_;
  mutable std::vector<Part> parts_;
  mutable bool is_masked_ = false;
};

// `part`, which is a view of `line`, with what it holds of the line's secrets masked.
std::string MaskedPart(std::string_view line, std::string_view part);

}  // namespace culprit
