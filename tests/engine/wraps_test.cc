#include <gmock/gmock.h>

#include "engine/engine.h"
#include "tests/engine/repaired.h"
#include "tests/support/log_forms.h"

namespace culprit::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::SizeIs;

const std::string kMessage =
    "D:\\src\\renderer\\kernels\\denoise\\temporal_accumulation.cu(212): error C2039: 'steady_clock': is not a member "
    "of "
    "'std::chrono' while compiling the accumulation kernel for each requested architecture "
    "[D:\\src\\renderer\\out\\build\\x64-release\\kernels\\denoise\\renderer_denoise_kernels.vcxproj]";

TEST(HardWraps, AreJoinedAtAnyWidth) {
  for (size_t width = 40; width <= 130; ++width) {
    const v1::Report report = Engine(kb::KnowledgeBase::Load()).Diagnose(Wrapped("Build started.\n" + kMessage, width));
    ASSERT_THAT(report.findings(), SizeIs(1)) << width;
    EXPECT_EQ(report.findings(0).evidence(0).text(), kMessage) << width;
    EXPECT_EQ(report.findings(0).evidence(0).line(), 2) << width;
  }
}

TEST(HardWraps, AreJoinedInANarrowPassage) {
  const std::string unwrapped = "Options: " + std::string(130, 'o') + std::string(20, '\n');
  const std::string command =
      "C:\\toolkits\\current\\binaries\\nvcc.exe --compile --output-directory intermediate\\release\\denoise "
      "--include-path thirdparty\\imaging\\include --relocatable-device-code=true temporal_accumulation.cu\n";
  const std::string passage = command + kMessage;
  for (size_t width = 40; width < 60; ++width) {
    EXPECT_THAT(RepairedLines(unwrapped + Wrapped(passage, width)), Contains(EndsWith(kMessage))) << width;
  }
}

TEST(HardWraps, AreJoinedByColumnsCharactersOrBytes) {
  std::string line = "main.cpp(3): error C2146: ";
  for (const char* name : {"width", "height", "depth", "stride", "format", "layout", "padding"}) {
    line += "语法错误: 标识符“" + std::string(name) + "”的前面缺少分号，";
  }
  for (WrapBy unit : {WrapBy::kBytes, WrapBy::kCharacters, WrapBy::kColumns}) {
    EXPECT_THAT(RepairedLines(Wrapped(line, 79, unit)), ElementsAre("1: " + line));
  }
}

TEST(HardWraps, MsbuildsHangingIndentIsDropped) {
  const std::string head = "     1>C:\\work\\viewer\\src\\platform\\windows\\console_window_x.cpp(4,10): fatal er";
  ASSERT_EQ(head.size(), 79);
  EXPECT_THAT(RepairedLines(head + "\n       ror C1083: no such file\n"),
              ElementsAre(EndsWith("fatal error C1083: no such file")));
}

TEST(HardWraps, APassageIsJoinedAmongLongerLines) {
  const std::string command = "cmake" + std::string(300, ' ') + "-B build\n";
  EXPECT_THAT(RepairedLines(command + Wrapped(kMessage, 119)), Contains("2: " + kMessage));
}

TEST(HardWraps, PowerShellsBreakAfterASpaceIsJoined) {
  const std::string head = "  fatal error C1189: #error:  the selected version of Visual Studio is ";
  EXPECT_THAT(RepairedLines(head + "\nunsupported here\n"), ElementsAre(EndsWith("Visual Studio is unsupported here")));
}

TEST(HardWraps, RichsBreakBetweenWordsIsJoined) {
  const std::string indentation(29, ' ');
  EXPECT_THAT(
      RepairedLines(indentation + "RuntimeError: arena.cc:376 has failed to allocate\n" + indentation + "memory\n"),
      ElementsAre(EndsWith("failed to allocate memory")));
}

