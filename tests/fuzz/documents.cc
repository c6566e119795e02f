// As a notebook or a web page, any bytes give the same text, and no more than they hold, however they arrive.
#include <algorithm>
#include <utility>

#include "client/input/html_page.h"
#include "client/input/notebook.h"
#include "tests/fuzz/fuzz.h"

namespace culprit::test {
namespace {

class Pieces final : public client::ByteSource {
 public:
  Pieces(std::string_view bytes, size_t piece_size) : rest_(bytes), piece_size_(piece_size) {}

 private:
  std::string_view Fetch() override {
    const std::string_view piece = rest_.substr(0, piece_size_);
    rest_.remove_prefix(piece.size());
    return piece;
  }

  std::string_view rest_;
  size_t piece_size_;
};

struct Recorder final : Diagnosis {
  void BeginLog(const LogHeader& /*header*/) override {}
  void Write(std::string_view bytes) override { text += bytes; }
  v1::Report Finish(ExitStatus /*status*/) override { return {}; }

  std::string text;
};

std::pair<std::string, std::string> OutputsAndDamage(std::string_view notebook, size_t piece_size) {
  Pieces source(notebook, piece_size);
  Recorder recorder;
  std::string damage = client::WriteCellOutputs(source, recorder);
  return {std::move(recorder.text), std::move(damage)};
}

std::string PageText(std::string_view page, size_t piece_size) {
  Pieces source(page, piece_size);
  Recorder recorder;
  client::WritePageText(source, recorder);
  for (std::string_view rest; !(rest = source.Read()).empty();) recorder.Write(rest);
  return std::move(recorder.text);
}

}  // namespace
}  // namespace culprit::test

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace culprit;
  const std::string_view bytes = test::AsText(data, size);
  const auto whole = test::OutputsAndDamage(bytes, size);
  test::Require(whole.first.size() <= size, "the outputs lie in their notebook");
  test::Require(whole == test::OutputsAndDamage(bytes, 3), "the pieces' size changes nothing");
  const std::string text = test::PageText(bytes, size);
  test::Require(text.size() <= size, "the text lies in its page");
  test::Require(std::ranges::count(text, '\n') == std::ranges::count(bytes, '\n'), "a page keeps its lines");
  test::Require(text == test::PageText(bytes, 3), "the pieces' size changes nothing");
  return 0;
}
