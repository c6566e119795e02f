// What is blamed in a traceback, through the whole engine and the built-in signatures.
#include <gmock/gmock.h>

#include <string>

#include "tests/engine/story.h"

namespace culprit::story {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST(Chains, BlameTheLastExceptionOrItsStatedCause) {
  const std::string during = "\nDuring handling of the above exception, another exception occurred:\n\n";
  const std::string because = "\nThe above exception was the direct cause of the following exception:\n\n";
  const std::string reworded = Traceback("<module>", "raise RuntimeError('no luck')", "RuntimeError: no luck");
  EXPECT_THAT(Blamed(Caught(kOutOfMemory) + during + Uncaught(kKeyError)), ElementsAre(kKeyError));
  EXPECT_THAT(Blamed(Caught(kKeyError) + during + reworded), ElementsAre("RuntimeError: no luck"));
  EXPECT_THAT(Blamed(Caught(kOutOfMemory) + during + reworded), ElementsAre(kOutOfMemory));
  EXPECT_THAT(Blamed(Caught(kKeyError) + because + reworded), ElementsAre(kKeyError));
}

TEST(Chains, BlameAKnownRefusalWhoseFallBackFailedToo) {
  const std::string during = "\nDuring handling of the above exception, another exception occurred:\n\n";
  const std::string full = "OSError: [Errno 28] No space left on device";
  const std::string other = "OSError: the spare is sealed";
  EXPECT_THAT(Blamed(Caught(full) + during + Uncaught(other)), ElementsAre(full));
  EXPECT_THAT(Blamed(Caught("OSError: the first is sealed") + during + Uncaught(other)), ElementsAre(other));
  EXPECT_THAT(Blamed(Caught(full) + during + Uncaught(kKeyError)), ElementsAre(kKeyError));
}

TEST(Tracebacks, EndInAnyName) {
  for (const char* name : {"_queue.Empty", "socket.timeout: timed out", "__main__.Diverged: loss is nan", "Stop",
                           "OOM: nan", "diverged: nan"}) {
    EXPECT_THAT(Blamed(Steps(3) + Uncaught(name)), ElementsAre(name));
  }
}

TEST(Tracebacks, GoOnPastAToolsLine) {
  const std::string remark = "tally: 3 files uploaded\ntally: done\n";
  const std::string frame = "  File \"/w/data.py\", line 2, in load\n    row['labels']\n";
  for (const std::string& rest : {kKeyError, frame + kKeyError}) {
    const v1::Report report = Diagnose(Steps(3) + Uncaught(remark + rest));
    EXPECT_THAT(Blamed(report), ElementsAre(kKeyError));
    EXPECT_EQ(report.outcome(), v1::OUTCOME_FAILED);
  }
}

TEST(Tracebacks, OfIPythonEndInTheNameOfTheirHeading) {
  const std::string frames =
      "Empty          Traceback (most recent call last)\nCell In[1], line 2\n      1 try:\n----> 2 get()\n\n";
  EXPECT_THAT(Blamed(frames + "Empty: \n"), ElementsAre("Empty:"));
  EXPECT_THAT(Blamed(frames + "\x1b[0;31mEmpty\x1b[0m: no item\n"), ElementsAre("Empty: no item"));
}

TEST(Tracebacks, StartAtAHeadingBehindAStamp) {
  const std::string later = Loading(45) + "100%|###| 50/50 [00:40<00:00,  1.25it/s]\n";
  EXPECT_THAT(Blamed("[2024-07-27 10:16] " + Caught(kKeyError) + later), IsEmpty());
  EXPECT_THAT(Blamed("[2024-07-27 10:16] " + Uncaught(kKeyError) + later), ElementsAre(kKeyError));
  EXPECT_THAT(Blamed("Original " + Caught(kKeyError) + later), ElementsAre(kKeyError));
}

TEST(Tracebacks, QuoteTheExceptionAndNotTheStatementThatRaisedIt) {
  const std::string error = "RuntimeError: CUDA out of memory. Tried to allocate 2.00 GiB";
  EXPECT_THAT(Blamed(Traceback("<module>", "fail('CUDA out of memory. Tried to allocate 2.00 GiB')", error)),
              ElementsAre(error));
}

TEST(Tracebacks, SendTheUserToTheirOwnLastFrame) {
  const v1::Report report = Diagnose(Uncaught(
      "  File \"/v/lib/python3.11/site-packages/pandas/base.py\", line 3812, in get_loc\n    raise KeyError(key)\n" +
      kKeyError));
  const v1::Finding& finding = report.findings(0);
  EXPECT_THAT(finding.hypotheses(0).remedy(), HasSubstr("/w/train.py:7"));
  EXPECT_EQ(finding.location().file(), "/w/train.py");
  ASSERT_EQ(finding.body_size(), 2);
  EXPECT_EQ(finding.body(1).text(), "main()");

  const std::string frame = R"(  File "D:\anaconda_old\lib\multiprocessing\process.py", line 60, in start)";
  EXPECT_EQ(Diagnose(Uncaught(frame + "\n" + kKeyError)).findings(0).location().file(), "/w/train.py");
}

}  // namespace
}  // namespace culprit::story