TEST(HardWraps, PaddingToTheWidthIsNotOne) {
  const auto pad = [](std::string_view line) { return std::string(line).append(120 - line.size(), ' '); };
  EXPECT_THAT(RepairedLines(EachLine(Wrapped("compiling\n" + kMessage + "\ndone", 120), pad)),
              ElementsAre("1: compiling", "2: " + kMessage, "5: done"));
}

TEST(HardWraps, AreJoinedInAQuotation) {
  EXPECT_THAT(RepairedLines(WithPrefix(Wrapped(kMessage, 88), "> ")), ElementsAre("1: " + kMessage));
}

TEST(HardWraps, ARepeatedLineIsNotOne) {
  const std::string attempt = "+ curl -fsS http://127.0.0.1:8080/model/latest\ncurl: (52) Empty reply\n";
  EXPECT_THAT(RepairedLines(attempt + attempt + attempt), SizeIs(6));
}

TEST(HardWraps, TheLongestLineOfAShortLogIsNotOne) {
  const std::string log = "src/main/java/demo/Accumulator.java:14: error: cannot find symbol\nreturn totl;\n";
  EXPECT_THAT(RepairedLines(log), SizeIs(2));
  EXPECT_THAT(Engine(kb::KnowledgeBase::Load()).Diagnose(log).findings(0).evidence(0).text(), EndsWith("find symbol"));
}

TEST(HardWraps, TheLinkersNextMessageIsNoContinuation) {
  const std::string error = "kernel.obj : error LNK2001: unresolved external symbol main";
  const std::string warning = "LINK : warning LNK4098: defaultlib conflicts with " + std::string(69, 'x') + "\n";
  ASSERT_EQ(warning.size(), 120);
  EXPECT_THAT(RepairedLines(warning + error + "\n"), Contains("2: " + error));
  EXPECT_THAT(RepairedLines(Wrapped("linking C:\\" + std::string(108, 'x') + error, 119)), SizeIs(1));
}

TEST(HardWraps, EquallyLongLinesBeforeAProgramsErrorAreNone) {
  const auto attempt = [](const std::string& line, const std::string& file) {
    return "make_ops.sh: " + line + ": make_ops.sh: /usr/local/cuda-10.0/bin/nvcc: not found\ng++: error: " + file +
           ": No such file\n";
  };
  EXPECT_THAT(RepairedLines(attempt("10", "first.o") + attempt("13", "other.o")), SizeIs(4));
}

TEST(HardWraps, ALoneBreakIsJoinedWhenThatShowsAKnownMessage) {
  const std::string message =
      "the launch of the first kernel failed: no kernel image is available for execution on the device";
  const v1::Report report = Engine(kb::KnowledgeBase::Load()).Diagnose(Wrapped(message, 53));
  ASSERT_THAT(report.findings(), SizeIs(1));
  EXPECT_EQ(report.findings(0).evidence(0).text(), message);
}

TEST(HardWraps, LinesThatFillTheWidthByDesignAreNotJoined) {
  const std::string progress = "tests/test_io.py " + std::string(56, '.') + " [ 50%]\n";
  EXPECT_THAT(RepairedLines(std::string(80, '=') + "\ncollected 9 items\n" + progress + "more\n"), SizeIs(4));
}

TEST(CMakeParagraphs, AreJoinedAndQuotedLinesAreNot) {
  EXPECT_THAT(RepairedLines("CMake Error at CMakeLists.txt:3 (project):\n"
                            "  /opt/cuda/include/crt/host_config.h:143:2: error: #error -- unsupported GNU\n"
                            "  version! gcc versions later than 13 are not supported!\n"
                            "\n"
                            "  Flags:\n"
                            "    -O2\n"
                            "Call Stack (most recent call first):\n"),
              ElementsAre("1: CMake Error at CMakeLists.txt:3 (project):",
                          EndsWith("unsupported GNU version! gcc versions later than 13 are not supported!"),
                          "4: ", "5: Flags:", "6: -O2", "7: Call Stack (most recent call first):"));
}

}  // namespace
}  // namespace culprit::test
