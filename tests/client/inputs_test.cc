// Inputs that are damaged, oddly named or not to be read: each is read as far as it goes, or else named in a note.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/strings.h"
#include "client/formats/formats.h"
#include "client/input/log_names.h"
#include "tests/support/program.h"
#include "tests/support/scratch_folder.h"

namespace culprit::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kNoKernel = "launch failed: no kernel image is available for execution on the device\n";

class Inputs : public ::testing::Test {
 protected:
  Inputs() {
    folder_.Write("run.log", kNoKernel);
    folder_.Write("ok.log", "all good\n");
    Run("seq 300000 >long.log; cat run.log long.log >early.log");
  }

  Outcome Run(const std::string& command) const { return Shell(command, folder_.path()); }

  // The JSON, unlike the text, never wraps a note.
  void ExpectFound(const std::string& command, const std::string& note = "") const {
    const Outcome outcome = Run(command + " --format json");
    EXPECT_EQ(outcome.status, 1) << command << "\n" << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("cuda-no-kernel-image")) << command;
    if (note.empty()) return;
    EXPECT_THAT(outcome.out, HasSubstr(note)) << command;
  }

  void ExpectTrouble(const std::string& command, const std::string& line) const {
    const Outcome outcome = Run(command + " --format json");
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.out, HasSubstr("may hide a failure: " + line)) << command;
    EXPECT_EQ(outcome.err, "culprit: " + line + "\n") << command;
  }

  void ExpectRefusal(const std::string& command, const std::string& line) const {
    const Outcome outcome = Run(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_EQ(outcome.err, "culprit: " + line + "\n") << command;
  }

  ScratchFolder folder_;
};

TEST_F(Inputs, ANotebookIsWhatItsCellsPrinted) {
  const std::string cells = R"("cells": [
    {"cell_type": "code", "source": ["# CUDA error: out of memory"], "outputs": [{"text": ["one\n", "tw"]}, {"text": "o"}]},
    {"outputs": [{"data": {"text": "Killed"}}, {"traceback": ["three", "\u001b[0;31mRuntimeError\u001b[0m: CUDA error: )"
                            R"(no kernel image is available for execution on the device"]}]}])";
  folder_.Write("jupyter.ipynb", "{\n " + cells + "}");
  folder_.Write("colab.ipynb", R"({"nbformat": 4, )" + cells + "}");
  for (const char* command : {"culprit jupyter.ipynb", "gzip <colab.ipynb | culprit"}) {
    const Outcome outcome = Run(std::string(command) + " --all");
    EXPECT_THAT(outcome.out, HasSubstr("4 | RuntimeError: CUDA error: no kernel image")) << command;
    EXPECT_THAT(outcome.out, Not(ContainsRegex("memory|Killed"))) << command;
  }
  folder_.Write("rich.ipynb",
                R"({"nbformat": 4, "cells": [{"outputs": [{"data": {"text/plain": ["- Traceback -\n", ")" +
                    std::string(TrimRight(kNoKernel)) + R"("]}}]}]})");
  ExpectFound("culprit rich.ipynb");
  ExpectFound("head -c -3 jupyter.ipynb | culprit", "cannot read all of standard input: it is cut short");
  ExpectFound("sed 's/]}]}]/]}]}x/' colab.ipynb | culprit", "it is no notebook from byte");
  ExpectFound(R"({ head -c -1 colab.ipynb; printf ',"x":"'; head -c 65M /dev/zero | tr '\0' x; } | culprit)",
              "it holds a value of more than 64 MiB");
}

TEST_F(Inputs, AWebPageIsItsText) {
  folder_.Write("job.html", R"(<!DOCTYPE html>
<html><head><script>if (a<b) throw "CUDA error: out of memory";
</script></head><body><pre><span
 class="red">Traceback</span> (most recent call last):<br>  File &quot;a.py&quot;, line 1, in <module>
<b>ModuleNotFoundError</b>: No&nbsp;module named &#x27;caf&#233;&#39; &amp;lt; &no; < more</pre></body></html>
)");
  const Outcome outcome = Run("gzip <job.html | culprit --all");
  EXPECT_THAT(outcome.out, HasSubstr("5 | ModuleNotFoundError: No module named 'café' &lt; &no; < more"));
  EXPECT_THAT(outcome.out, HasSubstr(R"(4 | File "a.py", line 1, in <module>)"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("memory")));
}

TEST_F(Inputs, WhatFollowsAWebPageIsReadAsItIs) {
  folder_.Write("whole.log", "<html><body>Moved</body></html>\n<script>\n" + std::string(kNoKernel) + "</script>");
  ExpectFound("culprit whole.log");
  folder_.Write("cut.log", "<html><script>go(\n" + std::string(kNoKernel));
  ExpectFound("culprit cut.log");
}

