// Which errors a run got over, through the whole engine and the built-in signatures.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tests/engine/story.h"

namespace culprit::story {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

TEST(Fate, OutranksWeight) {
  const v1::Report report = Diagnose(Caught(kOutOfMemory) + Steps(3) + Uncaught(kKeyError));
  EXPECT_THAT(Blamed(report), ElementsAre(kKeyError));
  EXPECT_EQ(report.findings(0).fate(), v1::FATE_FATAL);
  EXPECT_EQ(report.findings(1).fate(), v1::FATE_SURVIVED);
  EXPECT_TRUE(report.findings(1).recovered());
}

TEST(Fate, IsReadAcrossALongLog) {
  const std::string timeout = "curl: (28) Failed to connect to metrics.example port 443: Connection timed out\n";
  const v1::Report report = Diagnose(timeout + Steps(100'000) + Uncaught(kKeyError));
  EXPECT_THAT(Blamed(report), ElementsAre(kKeyError));
  EXPECT_FALSE(report.findings(0).retryable());
  EXPECT_THAT(Blamed(timeout + Steps(100'000)), IsEmpty());
}

TEST(Fate, OneMessageIsBlamedWhereItWasFatal) {
  const v1::Report report = Diagnose(Caught(kOutOfMemory) + LoggedSteps(50) + Caught(kOutOfMemory));
  EXPECT_THAT(Blamed(report), ElementsAre(kOutOfMemory));
  EXPECT_EQ(report.findings(0).evidence(0).line(), 58);
}

TEST(Fate, BufferedOutputAfterAnErrorIsNoSignOfLife) {
  const std::string error = "CUDA error: out of memory";
  EXPECT_THAT(Blamed(error + "\n" + Steps(30) + "Done\n"), ElementsAre(error));
  EXPECT_THAT(Blamed(Traceback("_run_module_as_main", "run()", kKeyError) + Steps(30) + "training finished\n"),
              ElementsAre(kKeyError));
  EXPECT_THAT(Blamed(error + "\n" + LoggedSteps(3)), IsEmpty());
}

TEST(Fate, OtherRanksLastStepsAndARedrawnBarAreNoSignOfLife) {
  std::string stragglers;
  for (int rank = 0; rank < 8; ++rank) stragglers += fmt::format("INFO step 9 loss 2.{}\n", rank);
  for (int time = 0; time < 4; ++time) stragglers += fmt::format("\r 42%|###| 42/100 [00:0{}<00:02, 1.00it/s]", time);
  EXPECT_THAT(Blamed(Caught(kOutOfMemory) + stragglers), ElementsAre(kOutOfMemory));
}

TEST(Fate, AProcessThatTheRunOutlivedIsAWarning) {
  const v1::Report report = Diagnose(Uncaught(kOutOfMemory) + "restarting\n" + Steps(5) + "training finished\n");
  EXPECT_EQ(report.outcome(), v1::OUTCOME_SUCCEEDED);
  EXPECT_EQ(report.findings(0).severity(), v1::SEVERITY_WARNING);
  EXPECT_FALSE(report.findings(0).recovered());
  EXPECT_THAT(Blamed(Uncaught(kOutOfMemory) + "training finished\n"), ElementsAre(kOutOfMemory));
}

TEST(Fate, TheNextProgramsGoodEndForgivesNoDeath) {
  const std::string next = LoggedSteps(8) + "training finished\n";
  EXPECT_THAT(Blamed(Uncaught(kOutOfMemory) + next), ElementsAre(kOutOfMemory));
  EXPECT_THAT(Blamed("Killed\n" + next), ElementsAre("Killed"));
}

TEST(Fate, AJobThatWorksThroughItsGracePeriodIsEndedAllTheSame) {
  const std::string limit =
      "slurmstepd: error: *** JOB 12 ON n1 CANCELLED AT 2026-03-04T10:11:12 DUE TO TIME LIMIT ***";
  EXPECT_THAT(Blamed(limit + "\n" + LoggedSteps(5)), ElementsAre(limit));
}

TEST(Fate, AnErrorThatWasLoggedLastEndedTheRun) {
  EXPECT_THAT(Blamed(LoggedSteps(6) + "10:12:00 ERROR loss diverged\n"), ElementsAre(HasSubstr("loss diverged")));
}

TEST(Fate, AnErrorThatWasLoggedAfterTheLastStepEndedTheRun) {
  const std::string error = "10:12:00 ERROR loss diverged\n";
  EXPECT_THAT(Blamed(LoggedSteps(6) + error + "INFO removing scratch files\n"), ElementsAre(HasSubstr("diverged")));
  EXPECT_THAT(Blamed(LoggedSteps(6) + error + "INFO step 6 loss 2.6\n"), IsEmpty());
  EXPECT_THAT(Blamed(LoggedSteps(6) + error + "INFO training finished\n"), IsEmpty());
}

TEST(Fate, ACommandThatComplainsLastFailedTheScript) {
  const std::string finished = Steps(4) + "Training finished\n";
  for (const std::string complaint :
       {"cp: cannot stat 'out/a.csv': No such file or directory",
        "fatal: not a git repository (or any of the parent directories): .git", "job.sh: 4: NOPE: parameter not set"}) {
    const v1::Report report = Diagnose(finished + complaint + "\n");
    EXPECT_THAT(Blamed(report), ElementsAre(complaint));
    EXPECT_EQ(report.outcome(), v1::OUTCOME_FAILED);
  }
  EXPECT_THAT(Blamed("cp: cannot stat 'a': No such file or directory\n" + finished), IsEmpty());
}

TEST(Fate, AnErrorAboveABuildsFirstCommandCameFromAProbe) {
  const std::string probe = "nvcc fatal   : Unsupported gpu architecture 'sm_70'";
  const std::string compile = "nvcc -arch=sm_90 -c axpy.cu\n";
  const std::string link = "ar rcs libaxpy.a axpy.o\n";
  const std::string own = "axpy.cu(3): error: identifier \"n\" is undefined";
  const std::string gave_up = "make: *** [Makefile:2: axpy.o] Error 1\n";
  EXPECT_THAT(Blamed(probe + "\n" + compile + link), IsEmpty());
  EXPECT_THAT(Blamed(probe + "\n" + compile + own + "\n" + gave_up), ElementsAre(own));

  const std::vector<std::string> failures = {
      probe + "\n" + compile, probe + "\n" + compile + gave_up, probe + "\n" + gave_up + compile + link,
      probe + "\n" + compile + gave_up + link, "nvcc -arch=sm_70 -c old.cu\n" + probe + "\n" + compile + link};
  for (const std::string& log : failures) {
    EXPECT_THAT(Blamed(log), ElementsAre(probe)) << log;
  }
  EXPECT_THAT(Blamed(Diagnose(probe + "\n" + compile + link, 2)), ElementsAre(probe));
  EXPECT_THAT(Blamed(own + "\n" + compile + link), ElementsAre(own));
  EXPECT_THAT(Blamed(Uncaught(kKeyError) + compile + link), ElementsAre(kKeyError));
  EXPECT_THAT(Blamed("CUDA error: out of memory\n" + compile + link), SizeIs(1));
}

TEST(Fate, AFailedBuildIsSurvivedByAFallBackThatWorks) {
  const std::string error = "knn.cu(3): error: identifier \"n\" is undefined";
  const std::string build = "FAILED: knn.o\n" + error + "\nninja: build stopped: subcommand failed.\n";
  const std::string fall_back = "Falling back to the reference kernels\n";
  EXPECT_THAT(Blamed(build + fall_back + Steps(2)), IsEmpty());
  EXPECT_THAT(Blamed(build + fall_back), ElementsAre(error));
  EXPECT_THAT(Blamed(build + "Skipping the tests\n" + Steps(5)), ElementsAre(error));
  EXPECT_THAT(Blamed(build + fall_back + Steps(2) + "+ exit 1\n"), ElementsAre(error));
  EXPECT_THAT(Blamed(Diagnose(build + fall_back + Steps(2), 1)), ElementsAre(error));
}

TEST(Fate, AFailedBuildThatAWarningQuotesIsSurvivedByWork) {
  const auto build = [](const std::string& level) {
    return level + "fused.cu(4): error: identifier \"lanes\" is undefined\n" + level +
           "ninja: build stopped: subcommand failed.\n";
  };
  EXPECT_THAT(Blamed(build("WARNING [jit.py:72] ") + LoggedSteps(3)), IsEmpty());
  EXPECT_THAT(Blamed(build("WARNING [jit.py:72] ")), SizeIs(1));
  const std::string long_line =
      "WARNING [jit.py:72] " + std::string(5000, 'x') + " kernel requires CUDA 12.8 or higher\n";
  EXPECT_THAT(Blamed(build("WARNING [jit.py:72] ") + long_line + build("WARNING [jit.py:72] ") + LoggedSteps(3)),
              IsEmpty());
  EXPECT_THAT(Blamed(build("") + LoggedSteps(3)), SizeIs(1));
}

TEST(Fate, TheNextImagesBuildForgivesNothing) {
  const std::string failed = "Step 3/4 : RUN make\nfused.c:4:1: error: unknown type name 'lane'\n";
  EXPECT_THAT(Blamed(failed + "Step 1/2 : FROM base\nStep 2/2 : USER app\nSuccessfully built 48a14d9be1ad\n"),
              SizeIs(1));
}

TEST(Fate, AServerSurvivesARequestThatFailsIfItAnswersOthers) {
  const auto answered = [](int status) {
    return fmt::format("INFO 127.0.0.1 - \"GET /score HTTP/1.1\" {} -\n", status);
  };
  const std::string failed = Caught(kKeyError) + answered(500);
  EXPECT_THAT(Blamed(failed + answered(200) + answered(200)), IsEmpty());
  EXPECT_THAT(Blamed(failed + answered(500) + answered(500) + answered(500)), ElementsAre(kKeyError));
  EXPECT_THAT(Blamed(failed + answered(200) + failed + answered(200)), ElementsAre(kKeyError));
}

TEST(Fate, AWaitingLoopIsSurvivedOnceItConnects) {
  const std::string refused =
      "curl: (7) Failed to connect to 127.0.0.1 port 35483 after 0 ms: Couldn't connect to server";
  const std::string wait = refused + "\nwaiting for the server\n";
  EXPECT_THAT(Blamed(wait + wait + "\"GET /health HTTP/1.1\" 200 -\n"), IsEmpty());
  EXPECT_THAT(Blamed(wait + wait + "no server after 2 tries\n"), ElementsAre(refused));
}

TEST(Fate, ATaskThatNothingAwaitedMattersOnlyIfTheWorkIsLeftUndone) {
  const std::string task =
      "ERROR asyncio: Task exception was never retrieved\nfuture: <Task finished name='Task-2'>\n" + Caught(kKeyError);
  EXPECT_THAT(Blamed("INFO fetched page 6 of 6\n" + task), IsEmpty());
  EXPECT_THAT(Blamed("INFO fetched page 4 of 6\n" + task), ElementsAre(kKeyError));
  EXPECT_THAT(Blamed(task), ElementsAre(kKeyError));
  EXPECT_THAT(Blamed("INFO fetched page 6 of 6\n" + Caught(kKeyError)), ElementsAre(kKeyError));
}

TEST(Fate, AnImportThatAHandlerWarnsOfWasOptional) {
  const std::string missing = "ModuleNotFoundError: No module named 'cupy'";
  const std::string tried = Traceback("<module>", "try: import cupy", missing);
  EXPECT_THAT(Blamed("WARNING no GPU\n" + tried + "pi is 3.14\n"), IsEmpty());
  EXPECT_THAT(Blamed("WARNING no GPU\n" + tried), ElementsAre(missing));
  EXPECT_THAT(Blamed("ERROR no GPU\n" + tried + "bye\n"), ElementsAre(missing));
  EXPECT_THAT(Blamed("WARNING slow disk\n" + Uncaught(missing) + "bye\n"), ElementsAre(missing));
}

TEST(Fate, AStatementOnATryLineHasAHandler) {
  const std::string tried = Traceback("<module>", "try: fit()", kOutOfMemory);
  EXPECT_THAT(Blamed(tried + "iter 1 error 0.5\niter 2 error 0.2\nconverged\n"), IsEmpty());
  EXPECT_THAT(Blamed(tried + Steps(5)), ElementsAre(kOutOfMemory));
}

TEST(Fate, ALibrarysThreadThatFailsAtExitFailsNoRun) {
  const auto thread_dies = [](const std::string& file) {
    return fmt::format(
        "Exception in thread Thread-1:\nTraceback (most recent call last):\n"
        "  File \"/usr/lib/python3.11/threading.py\", line 1038, in _bootstrap_inner\n    self.run()\n"
        "  File \"{}\", line 20, in run\n    queue.get()\nOSError: handle is closed\n",
        file);
  };
  const std::string librarys = thread_dies("/env/site-packages/board/writer.py");
  EXPECT_THAT(Blamed(Steps(4) + "training finished\n" + librarys), IsEmpty());
  EXPECT_THAT(Blamed(Steps(4) + librarys), ElementsAre("OSError: handle is closed"));
  EXPECT_THAT(Blamed(Steps(4) + "training finished\n" + thread_dies("/w/save.py")),
              ElementsAre("OSError: handle is closed"));
}

TEST(Asides, ALoggedTracebackGivesWayToAFaultThatItCannotExplain) {
  const std::string logged = "ERROR the warm-up went wrong\n" + Caught(kOutOfMemory);
  const std::string own_fault = "TypeError: fit() takes 2 positional arguments but 3 were given";
  EXPECT_EQ(Blamed(logged + Uncaught(own_fault)).at(0), own_fault);
  EXPECT_EQ(Blamed(logged + Uncaught("TypeError: 'NoneType' object is not callable")).at(0), kOutOfMemory);
  EXPECT_EQ(Blamed(logged + Uncaught("RuntimeError: the engine did not start")).at(0), kOutOfMemory);
}

TEST(Fate, ALongMessageIsNoWorkWhereNothingElseExplainsTheFailure) {
  std::string keys;
  for (int key = 0; key < 400; ++key) keys += fmt::format("decoder.blocks.{}.attention.weight,\n", key);
  const std::string error = "RuntimeError: Error(s) in loading state_dict for Net:";
  EXPECT_THAT(Blamed(Caught(error) + keys + "ERROR:    Application startup failed. Exiting.\n"), ElementsAre(error));
}

TEST(Asides, ATypoAtThePromptGivesWay) {
  const auto typed = [](const std::string& error) {
    return ">>> f()\nTraceback (most recent call last):\n  File \"<stdin>\", line 1, in <module>\n" + error + "\n";
  };
  const std::string missing = "ModuleNotFoundError: No module named 'troch'";
  const std::string undefined = "NameError: name 'torch' is not defined";
  EXPECT_THAT(Blamed(typed(missing) + typed(kKeyError)), ElementsAre(kKeyError, missing));
  EXPECT_EQ(Blamed(typed(undefined) + typed(kKeyError)).front(), kKeyError);
  EXPECT_EQ(Blamed(typed(missing) + typed(undefined)).front(), missing);
  EXPECT_THAT(Blamed(typed(undefined)), ElementsAre(undefined));
}

TEST(Asides, WhatATestLoggedGivesWayToItsAssertion) {
  const std::string failure = "E   assert 3 == 4";
  const std::string report = "____ test_fit ____\n" + failure + "\n---- Captured stderr call ----\n";
  EXPECT_THAT(Blamed(report + Caught(kOutOfMemory)), ElementsAre(failure, kOutOfMemory));
  EXPECT_EQ(Blamed(report + Uncaught(kOutOfMemory)).front(), kOutOfMemory);
  EXPECT_EQ(Blamed(report + "CUDA error: out of memory\n").front(), "CUDA error: out of memory");
}

TEST(Asides, AFailedDownloadGivesWayToALaterDeath) {
  const std::string timeout = "curl: (28) Operation timed out after 1000 milliseconds with 0 bytes received";
  EXPECT_THAT(Blamed(timeout + "\n" + Loading(15) + "Segmentation fault\n"),
              ElementsAre("Segmentation fault", timeout));
  EXPECT_THAT(Blamed(timeout + "\nSegmentation fault\n"), ElementsAre(timeout));
  const std::string offline = "urllib.error.URLError: <urlopen error [Errno -3] Temporary failure in name resolution>";
  EXPECT_THAT(Blamed(Caught(offline) + Loading(15) + Caught(kKeyError)), ElementsAre(kKeyError, offline));
}

TEST(Asides, AWarningGivesWayToAnUnrelatedErrorThatStopsTheBuild) {
  const std::string warning = "NVIDIA A10 with CUDA capability sm_86 is not compatible with the current PyTorch build.";
  const std::string heading = "/env/torch/cuda/__init__.py:143: UserWarning:\n";
  const std::string error = "c++: error: unrecognized command-line option '-march'";
  const std::string rest = "\n" + Loading(5) + error + "\nerror: command 'c++' failed with exit code 1\n";
  EXPECT_THAT(Blamed(heading + warning + rest), ElementsAre(error, warning));
  EXPECT_THAT(Blamed(warning + rest), ElementsAre(warning, error));
}

TEST(Fate, WorkIsSeenFarFromBothEndsOfALongLog) {
  std::string quiet;
  while (quiet.size() < (16 << 20)) quiet += Loading(60);
  const std::string first = kOutOfMemory + "\n" + quiet;
  const std::string last = quiet + "OSError: [Errno 28] No space left on device\n";
  EXPECT_THAT(Blamed(first + last), testing::Contains(kOutOfMemory));
  EXPECT_THAT(Blamed(first + LoggedSteps(300'000) + last), testing::Not(testing::Contains(kOutOfMemory)));
}

TEST(Fate, StepsThatAreCountedAgainAreWork) {
  EXPECT_THAT(Blamed(Steps(5) + Caught(kOutOfMemory) + Steps(3) + Uncaught(kKeyError)), ElementsAre(kKeyError));
}

TEST(Fate, ARemarkGivesWayToTheEndingInAnotherFile) {
  const std::string remark = "WARNING CUDA out of memory. Tried to allocate 2.00 GiB; halving the batch\n";
  EXPECT_THAT(Blamed(DiagnoseFiles({{"job.out", remark}, {"job.err", Uncaught(kKeyError)}})), ElementsAre(kKeyError));
  EXPECT_THAT(Blamed(DiagnoseFiles({{"job.out", Steps(4) + "training finished\n"}, {"job.err", remark}})), IsEmpty());
}

TEST(Fate, AFailedTestStandsWhateverItsCapturedOutputShows) {
  EXPECT_THAT(Blamed("_____ test_fit _____\nE   assert 3 == 4\n" + LoggedSteps(9) + "training finished\n"),
              ElementsAre("E   assert 3 == 4"));
}

TEST(Fate, AWarningIsNotWhatALaterExceptionDiedOf) {
  EXPECT_THAT(Blamed("WARNING one GPU is unusable: CUDA error: invalid device ordinal\n" + Uncaught(kKeyError)),
              ElementsAre(kKeyError));
}

TEST(Fate, AWarningThatALibraryDidNotLoadExplainsTheImportAfterIt) {
  const std::string warning =
      "/env/state.py:14: UserWarning: Cannot load onnxruntime.capi. Error: 'libcublas.so.10: cannot open shared "
      "object'";
  EXPECT_EQ(Blamed(warning + "\n" + Uncaught("ImportError: cannot import name 'get_device'")).at(0), warning);
  EXPECT_THAT(Blamed(warning + "\n" + Uncaught(kKeyError)), ElementsAre(kKeyError));
}

TEST(Fate, AWarningAboveATracebackDoesNotMakeItCaught) {
  EXPECT_THAT(Blamed("WARNING slow disk\n" + Uncaught(kKeyError) + " 42%|###| 42/100 [00:01<00:02, 1.00it/s]\n"),
              ElementsAre(kKeyError));
  EXPECT_THAT(Blamed("ERROR no room\n" + Uncaught(kOutOfMemory) + LoggedSteps(3) + "Killed\n"), ElementsAre("Killed"));
}

TEST(Fate, ASuppositionIsNoError) {
  EXPECT_THAT(Blamed("INFO If you see CUDA error: out of memory, lower the batch size."), IsEmpty());
  EXPECT_THAT(Blamed("If you see 'CUDA error: no kernel image is available for execution on the device', rebuild."),
              IsEmpty());
  EXPECT_THAT(Blamed("This can cause errors like `OSError: [Errno 24] Too many open files`."), IsEmpty());
}

}  // namespace
}  // namespace culprit::story
