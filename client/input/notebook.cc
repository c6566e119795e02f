#include "client/input/notebook.h"

#include <fmt/core.h>
#include <rapidjson/reader.h>
#include <re2/re2.h>

#include <vector>

#include "base/strings.h"

namespace culprit::client {
namespace {

constexpr size_t kHeadBytes = 4096;
// The parser holds a whole value, such as a picture, and a step for each level.
constexpr size_t kMaxValueBytes = 64 << 20;
constexpr size_t kMaxDepth = 200;

// A ByteSource as RapidJSON reads one. It ends early where a value is too long.
class JsonStream {
 public:
  using Ch = char;

  explicit JsonStream(ByteSource& source) : source_(source) {}

  char Peek() {
    if (bytes_.empty()) bytes_ = source_.Read();
    return bytes_.empty() || is_over_limit() ? '\0' : bytes_.front();
  }

  char Take() {
    const char byte = Peek();
    if (byte == '\0') return byte;
    bytes_.remove_prefix(1);
    ++taken_;
    return byte;
  }

  size_t Tell() const { return taken_; }

  void EndValue() { value_start_ = taken_; }
  bool is_over_limit() const { return taken_ - value_start_ > kMaxValueBytes; }

  // RapidJSON asks for these, and calls them only to parse in place.
  static char* PutBegin() { return nullptr; }
  static void Put(char /*byte*/) {}
  static size_t PutEnd(char* /*begin*/) { return 0; }

 private:
  ByteSource& source_;
  std::string_view bytes_;
  size_t taken_ = 0;
  size_t value_start_ = 0;
};

class OutputWriter : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, OutputWriter> {
 public:
  OutputWriter(JsonStream& stream, Diagnosis& diagnosis) : stream_(stream), diagnosis_(diagnosis) {}

  bool StartObject() { return Open(); }
  bool StartArray() { return Open(); }
  bool EndArray(rapidjson::SizeType /*count*/) { return Close(); }

  bool EndObject(rapidjson::SizeType /*count*/) {
    // One stream's text may come in several outputs, but the next cell starts a line.
    if (keys_.size() == kCellKey + 1) EndLine();
    return Close();
  }

  bool Key(const char* name, rapidjson::SizeType size, bool /*copy*/) {
    constexpr size_t kLongerThanAnyWanted = 16;
    is_in_drawn_traceback_ = false;
    keys_.back() = std::string_view(name, size).substr(0, kLongerThanAnyWanted);
    return Default();
  }

  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    if (IsInOutput("text")) Write({text, size});
    // Python's rich draws a traceback as a display, and not on a stream.
    const bool is_display =
        IsInOutput("data") && keys_.size() > kOutputKey + 1 && keys_[kOutputKey + 1] == "text/plain";
    is_in_drawn_traceback_ = is_display && (is_in_drawn_traceback_ || Contains({text, size}, "Traceback "));
    if (is_in_drawn_traceback_) Write({text, size});
    if (IsInOutput("traceback")) {
      EndLine();
      Write({text, size});
      EndLine();
    }
    return Default();
  }

  bool Default() {
    stream_.EndValue();
    return true;
  }

 private:
  // Places in the keys of {"cells": [{"outputs": [{"text": ...}]}]}, where each list has an empty one.
  static constexpr size_t kCellKey = 2;
  static constexpr size_t kOutputKey = 4;

  bool IsInOutput(std::string_view key) const {
    return keys_.size() > kOutputKey && keys_[0] == "cells" && keys_[kCellKey] == "outputs" && keys_[kOutputKey] == key;
  }

  bool Open() {
    keys_.emplace_back();
    return keys_.size() <= kMaxDepth && Default();
  }

  bool Close() {
    keys_.pop_back();
    return Default();
  }

  void Write(std::string_view text) {
    if (text.empty()) return;
    diagnosis_.Write(text);
    is_in_line_ = !text.ends_with('\n');
  }

  void EndLine() {
    if (is_in_line_) Write("\n");
  }

  JsonStream& stream_;
  Diagnosis& diagnosis_;
  std::vector<std::string> keys_;
  bool is_in_line_ = false;
  bool is_in_drawn_traceback_ = false;
};

}  // namespace

bool IsNotebook(ByteSource& source) {
  static const LazyRE2 kStart = {
      R"re((?s)^\{\s*"(?:nbformat(?:_minor)?"|(?:cells|metadata)":.*"(?:cell_type|kernelspec|nbformat)"):)re",
      RE2::Latin1};
  const std::string_view head = source.Peek(kHeadBytes).substr(0, kHeadBytes);
  // Before version 4 the cells lay in worksheets. Such a file is read as text.
  return head.starts_with('{') && RE2::PartialMatch(head, *kStart) && !Contains(head, "\"worksheets\":");
}

std::string WriteCellOutputs(ByteSource& notebook, Diagnosis& diagnosis) {
  JsonStream stream(notebook);
  OutputWriter writer(stream, diagnosis);
  if (rapidjson::Reader().Parse<rapidjson::kParseNanAndInfFlag>(stream, writer)) return {};
  if (stream.is_over_limit()) return fmt::format("it holds a value of more than {} MiB", kMaxValueBytes >> 20);
  return stream.Peek() == '\0' ? std::string(ByteSource::kCutShort)
                               : fmt::format("it is no notebook from byte {} on", stream.Tell());
}

}  // namespace culprit::client
