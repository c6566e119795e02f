#include <gmock/gmock.h>

#include "tests/engine/repaired.h"
#include "tests/support/log_forms.h"

namespace culprit::test {
namespace {

using namespace std::string_literals;
using ::testing::ElementsAre;

TEST(Utf16, IsReadInEitherOrderWithOrWithoutAMark) {
  for (const char* encoding : {"UTF-16LE", "UTF-16BE"}) {
    for (const std::string mark : {"", "\uFEFF"}) {
      EXPECT_THAT(RepairedLines(Encoded(mark + "错误 C1083: 上\r\nНе удается 😀\r\n", encoding)),
                  ElementsAre("1: 错误 C1083: 上", "2: Не удается 😀"))
          << encoding << mark.size();
    }
  }
}

TEST(Utf16, IsReadAsARunInsideAnOrdinaryLog) {
  for (const char* encoding : {"UTF-16LE", "UTF-16BE"}) {
    const std::string log = "loading the model\n" + Encoded("error 126: 找不到指定的模块。\n", encoding) +
                            "falling back to the CPU\n" + Encoded("second run\n", encoding) + "done\n";
    EXPECT_THAT(RepairedLines(log), ElementsAre("1: loading the model", "2: error 126: 找不到指定的模块。",
                                                "3: falling back to the CPU", "4: second run", "5: done"))
        << encoding;
  }
}

TEST(Utf16, IsReadAfterANarrowPrefixOnItsLine) {
  EXPECT_THAT(RepairedLines("worker says: " + Encoded("no kernel image\n", "UTF-16LE")),
              ElementsAre("1: worker says: no kernel image"));
}

TEST(Utf16, StrayNulsDoNotGarbleWhatFollows) {
  EXPECT_THAT(RepairedLines("first\n\0\0\0\0\0second line\nname\0value\nlast line of all\n"s),
              ElementsAre("1: first", "2: second line", "3: namevalue", "4: last line of all"));
}

TEST(SpacedText, IsClosedUpWithItsColourCodes) {
  EXPECT_THAT(RepairedLines("← [ 1 ; 3 1 m " + Spaced("[E:runtime] no kernel image is available") + "← [ m \n"),
              ElementsAre("1: [E:runtime] no kernel image is available"));
}

TEST(SpacedText, ARowOfNumbersIsLeftAlone) {
  const std::string row = "CPUs: 0 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5";
  EXPECT_THAT(RepairedLines(row), ElementsAre("1: " + row));
}

TEST(TerminalCodes, AreRemoved) {
  EXPECT_THAT(
      RepairedLines("\x1b[01m\x1b[Ka.cc:1:\x1b[m\x1b[K \x1b]8;;https://x.example\aerror\x1b]8;;\a: \x1b(Bno\b\n"),
      ElementsAre("1: a.cc:1: error: no"));
}

TEST(TerminalCodes, AreRemovedWithoutTheirEscape) {
  EXPECT_THAT(RepairedLines("[1;31merror[0m: in [main] after [5ms][0m\n"),
              ElementsAre("1: error: in [main] after [5ms]"));
}

TEST(CarriageReturns, LoseNoPartAndKeepThePhysicalLine) {
  EXPECT_THAT(RepairedLines("10%\r55%\rKilled\r\r\nnext\n"), ElementsAre("1: 10%", "1: 55%", "1: Killed", "2: next"));
}

class Prefix : public ::testing::TestWithParam<const char*> {};

TEST_P(Prefix, IsRemoved) {
  EXPECT_THAT(RepairedLines(GetParam() + "error: it broke\n"s), ElementsAre("1: error: it broke"));
}

INSTANTIATE_TEST_SUITE_P(All, Prefix,
                         ::testing::Values("2026-03-04T10:11:12.1234567Z ", "2026-03-04T10:11:12.123456Z 01E ",
                                           "[2026-03-04T10:11:12.123Z] ", "10:11:12  ",
                                           "2026-03-04T10:11:12.123456789+02:00 stderr F ", "#14 83.21 ", "83.21 ",
                                           "      ", "| ", " │ │ ", "[pod/train-0/main] ",
                                           "Mar  4 10:11:12 node1 train[812]: ", "[  812.123456] ",
                                           "[rank3]: ", "[1,0]<stderr>:", "7: ", "(EngineCore_0 pid=77) ",
                                           "trainer-1  | ", "  12>", "16:43:01:249\t1>", ">", "> > ", "[build] ",
                                           "stderr: ", "build\tCompile\t2026-03-04T10:11:12.1234567Z ",
                                           "ERROR 03-04 10:11:12 [core.py:77] ",
                                           "2026-03-04T10:11:12.1234567Z #9 1.234       3>"));

TEST(Prefixes, ATableRowIsNotOne) {
  EXPECT_THAT(RepairedLines("| NVIDIA-SMI 580.1 |\n"), ElementsAre("1: | NVIDIA-SMI 580.1 |"));
}

TEST(Records, JsonLinesGiveTheirMessage) {
  EXPECT_THAT(RepairedLines(AsJsonLines("\x1b[31merror\x1b[0m: \"C:\\x\"\n") + R"({"other":"record"})"),
              ElementsAre(R"(1: error: "C:\x")", R"(2: {"other":"record"})"));
}

TEST(Records, ALoneOneGivesTheOutputThatItWraps) {
  const std::string record = R"({"status":"failed","stdout":"a\nb","stderr":"c\n"})";
  EXPECT_THAT(RepairedLines(record), ElementsAre("1: a", "1: b", "1: c"));
  EXPECT_THAT(RepairedLines("sample\n" + record), ElementsAre("1: sample", "2: " + record));
}

TEST(Records, PythonsBytesGiveTheirLines) {
  EXPECT_THAT(RepairedLines(R"(b'\x1b[0mC:\\new: \xe2\x80\x98a\'\r\n\tb\n')"),
              ElementsAre("1: C:\\new: \u2018a'", "1: b"));
  EXPECT_THAT(RepairedLines("b'abc'"), ElementsAre("1: b'abc'"));
}

TEST(Records, KagglesLogGivesItsLines) {
  EXPECT_THAT(RepairedLines(R"([{"stream_name":"stdout","time":1.5,"data":"one\n"})"
                            "\n"
                            R"(,{"stream_name":"stderr","time":2.5,"data":"\"two\"\n"})"),
              ElementsAre("1: one", R"(2: "two")"));
  EXPECT_THAT(RepairedLines("1.5s\t1\tone\n12.5s 2 two\n"), ElementsAre("1: one", "2: two"));
  EXPECT_THAT(RepairedLines(R"({"data":"one"})"), ElementsAre(R"(1: {"data":"one"})"));
}

TEST(Records, CloudWatchsRowsGiveTheirMessage) {
  EXPECT_THAT(RepairedLines("1700000000000,one\n1700000000001,\"File \"\"a\"\", line 2\",web\n1700000000002,\"open\n"),
              ElementsAre("1: one", R"(2: File "a", line 2)", "3: open"));
}

TEST(Records, IndentedOnesGiveTheirMessages) {
  const std::string record = "  {\n    \"timestamp\": 1,\n    \"message\": \"a\\tb\",\n    \"id\": 2\n  },\n";
  EXPECT_THAT(RepairedLines("[\n" + record + record + record + "]\n"), ElementsAre("4: a\tb", "9: a\tb", "14: a\tb"));
  EXPECT_THAT(RepairedLines(record), ElementsAre("1: {", R"(2: "timestamp": 1,)", "3: a\tb", R"(4: "id": 2)", "5: },"));
}

TEST(Records, AStructuredErrorSaysThatItIsOne) {
  EXPECT_THAT(RepairedLines(R"({"level":"error","ts":1,"msg":"no GPU"})"), ElementsAre("1: ERROR: no GPU"));
  EXPECT_THAT(RepairedLines(R"({"level":"info","msg":"no GPU"})"), ElementsAre("1: no GPU"));
}

TEST(Records, AnErrorListRowReadsAsTheCompilerPrintedIt) {
  EXPECT_THAT(
      RepairedLines("错误\tC2065\t“n”: 未声明的标识符\tapp\tD:\\app\\main.cpp\t12\t\nError\tLNK1104\tcannot open\n"),
      ElementsAre("1: D:\\app\\main.cpp(12): 错误 C2065: “n”: 未声明的标识符", "2: error LNK1104: cannot open"));
}

TEST(Records, AnErrorListRowWithAPlaceMayLackItsSeverity) {
  EXPECT_THAT(RepairedLines("C2664\tcannot convert to int\tapp\tmain.cpp\t9\nC4244\tmay lose data\tapp\tmain.cpp\t11\n"
                            "A1000\t8 GB\n"),
              ElementsAre("1: main.cpp(9): error C2664: cannot convert to int",
                          "2: main.cpp(11): warning C4244: may lose data", "3: A1000\t8 GB"));
}

TEST(Records, PowerShellsProgramNameIsDropped) {
  EXPECT_THAT(RepairedLines(
                  "cmake.exe : CMake Error: no\nAt line:1 char:1\n    + FullyQualifiedErrorId : NativeCommandError\n"),
              ::testing::Contains("1: CMake Error: no"));
}

TEST(Markdown, MarksAndNoBreakSpacesAreRemoved) {
  EXPECT_THAT(RepairedLines("**ERROR: no wheel**\n`erreur\u00A0: non`<br />\n"),
              ElementsAre("1: ERROR: no wheel", "2: erreur : non"));
}

}  // namespace
}  // namespace culprit::test
