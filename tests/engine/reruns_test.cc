// Which run is blamed where several were appended to one file.
#include <gmock/gmock.h>

#include <string>

#include "tests/engine/story.h"

namespace culprit::story {
namespace {

const std::string kOwnFault = "ValueError: the rate must be positive";
const std::string kLaunchFailed = "torch.distributed.elastic.multiprocessing.errors.ChildFailedError:\n";
const std::string kCancelled = "slurmstepd: error: *** JOB 7 ON node1 CANCELLED AT 2026-02-11T15:11:19 ***";

std::string OfAnotherScript(const std::string& exception) {
  return ReplaceAll(Uncaught(exception), "train.py", "score.py");
}

TEST(Reruns, OfOneScriptAreKnownHoweverClose) {
  EXPECT_EQ(Blamed(Uncaught(kOutOfMemory) + Uncaught(kKeyError)).at(0), kKeyError);
  EXPECT_EQ(Blamed(Uncaught(kOutOfMemory) + OfAnotherScript(kKeyError)).at(0), kOutOfMemory);
}

TEST(Reruns, MayBeRefusedTheirCommandLine) {
  const std::string refusal = ": error: argument --rate: expected one argument";
  EXPECT_EQ(Blamed(Uncaught(kOutOfMemory) + "train.py" + refusal).at(0), "train.py" + refusal);
  EXPECT_EQ(Blamed(Uncaught(kOutOfMemory) + "score.py" + refusal).at(0), kOutOfMemory);
}

TEST(Reruns, OfAnotherScriptNeedAStartUp) {
  EXPECT_EQ(Blamed(Uncaught(kOutOfMemory) + Loading(120) + OfAnotherScript(kOwnFault)).at(0), kOwnFault);
  EXPECT_EQ(Blamed(Uncaught(kOutOfMemory) + Loading(60) + OfAnotherScript(kOwnFault)).at(0), kOutOfMemory);
}

TEST(Reruns, LeaveTheEarlierErrorAnError) {
  EXPECT_THAT(Blamed(Uncaught(kOutOfMemory) + Loading(50) + Uncaught(kOwnFault)),
              testing::ElementsAre(kOwnFault, kOutOfMemory));
}

TEST(Reruns, AreNotTheRanksOfOneLaunch) {
  const std::string first = Uncaught(kOutOfMemory);
  EXPECT_EQ(Blamed(first + Uncaught(kOwnFault) + kLaunchFailed).at(0), kOutOfMemory);
  EXPECT_EQ(Blamed(first + kLaunchFailed + Uncaught(kOwnFault) + kLaunchFailed).at(0), kOwnFault);
  EXPECT_EQ(Blamed(OfRank(0, first) + OfRank(1, Uncaught(kOwnFault))).at(0), kOutOfMemory);
  EXPECT_EQ(Blamed(first + Loading(20) + Uncaught(kPeerLost)).at(0), kOutOfMemory);
  EXPECT_EQ(Blamed(first + Loading(20) + Uncaught("KeyboardInterrupt")).at(0), kOutOfMemory);
  EXPECT_EQ(Blamed(first + Loading(120) + kCancelled).at(0), kOutOfMemory);
}

TEST(Reruns, AreNotAStepThatLacksAResultOrOnlyReportsAnExit) {
  for (const char* effect : {"OSError: No such file: 'last.bin'",
                             "subprocess.CalledProcessError: Command 'python' returned non-zero exit status 1."}) {
    EXPECT_EQ(Blamed(Uncaught(kOutOfMemory) + Loading(120) + Uncaught(effect)).at(0), kOutOfMemory) << effect;
  }
}

TEST(Reruns, ThatDieAlikeShowTheFirst) {
  const std::string run = Uncaught(kOutOfMemory) + Loading(120);
  EXPECT_EQ(Diagnose(run + run).findings(0).evidence(0).line(), 4);
}

TEST(Reruns, MayEndInAStop) {
  EXPECT_EQ(Blamed(Uncaught(kOwnFault) + Loading(120) + Uncaught("KeyboardInterrupt")).at(0), "KeyboardInterrupt");
}

}  // namespace
}  // namespace culprit::story