TEST_F(Inputs, WhatComesBeforeACutIsRead) {
  for (const char* pack : {"gzip -1 <early.log", "xz -0 <early.log", "zstd -q <early.log", "bzip2 -1 <early.log",
                           "tar c early.log", "tar cz early.log", "zip -q - early.log", "zip -q - early.log | gzip -1",
                           "gzip -1k early.log && tar c early.log.gz"}) {
    Run(fmt::format("{{ {}; }} >whole; head -c $(($(wc -c <whole) / 2)) whole >cut", pack));
    ExpectFound("culprit cut", "cannot read all of cut: it is cut short");
    ExpectFound("cat cut | culprit", "cannot read all of standard input: it is cut short");
    ExpectFound("tar c cut ok.log | culprit", "cannot read all of cut: it is cut short");
  }
}

TEST_F(Inputs, TheLastLineBeforeACutIsRead) {
  ExpectFound("gzip <run.log | head -c -8 | culprit", "cut short");
  ExpectFound("cat long.log run.log | gzip -1 | head -c -8 | culprit", "cut short");
  ExpectFound("xz <run.log | head -c -20 | culprit", "cut short");
}

TEST_F(Inputs, DamageCostsNoOtherLog) {
  Run("printf 'XXXXXXXXXXXXXXXX' >junk; gzip -1 <long.log | head -c 20 >cut.gz");
  ExpectFound("culprit cut.gz absent.log run.log", "cannot read absent.log: No such file or directory");
  ExpectFound("zip -q a.zip long.log run.log && dd if=junk of=a.zip bs=1 seek=80 conv=notrunc && culprit a.zip",
              "long.log: ");
  ExpectFound("tar cf a.tar ok.log junk run.log && dd if=junk of=a.tar bs=1 seek=1024 conv=notrunc && culprit a.tar",
              "cannot read all of a.tar");
  ExpectFound("zip -q -P word b.zip ok.log && zip -q b.zip run.log && culprit b.zip", "cannot read ok.log: ");
}

TEST_F(Inputs, WhatFollowsAStreamOrAnArchiveIsRead) {
  ExpectFound("{ gzip <ok.log; cat run.log; } | culprit");
  ExpectFound("{ xz <ok.log; zstd -q <run.log; } | culprit");
  ExpectFound("{ tar c ok.log; tar c run.log; } | culprit");
}

TEST_F(Inputs, NothingFoundIsNoSuccessWhileALogIsUnread) {
  ExpectTrouble("culprit ok.log absent.log", "cannot read absent.log: No such file or directory");
  ExpectTrouble("gzip -1 <long.log | head -c 5000 >a.gz; culprit a.gz", "cannot read all of a.gz: it is cut short");
  ExpectTrouble("tar c ok.log run.log | head -c 1024 >a.tar; culprit a.tar --exit-zero",
                "cannot read all of a.tar: it is cut short");
  ExpectTrouble(R"(printf '7z\274\257\047\034' >a.7z; culprit a.7z ok.log)",
                "cannot read all of a.7z: it is packed with 7z; unpack it first");
  ExpectTrouble("mkdir a; cp ok.log a; ln -s gone a/b.log; culprit a",
                "cannot read a/b.log: No such file or directory");
}

TEST_F(Inputs, AFolderThatCannotBeListedIsTrouble) {
  const std::string as_nobody = "$([ $(id -u) = 0 ] && echo setpriv --reuid 65534 --regid 65534 --clear-groups)";
  Run("mkdir -p a/b; cp ok.log a; cp run.log a/b; cp $(command -v culprit) .; chmod -R a+rX .; chmod 0 a/b");
  ExpectTrouble(as_nobody + " ./culprit a", "cannot read a/b: Permission denied");
  Run("chmod 700 a/b");
}

TEST_F(Inputs, TextAfterNulsIsReadWhereverTheLogIs) {
  Run("head -c 4096 /dev/zero | cat - run.log >nul.log");
  for (const char* command : {"cat nul.log | culprit", "tar c nul.log | culprit", "gzip <nul.log | culprit",
                              "zip -q a.zip nul.log && culprit a.zip"}) {
    ExpectFound(command);
  }
}

TEST_F(Inputs, ACommandsBinaryOutputHidesNoFailure) {
  EXPECT_EQ(Run("culprit run --fail-on gpu -- cat /bin/sh run.log /bin/sh >out").status, 1);
}

TEST_F(Inputs, OnlyGitHubsStepsAreTakenForCopies) {
  folder_.Write("a/0_train.txt", "lr 0.1\n");
  folder_.Write("a/train/1_stderr.txt", kNoKernel);
  ExpectFound("culprit a");
  ExpectFound("zip -qr a.zip a && culprit a.zip");
}

