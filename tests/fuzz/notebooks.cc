// Any bytes give the same outputs, and no more than they hold, however they arrive.
#include <utility>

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

}  // namespace
}  // namespace culprit::test

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace culprit;
  const std::string_view notebook = test::AsText(data, size);
  const auto whole = test::OutputsAndDamage(notebook, size);
  test::Require(whole.first.size() <= size, "the outputs lie in their notebook");
  test::Require(whole == test::OutputsAndDamage(notebook, 3), "the pieces' size changes nothing");
  return 0;
}
