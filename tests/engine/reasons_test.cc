// Failures whose reason no signature marks, through the whole engine and the built-in kinds.
#include <gmock/gmock.h>

#include <string>

#include "tests/engine/story.h"

namespace culprit::story {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

const std::string kNoWeights = "the solver requires a weights file";
const std::string kNoLibrary = "The native library cannot be found";

v1::Hypothesis Best(const std::string& log) { return Diagnose(log).findings().at(0).hypotheses().at(0); }

TEST(Reason, IsReadUnderAMessageThatGivesNone) {
  const std::string log = "System.TypeInitializationException\n  Message=" + kNoLibrary + "\n";
  EXPECT_EQ(Best(log).cause(), "load.library-missing");
  EXPECT_THAT(Blamed(log), ElementsAre("Message=" + kNoLibrary));
}

TEST(Reason, IsReadInAnotherErrorOfTheSameFailure) {
  const std::string log = "System.TypeInitializationException\n" + Loading(10) + "RuntimeError: " + kNoLibrary + "\n";
  EXPECT_EQ(Best(log).cause(), "load.library-missing");
}

TEST(Reason, FromAnotherLineIsOnlyPossible) {
  EXPECT_EQ(Best("ERROR: " + kNoLibrary + "\n").verdict(), v1::VERDICT_LIKELY);
  EXPECT_EQ(Best(kNoLibrary + "\nERROR: the plan is empty\n").verdict(), v1::VERDICT_POSSIBLE);
  EXPECT_EQ(Best(kNoLibrary + "\nERROR: the plan is empty\n").cause(), "load.library-missing");
}

TEST(Reason, IsNotAWarningNorWhatCameBeforeATraceback) {
  EXPECT_EQ(Best("WARNING: " + kNoLibrary + "\nERROR: the plan is empty\n").cause(), "program.crash");
  EXPECT_EQ(Best("ERROR " + kNoLibrary + "\n" + Uncaught(kKeyError)).cause(), "program.crash");
}

TEST(Reason, IsReadUnderAPythonExceptionOnlyAfterAColon) {
  EXPECT_EQ(Best(Uncaught(kKeyError) + kNoLibrary + "\n").cause(), "program.crash");
  EXPECT_EQ(Best(Uncaught("RuntimeError: the plan is empty:") + kNoLibrary + "\n").cause(), "load.library-missing");
}

TEST(UnmarkedLine, IsAnErrorAtTheEndOfAPasteAndAWarningInsideIt) {
  EXPECT_THAT(Blamed("starting\n" + kNoWeights + "\n"), ElementsAre(kNoWeights));
  EXPECT_EQ(Best(kNoWeights + "\nstarting\n").cause(), "model.corrupt");
  EXPECT_THAT(Blamed(kNoWeights + "\nstarting\n"), IsEmpty());
}

TEST(UnmarkedLine, MayBeInChinese) {
  const v1::Report report = Diagnose("CUDA不可用，使用CPU\n");
  ASSERT_EQ(report.findings_size(), 1);
  EXPECT_FALSE(reason::IsError(report.findings(0)));
}

TEST(UnmarkedLine, ExplainsAFailedExit) {
  EXPECT_EQ(Diagnose(Loading(30) + kNoWeights + "\n", 1).findings().at(0).hypotheses().at(0).cause(), "model.corrupt");
}

TEST(UnmarkedLine, IsNoErrorWhereTheProgramDoesWithout) {
  EXPECT_THAT(Blamed("the CUDA device is not set properly, so the CPU does the work\n"), IsEmpty());
}

TEST(UnmarkedLine, IsNoErrorInGoodNews) {
  for (const char* line :
       {"CUDA error checking: enabled", "Max error: 0.000000 (CUDA vs reference)",
        "Nvidia driver version: Could not collect", "No checkpoint file found, starting from scratch",
        "Non-blocking CUDA streams initialized", "flash_attn is not installed", "Building without CUDA: no nvcc found",
        "Test PASSED (cudaMemcpy error check ok)"}) {
    EXPECT_THAT(Blamed(std::string(line) + "\n"), IsEmpty()) << line;
  }
}

TEST(UnmarkedLine, IsNothingInARunThatWentOn) {
  EXPECT_THAT(Diagnose(kNoWeights + "\n" + Steps(5)).findings(), IsEmpty());
  EXPECT_THAT(Diagnose(kNoWeights + "\n" + Loading(30)).findings(), IsEmpty());
  EXPECT_THAT(Diagnose(kNoWeights + "\n", 0).findings(), IsEmpty());
}

TEST(Cancellation, ComesBeforeTheScriptsLaterComplaint) {
  const std::string stop = "slurmstepd: error: *** JOB 7 ON node1 CANCELLED AT 2026-02-11T15:11:19 ***\n";
  const std::string complaint = "job.sh: line 30: tally: command not found\n";
  EXPECT_EQ(Best(stop + complaint).cause(), "host.cancelled");
  EXPECT_EQ(Best(complaint + stop).cause(), "toolchain.not-found");
}

TEST(Cancellation, ComesBeforeTheBareExceptionThatCarriesItOut) {
  const std::string stop = "wandb: Ctrl + C detected. Stopping sweep.\n";
  EXPECT_EQ(Best(stop + Caught("Exception")).cause(), "host.cancelled");
  EXPECT_THAT(Blamed(stop + Caught(kKeyError)), ElementsAre(kKeyError));
}

TEST(Cancellation, ComesBeforeACrashOnTheWayOut) {
  EXPECT_EQ(
      Best(Uncaught("KeyboardInterrupt") + "terminate called without an active exception\nAborted (core dumped)\n")
          .cause(),
      "host.cancelled");
}

TEST(Cancellation, IsNoEffectOfTheLaunchersStoppingItsRanks) {
  const std::string signal = "torch.distributed.elastic.multiprocessing.api.SignalException: Process 7 got signal: 1";
  EXPECT_THAT(Blamed("[2025-02-18 15:50:58,685] torch.distributed.elastic.multiprocessing.api: [WARNING] Sending "
                     "process 8 closing signal SIGTERM\n" +
                     Uncaught(signal)),
              ElementsAre(signal));
}

TEST(Reason, UnderALaunchersHeadingIsNoWitness) {
  const std::string taken = "RuntimeError: The server socket has failed to bind to [::]:29500 (errno: 98)";
  const v1::Report report = Diagnose("-- Process 0 terminated with the following error:\n" + Caught(taken));
  EXPECT_EQ(report.findings().at(0).signature(), "torch-port-in-use");
}

TEST(RepeatedWarning, GivesWayToTheLastException) {
  const std::string warned =
      "A module that was compiled using NumPy 1.x cannot be run in\n"
      "/env/torch/random.py:46: UserWarning: Failed to initialize NumPy: _ARRAY_API not found\n";
  EXPECT_EQ(Blamed(warned + Loading(12) + kKeyError + "\n").at(0), kKeyError);
  const std::string wrapper = "subprocess.CalledProcessError: Command 'python' returned non-zero exit status 1.\n";
  EXPECT_EQ(Blamed(warned + Loading(12) + kKeyError + "\n" + wrapper).at(0), kKeyError);
}

TEST(Reason, MayStandUnderGlogsCheck) {
  EXPECT_EQ(Best("E0101 12:00:00.000000 1 fit.cc:40] Check failed: options.IsValid(&error)\n"
                 "Cannot use CUDA because support not enabled when Acme was built.\n")
                .cause(),
            "load.wrong-package");
}

TEST(LastWord, MayBeGlogsError) {
  const std::string error = "E0729 22:37:07.947906 25624 grid.cc:230] The grid has the wrong stride";
  EXPECT_THAT(Blamed(Loading(30) + error), ElementsAre(error));
  EXPECT_THAT(Blamed(error + "\n" + Loading(30)), testing::IsEmpty());
}

}  // namespace
}  // namespace culprit::story