TEST_F(Inputs, FilesThatAreNotReadAreSummedUpInEveryFormat) {
  for (const char* name : {"a/.git/x.log", "a/b.py", "a/c.py", "a/d.py", "a/e.py", "a/f.py", "a/g.py", "a/z.log"}) {
    folder_.Write(name, "all good\n");
  }
  EXPECT_THAT(Run("culprit a --format json").out,
              HasSubstr("not read, since not taken for logs: a/.git/, a/b.py, a/c.py, a/d.py, a/e.py, and 2 more"));
  for (const std::string& format : client::FormatNames()) {
    const Outcome outcome = Run("culprit a --format " + format);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr("not taken for logs")) << format;
  }
}

TEST(LogNames, AreThoseOfSchedulersAndRotators) {
  for (const char* name : {"slurm-12.out",
                           "slurm-12_3.err",
                           "job.sh.o123",
                           "job.sh.e123.4",
                           "job.pe77",
                           "123.server.OU",
                           "123.server.ER",
                           "lsf.o12",
                           "output.4711",
                           "_condor_stderr",
                           "job.out.12.0",
                           "StarterLog",
                           "build.log.1",
                           "build.log.2.gz",
                           "build.log-20250101",
                           "build.log.2025-01-01.xz",
                           "0.log.20250101-120000.gz",
                           "3f2a-json.log.1",
                           "nohup.out",
                           "stdout",
                           "stderr_3",
                           "train.log.rank0",
                           "app.INFO",
                           "log.do_compile",
                           "syslog.1",
                           "Xorg.0.log.old",
                           "build.log~",
                           ".command.err",
                           "logs/worker-0",
                           "OUT.TXT"}) {
    EXPECT_TRUE(client::IsNamedLikeALog(name)) << name;
  }
  for (const char* name : {"main.o", "libz.so.1", "log.cc", "error.h", "CMakeLists.txt", "model.pt", "Makefile",
                           "layout", "catalog", "ChangeLog", "logs/model.pt"}) {
    EXPECT_FALSE(client::IsNamedLikeALog(name)) << name;
  }
}

TEST_F(Inputs, AMachineReportCanBeJson) {
  folder_.Write("m.json", R"({"facts": [{"name": "gpu.compute_capability", "value": "8.6"}], "later": 1})");
  for (const char* command : {"culprit run.log --machine m.json", "gzip <m.json | culprit run.log --machine -",
                              "iconv -t UTF-16 m.json | culprit run.log --machine -"}) {
    ExpectFound(command, R"("value": "8.6")");
  }
  ExpectFound("culprit probe --format json | culprit run.log --machine -", "glibc.version");
  ExpectRefusal("head -c 40 m.json >cut.json; culprit run.log --machine cut.json",
                "cut.json starts like the JSON of `culprit probe`, but is damaged or cut short");
}

TEST_F(Inputs, AMachineReportNeedsFactsOfTheRightType) {
  ExpectRefusal("culprit run.log --machine ok.log",
                "ok.log holds no facts about a machine; `culprit probe` writes a report that does");
  folder_.Write("m.txt", "gpu.compute_capability: sm_86\ncuda.version: newest\n");
  ExpectFound("culprit run.log --machine m.txt", R"("value": "8.6")");
  ExpectFound("culprit run.log --machine m.txt", "not used from the machine report: cuda.version takes a CUDA version");
  EXPECT_THAT(Run("cat m.txt run.log | culprit --format json").out, Not(HasSubstr(R"("value": "newest")")));
}

TEST_F(Inputs, AGivenFactIsRespeltOrRefused) {
  ExpectFound("culprit run.log --fact build.system=CMake --fact gpu.compute_capability=8,9", "ARCHITECTURES=89");
  ExpectRefusal("culprit run.log --fact gpu.compute_capability=",
                "gpu.compute_capability takes a compute capability such as 8.9, not ''");
  ExpectRefusal("culprit run.log --fact os.family=beos", "os.family takes one of linux, windows, macos, not 'beos'");
}

TEST_F(Inputs, ATeamsFactTakesAnythingUnlessItHasAType) {
  folder_.Write("kb/facts/team.toml",
                "[[fact]]\nname = 'team.rack'\ndescription = 'a'\n"
                "[[fact]]\nname = 'team.tier'\ndescription = 'b'\ntype = 'gold|au, silver'\n");
  const std::string json =
      Run("culprit run.log --kb kb --fact 'team.rack=Any; thing' --fact team.tier=AU --format json").out;
  EXPECT_THAT(json, ContainsRegex(R"("Any; thing".*"gold")"));
  folder_.Write("kb/facts/team.toml", "[[fact]]\nname = 'team.rack'\ndescription = 'a'\ntype = 'verson'\n");
  EXPECT_THAT(Run("culprit run.log --kb kb").err, HasSubstr("unknown type 'verson'"));
}

}  // namespace
}  // namespace culprit::test
