// Which reports are duplicates, with the built-in knowledge.
#include <gtest/gtest.h>

#include "tests/triage/threads.h"

namespace culprit::test {
namespace {

std::string Reference(const std::string& log) {
  const v1::Triage triage = Triage(MakeThread({{"user1", Fenced(log + "\n")}}));
  EXPECT_EQ(triage.answers_size(), 1) << log;
  return triage.answers().empty() ? "" : triage.answers(0).reference();
}

bool AreDuplicates(const std::string& a, const std::string& b) {
  return !Reference(a).empty() && Reference(a) == Reference(b);
}

std::string Traceback(const std::string& place, const std::string& statement, const std::string& exception) {
  return "Traceback (most recent call last):\n  File \"/app/engine.py\", line " + place + "\n    " + statement + "\n" +
         exception;
}

TEST(Duplicates, InANotebookNeedTheSameFunctionOfTheProject) {
  const auto crash = [](const std::string& frame) {
    return "KeyError      Traceback (most recent call last)\nCell In[2], line 1\n----> 1 run()\n\n" + frame +
           "\n     10 a = 1\n     11 b = 2\n---> 12 row[name]\n     13 c = 3\n     14 d = 4\n\nKeyError: 'stride'";
  };
  const std::string resize = crash("File ~/acme/grid.py:12, in Grid.resize(self)");
  EXPECT_TRUE(AreDuplicates(resize, crash("/content/acme/grid.py in resize(self, to)")));
  EXPECT_FALSE(AreDuplicates(resize, crash("File ~/acme/grid.py:12, in Grid.crop(self)")));
  EXPECT_EQ(Reference(crash("<ipython-input-1-5f1c> in resize(self)")), "");
  EXPECT_EQ(Reference(crash("/usr/lib/python3.10/os.py in __getitem__(self, key)")), "");
}

TEST(Duplicates, NeedTheSameLibrarySymbolOrArchitecture) {
  const std::string missing = ": cannot open shared object file: No such file or directory";
  EXPECT_TRUE(AreDuplicates("ImportError: libcudnn.so.9" + missing, "OSError: libcudnn.so.9" + missing));
  EXPECT_FALSE(AreDuplicates("ImportError: libcudnn.so.9" + missing, "ImportError: libcudnn.so.8" + missing));

  const std::string unsupported = "nvcc fatal   : Unsupported gpu architecture ";
  EXPECT_TRUE(AreDuplicates(unsupported + "'compute_120'", unsupported + "'compute_120'"));
  EXPECT_FALSE(AreDuplicates(unsupported + "'compute_120'", unsupported + "'compute_89'"));

  const std::string undefined = "a.cc:(.text+0x3c): undefined reference to ";
  EXPECT_TRUE(AreDuplicates(undefined + "`cblas_sgemm'", undefined + "`cblas_sgemm'"));
  EXPECT_FALSE(AreDuplicates(undefined + "`cblas_sgemm'", undefined + "`pool_grow'"));

  const std::string no_image = "CUDA error: no kernel image is available for execution on the device\n";
  const std::string gpu = "gpu.compute_capability: ";
  EXPECT_TRUE(AreDuplicates(no_image + gpu + "12.0", no_image + gpu + "12.0"));
  EXPECT_FALSE(AreDuplicates(no_image + gpu + "12.0", no_image + gpu + "5.2"));
}

TEST(Duplicates, OfAMissingModuleNeedOneThatComesApart) {
  const std::string missing = "ModuleNotFoundError: No module named ";
  EXPECT_TRUE(AreDuplicates(missing + "'cv2'", missing + "'cv2'"));
  EXPECT_FALSE(AreDuplicates(missing + "'acme2x'", missing + "'acme2x'"));
}

TEST(Duplicates, OfACheckedValueNeedTheSameOperator) {
  const auto reference = [](const std::string& title) {
    const std::string check = "F0910 15:09:01.000001 shape.cc:356] Check failed: rank < limit (9 vs. 4)\n";
    return Triage(MakeThread({{"user1", Fenced(check)}}, title)).answers(0).reference();
  };
  EXPECT_EQ(reference("acme.ops.Gather aborts"), reference("Abort in `acme.Gather`"));
  EXPECT_NE(reference("acme.ops.Gather aborts"), reference("acme.ops.Scatter aborts"));

  const std::string stated = Fenced("app: shape.cc:12: Dim(): Assertion `size must be positive but got -2' failed.\n");
  EXPECT_NE(Triage(MakeThread({{"user1", stated}}, "acme.ops.Gather aborts")).answers(0).reference(),
            Triage(MakeThread({{"user1", stated}}, "acme.ops.Scatter aborts")).answers(0).reference());
}

TEST(Duplicates, AreNeverMadeByAMessageThatIsTheSameForEveryone) {
  for (const char* log : {"CUDA error: no kernel image is available for execution on the device",
                          "RuntimeError: CUDA out of memory. Tried to allocate 2.00 GiB",
                          "CUDA error: an illegal memory access was encountered"}) {
    EXPECT_EQ(Reference(log), "") << log;
  }
  EXPECT_EQ(Reference(Traceback("4, in check", "raise AssertionError()", "AssertionError")), "");
}

TEST(Duplicates, OfAnAssertionHoldAcrossLinesAndVersions) {
  EXPECT_TRUE(AreDuplicates("/b/app-1.2/src/cache.cpp:412: GGML_ASSERT(slot < n_slots) failed",
                            "C:\\app-1.4\\src\\kv-cache.cpp:98: GGML_ASSERT(slot < n_slots) failed"));
  EXPECT_FALSE(AreDuplicates("src/cache.cpp:412: GGML_ASSERT(slot < n_slots) failed",
                             "src/cache.cpp:412: GGML_ASSERT(head < n_heads) failed"));
  EXPECT_TRUE(AreDuplicates(Traceback("12, in step", "assert free_blocks > 0", "AssertionError"),
                            Traceback("90, in step", "assert free_blocks > 0", "AssertionError")));
  EXPECT_FALSE(AreDuplicates(Traceback("12, in step", "assert free_blocks > 0", "AssertionError"),
                             Traceback("14, in step", "assert not waiting", "AssertionError")));
}

TEST(Duplicates, OfAPromotedWarningNeedTheSameName) {
  const auto undeclared = [](const std::string& line, const std::string& name) {
    return "src/drv.c:" + line + ":5: error: implicit declaration of function '" + name +
           "' [-Werror=implicit-function-declaration]";
  };
  EXPECT_TRUE(AreDuplicates(undeclared("10", "pool_grow"), undeclared("31", "pool_grow")));
  EXPECT_FALSE(AreDuplicates(undeclared("10", "pool_grow"), undeclared("10", "map_rom")));
}

TEST(Duplicates, OfAnotherCrashNeedItsFunctionAndMessage) {
  const std::string fault = "CUDA error: an illegal memory access was encountered\n  current device: 0, in function ";
  EXPECT_TRUE(AreDuplicates(fault + "rope at rope.cu:10", fault + "rope at rope.cu:31"));
  EXPECT_FALSE(AreDuplicates(fault + "rope at rope.cu:10", fault + "softmax at softmax.cu:10"));
  EXPECT_TRUE(AreDuplicates(Traceback("12, in load", "w[k]", "KeyError: 'bias'"),
                            Traceback("19, in load", "w[k]", "KeyError: 'bias'")));
  EXPECT_FALSE(AreDuplicates(Traceback("12, in load", "w[k]", "KeyError: 'bias'"),
                             Traceback("12, in save", "w[k]", "KeyError: 'bias'")));
}

TEST(Duplicates, AreNeverMadeByAFunctionOfPythonsLibrary) {
  const auto failure = [](const std::string& file) {
    return "Traceback (most recent call last):\n  File \"" + file + "\", line 3, in render\n    a % b\n" +
           "TypeError: not all arguments converted during string formatting";
  };
  EXPECT_EQ(Reference(failure("/usr/lib/python3.11/logging/__init__.py")), "");
  EXPECT_NE(Reference(failure("/usr/lib/python3.11/site-packages/acme/text.py")), "");
}

}  // namespace
}  // namespace culprit::test
