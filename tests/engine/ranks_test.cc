// Which rank is at fault, through the whole engine and the built-in signatures.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "tests/engine/story.h"

namespace culprit::story {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

TEST(Ranks, FilesThatAreReadAtOnceKeepTheirOrder) {
  Logs logs;
  for (int rank = 0; rank < 200; ++rank) {
    // Some take several blocks, and some are skipped.
    const std::string steps = Steps(rank % 70 == 1 ? 40'000 : rank);
    logs.emplace_back(fmt::format("rank{}.log", rank), steps + Uncaught(rank == 150 ? kKeyError : kPeerLost));
    if (rank % 9 == 0) logs.emplace_back("empty.log", "");
  }
  const v1::Report report = DiagnoseFiles(logs);
  ASSERT_THAT(Blamed(report), ElementsAre(kKeyError));
  ASSERT_EQ(report.logs_size(), 200);
  for (int rank = 0; rank < 200; ++rank) {
    EXPECT_EQ(report.logs(rank).name(), fmt::format("rank{}.log", rank));
    EXPECT_EQ(report.logs(rank).lines(), (rank % 70 == 1 ? 40'000 : rank) + 4);
  }
}

TEST(Ranks, AMessageAboutPeersKeepsItsLineUnderTheLaunchersHeading) {
  const v1::Report report = Diagnose("-- Process 1 terminated with the following error:\n" +
                                     Caught("RuntimeError: Detected mismatch between collectives on ranks."));
  EXPECT_EQ(report.findings(0).signature(), "torch-ranks-differ");
}

TEST(Ranks, InterleavedTracebacksAreUntangled) {
  const std::vector<std::string> texts = {OfRank(0, Uncaught(kPeerLost)), OfRank(1, Uncaught(kPeerLost)),
                                          OfRank(2, Uncaught("Stop")), OfRank(3, Uncaught(kPeerLost))};
  std::string log;
  for (size_t line = 0; line < 4; ++line) {
    for (const std::string& text : texts) log.append(Split(text, '\n')[line]).append("\n");
  }
  const v1::Report report = Diagnose(log);
  ASSERT_THAT(Blamed(report), ElementsAre("Stop"));
  EXPECT_EQ(report.findings(0).process(), "rank 2");
  EXPECT_EQ(report.findings(0).story(), "rank 2 died first; 0, 1 and 3 are witnesses");
}

TEST(Ranks, AStallNamesTheRankThatNeverArrived) {
  std::string log = "dist_world_size=4\n";
  for (int rank : {0, 1, 2}) log += OfRank(rank, Uncaught(kTimedOut));
  const v1::Report report = Diagnose(log + OfRank(3, Uncaught(kPeerLost)));
  ASSERT_EQ(report.findings_size(), 1);
  EXPECT_EQ(reason::BestCause(report.findings(0)), "program.hang");
  EXPECT_EQ(report.findings(0).story(), "rank 3 never arrived; 0, 1 and 2 are witnesses");
}

TEST(Ranks, OneWitnessAloneBlamesNobody) {
  const v1::Report report = Diagnose(OfRank(3, Uncaught(kTimedOut)));
  EXPECT_EQ(report.findings(0).fate(), v1::FATE_WITNESS);
  EXPECT_EQ(report.findings(0).process(), "");
}

TEST(Ranks, TheFilesOfAThousandGiveOneFinding) {
  const std::pair<std::string, std::string> faults[] = {{Uncaught(kKeyError), "died first"},
                                                        {"", "died first, of no error that is recognised"}};
  for (const auto& [ending, words] : faults) {
    Logs logs;
    for (int rank = 0; rank < 1024; ++rank) {
      logs.emplace_back(fmt::format("job/rank{}.log", rank), Steps(2) + (rank == 700 ? ending : Uncaught(kPeerLost)));
    }
    const v1::Report report = DiagnoseFiles(logs);
    ASSERT_EQ(report.findings_size(), 1);
    EXPECT_EQ(report.findings(0).story(), "rank 700 " + words + "; 0-699 and 701-1023 are witnesses");
  }
}

TEST(Ranks, HaveTheirOwnFacts) {
  const v1::Report report = Diagnose(OfRank(0, "GPU 0: NVIDIA H100 80GB HBM3 (UUID: GPU-0)") +
                                     OfRank(1, "GPU 0: NVIDIA GeForce RTX 4090 (UUID: GPU-1)") +
                                     OfRank(1, "CUDA error: no kernel image is available for execution on the device"));
  EXPECT_THAT(report.findings(0).hypotheses(0).remedy(), AllOf(HasSubstr("89"), Not(HasSubstr("90"))));
}

TEST(Ranks, TheFirstDeathComesFirst) {
  const v1::Report report = Diagnose(OfRank(1, Uncaught(kKeyError)) + OfRank(3, Uncaught(kOutOfMemory)));
  EXPECT_EQ(Blamed(report).front(), kKeyError);
  EXPECT_THAT(report.findings(0).story(), HasSubstr("rank 1 died first"));
}

TEST(Ranks, OnesGoodEndDoesNotForgiveAnothersDeath) {
  const std::string later = "INFO step 7 loss 1.7\nINFO step 8 loss 1.6\nINFO step 9 loss 1.5\ntraining finished";
  EXPECT_THAT(Blamed(OfRank(0, LoggedSteps(4)) + OfRank(2, Uncaught(kOutOfMemory)) + OfRank(0, later)),
              ElementsAre(kOutOfMemory));
}

TEST(Ranks, OnesOwnStepsShowThatItHandledAnError) {
  const std::string logged = OfRank(1, "ERROR:root:cache miss\n" + Uncaught(kKeyError));
  EXPECT_THAT(Blamed(logged + OfRank(1, Steps(2))), IsEmpty());
  EXPECT_THAT(Blamed(logged + OfRank(1, Steps(1))), ElementsAre(kKeyError));
  EXPECT_THAT(Blamed(logged + OfRank(0, Steps(2))), ElementsAre(kKeyError));
  EXPECT_THAT(Blamed(logged + Steps(2)), ElementsAre(kKeyError));
  EXPECT_THAT(Blamed(logged + OfRank(1, Steps(2)) + "+ exit 1\n"), ElementsAre(kKeyError));
}

TEST(Ranks, ThatTheLauncherStartsAgainSurvive) {
  const std::string died = Steps(5) + OfRank(1, Uncaught(kKeyError)) +
                           "E0102 api.py:986] failed (exitcode: 1) local_rank: 1 (pid: 2378) of binary: python\n";
  const std::string gave_up = "torch.distributed.elastic.multiprocessing.errors.ChildFailedError: \n";
  EXPECT_THAT(Blamed(died + Steps(4)), IsEmpty());
  EXPECT_THAT(Blamed(died + gave_up + Steps(4)), ElementsAre(kKeyError));
  EXPECT_THAT(Blamed(died + died), ElementsAre(kKeyError));
  EXPECT_THAT(Blamed(died + "step 5 loss 1.5\nstep 6 loss 1.4\nstep 7 loss 1.3\n"), ElementsAre(kKeyError));
}

TEST(Ranks, TheLastAttemptsFilesTellHowTheRunEnded) {
  const auto attempts = [](const std::string& first, const std::string& second) {
    return DiagnoseFiles({{"run/attempt_0/0/stderr.log", Uncaught(kOutOfMemory)},
                          {"run/attempt_0/1/stderr.log", Uncaught(kPeerLost)},
                          {"run/attempt_1/0/stderr.log", first},
                          {"run/attempt_1/1/stderr.log", second}});
  };
  const v1::Report report = attempts(Uncaught(kPeerLost), Uncaught(kKeyError));
  EXPECT_THAT(Blamed(report), ElementsAre(kKeyError));
  EXPECT_EQ(report.findings(0).story(), "rank 1 died first; 0 is a witness");
  EXPECT_THAT(Blamed(attempts(Steps(4), "")), IsEmpty());
  EXPECT_THAT(Blamed(attempts("", "")), ElementsAre(kOutOfMemory));
  EXPECT_THAT(Blamed(DiagnoseFiles(
                  {{"a/attempt_0/0/stderr.log", Uncaught(kOutOfMemory)}, {"b/attempt_1/0/stderr.log", Steps(4)}})),
              ElementsAre(kOutOfMemory));
}

TEST(Ranks, AreFoundFromThePidThatALauncherBlames) {
  const std::string ray =
      "(Worker pid=11) rank 0 step 0\n(Worker pid=12) rank 1 step 0\n" +
      Uncaught("ray.exceptions.ActorDiedError: The actor died unexpectedly before finishing this task.");
  EXPECT_EQ(Diagnose(ray + "\tpid: 12\n").findings(0).process(), "rank 1");
  EXPECT_EQ(Diagnose(ray + "\tpid: 13\n").findings(0).process(), "pid 13");

  const std::string mpich =
      "=   BAD TERMINATION OF ONE OF YOUR APPLICATION PROCESSES\n=   PID 12714 RUNNING AT node01\n=   EXIT CODE: 139\n";
  const std::string others = OfRank(0, Steps(3)) + OfRank(2, Steps(3));
  EXPECT_EQ(Diagnose(others + OfRank(1, Steps(2)) + mpich).findings(0).story(),
            "rank 1 probably died first, as pid 12714");
  EXPECT_EQ(Diagnose(others + OfRank(1, Steps(3)) + mpich).findings(0).process(), "pid 12714");
}

}  // namespace
}  // namespace culprit::story
