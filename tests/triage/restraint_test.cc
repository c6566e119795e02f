// When Culprit stays silent.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>

#include "base/strings.h"
#include "engine/reason/verdicts.h"
#include "kb/tables/triage_doubt.h"
#include "kb/tables/triage_grounds.h"
#include "tests/triage/threads.h"
#include "triage/phrases.h"

namespace culprit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const Said kSummons = {"owner1", "/culprit", v1::AUTHOR_ROLE_MAINTAINER};

// For each answer; "posted" where it is not withheld.
std::vector<std::string> Reasons(const v1::Thread& thread, const std::string& settings = "") {
  std::vector<std::string> reasons;
  const v1::Triage triage = Triage(thread, Policy(settings));
  for (const v1::Answer& answer : triage.answers())
    reasons.push_back(answer.withheld().empty() ? "posted" : answer.withheld());
  return reasons;
}

std::string Reason(const std::string& title, const std::string& body) {
  return Reasons(MakeThread({{"user1", body}}, title)).at(0);
}

TEST(Restraint, SpeaksToAReporterWhoCanMendTheirSetUp) {
  for (const char* title : {"Help", "It does not start", "Support for my GPU is broken", "Benchmark fails to start",
                            "Acme with VS 2022", "Status (8 vs. 0)"}) {
    EXPECT_EQ(Reason(title, Fenced(kNoCode) + "Any help would be great."), "posted") << title;
  }
}

TEST(Restraint, TakesNoQuestionOrVainAttemptForAnAnswer) {
  for (const char* words : {"How can I fix this with the new card?", "I rebooted, but none of that fixed it."}) {
    EXPECT_EQ(Reason("Acme", Fenced(kNoCode) + words), "posted") << words;
  }
}

TEST(Restraint, SaysNothingToThoseWhoAskForNoHelp) {
  EXPECT_THAT(Reasons(MakeThread({{"owner1", kNoCode, v1::AUTHOR_ROLE_MAINTAINER}})),
              ElementsAre("the reporter is a maintainer"));
  EXPECT_THAT(Reasons(MakeThread({{"ci[bot]", kNoCode, v1::AUTHOR_ROLE_BOT}})),
              ElementsAre("the reporter is a program"));
  EXPECT_EQ(Reason("Benchmark: two cards", Fenced(kNoCode)), "the thread is a benchmark");
  EXPECT_EQ(Reason("Support the new cards", Fenced(kNoCode)), "the thread is a wish");
  EXPECT_EQ(Reason("Use a newer toolkit for the wheels", Fenced(kNoCode)), "the thread is a wish");
  EXPECT_THAT(Reason("Acme", "A tip for others who see\n" + Fenced(kNoCode)), HasSubstr("its own answer"));
  EXPECT_THAT(Reason("Acme", Fenced(kNoCode) + "That step should be optional."), HasSubstr("the project ships"));
  EXPECT_THAT(Reason("[cli] Provide a clear error for old cards", Fenced(kNoCode)), HasSubstr("a task"));
  EXPECT_THAT(Reason("Acme", Fenced(kNoCode) + "We should catch this."), HasSubstr("a task"));
  EXPECT_THAT(Reason("Incomplete build instructions", Fenced(kNoCode)), HasSubstr("documentation"));
  EXPECT_THAT(Reason("Acme", "I met this and found a solution:\n" + Fenced(kNoCode)), HasSubstr("its own answer"));
  EXPECT_THAT(Reason("Why not support my card?", Fenced(kNoCode)), HasSubstr("what is supported"));
  EXPECT_EQ(Reason("Misleading error message", Fenced(kNoCode)), "the thread is about the documentation");
  EXPECT_EQ(Reason("Acme", "This patch mends\n" + Fenced(kNoCode)), "the thread is a patch");
  EXPECT_THAT(Reason("Acme", Fenced(kNoCode) + "It was introduced by commit 1a2b3c4."), HasSubstr("a regression"));
  EXPECT_THAT(Reason("Acme", Fenced(kNoCode) + "I worked around it by rebuilding."), HasSubstr("its own answer"));
}

TEST(Restraint, LeavesWhatTheProjectShipsToItsMaintainers) {
  for (const char* title : {"The loader hardcodes sm_80", "Dockerfile.gpu missing an architecture"}) {
    EXPECT_EQ(Reason(title, Fenced(kNoCode)), "the thread is a fault in what the project ships") << title;
  }
  EXPECT_EQ(Reason("Acme", Fenced("E: Unable to locate package acme-dkms\n")),
            "it may not lie in the reporter's set-up");
}

TEST(Restraint, GivesNoAdviceOnCudaForAnotherMakersGpu) {
  const std::string hip = "torch 2.4.1+rocm6.1\nRuntimeError: Found no NVIDIA driver on your system.\n";
  const std::string cuda = "$ cmake -B build\nRuntimeError: CUDA error: invalid device function\n";
  EXPECT_EQ(Reason("Acme", Fenced(hip)), "the fix is for another maker's GPU");
  EXPECT_EQ(Reason("It fails on ROCm", Fenced(cuda)), "the fix is for another maker's GPU");
  EXPECT_EQ(Reason("Acme", "I have a GeForce card beside a Radeon RX 6600.\n" + Fenced(cuda)), "posted");
  EXPECT_EQ(Reason("Acme", Fenced(cuda + "ROCM used to build PyTorch: N/A\nHIP runtime version: N/A\n")), "posted");
  EXPECT_EQ(Reason("It fails on ROCm", Fenced("ModuleNotFoundError: No module named 'yaml'\n")), "posted");
}

TEST(Restraint, OffersAFixWithoutGroundsOnlyWhenAsked) {
  for (const char* log : {
           "UnicodeDecodeError: 'charmap' codec can't decode byte 0x81 in position 7: character maps to <undefined>\n",
           "ninja: error: unknown target 'blur'\n",
           "RuntimeError: CUDA error: invalid device ordinal\n",
           "RuntimeError: Device does not support multicasting.\n",
       }) {
    const Said report = {"user1", Fenced(log)};
    EXPECT_THAT(Reasons(MakeThread({report})), ElementsAre("the project could as well be at fault")) << log;
    EXPECT_THAT(Reasons(MakeThread({report, kSummons})), ElementsAre("posted")) << log;
    EXPECT_THAT(Reasons(MakeThread({report}), "least_verdict = 'possible'"), ElementsAre("posted")) << log;
  }
}

TEST(Restraint, SpeaksOfWhatIsMissingOnlyWhereItIsInstalledApart) {
  const std::vector<std::array<std::string, 3>> messages = {
      {"a.cc:1:10: fatal error: {}: No such file or directory\n", "gflags/gflags.h", "acme/blur.h"},
      {"ModuleNotFoundError: No module named '{}'\n", "packaging", "acme"},
      {"ModuleNotFoundError: No module named '{}'\n", "acme_cuda", "torch._utils"},
      {"ImportError: {}: cannot open shared object file: No such file or directory\n", "libgomp.so.1", "libacme.so"},
      {"ImportError: /opt/a.so: undefined symbol: {}\n", "_ZNSt6thread4joinEv", "_ZN4acme4BlurEv"},
      {"/usr/bin/ld: cannot find -l{}\n", "cublas", "acme"},
      {"ERROR: No matching distribution found for {}\n", "tensorflow==1.15", "torch==9.9.0.dev1"},
      {"bash: {}: command not found\n", "cmake", "acme"},
      {"ERROR: Could not find a version that satisfies the requirement {} (from versions: none)\n", "torch==2.1.2",
       "vllm==9.9"},
  };
  for (const auto& [message, known, unknown] : messages) {
    EXPECT_EQ(Reason("Acme", Fenced(ReplaceAll(message, "{}", known))), "posted") << known;
    EXPECT_EQ(Reason("Acme", Fenced(ReplaceAll(message, "{}", unknown))), "what is missing may be the project's own")
        << unknown;
  }
}

TEST(Restraint, BlamesOnlyTheHostOfWhatCameReadyMade) {
  const std::string image = "$ docker run acme/server\n";
  const std::string header = "a.cu:1:10: fatal error: curand_kernel.h: No such file or directory\n";
  const std::string driver = "Failed to initialize NVML: Driver/library version mismatch\n";
  EXPECT_THAT(Reason("Acme", Fenced(image + header)), HasSubstr("ready-made"));
  EXPECT_THAT(Reason("The prebuilt package fails", Fenced(header)), HasSubstr("ready-made"));
  EXPECT_THAT(Reason("The Docker build fails", Fenced("$ pip install blur\n" + header)), HasSubstr("ready-made"));
  EXPECT_EQ(Reason("It fails in Docker", Fenced(driver)), "posted");
  EXPECT_EQ(Reason("Acme", Fenced(image + "$ pip install blur\n" + header)), "posted");
  EXPECT_EQ(Reason("Acme", Fenced(image + driver)), "posted");
  EXPECT_EQ(Reason("Acme", "It worked in v2.3.\n" + Fenced(header)), "an earlier release worked");
  EXPECT_EQ(Reason("Acme", "It worked in v2.3.\n" + Fenced(driver)), "posted");
}

TEST(Restraint, SpeaksOfAMissingArchitectureOnlyToWhoCanAddIt) {
  const std::string error = "RuntimeError: CUDA error: no kernel image is available for execution on the device\n";
  const std::string card = "GPU 0: NVIDIA GeForce RTX 5090\n";
  EXPECT_EQ(Reason("Acme", Fenced(error)), "the reporter may not have built it");
  EXPECT_EQ(Reason("Acme", Fenced("$ cmake -B build\n" + error)), "posted");
  EXPECT_EQ(Reason("Acme", Fenced("$ ./build/acme\n" + error)), "posted");
  EXPECT_EQ(Reason("Acme", Fenced("PyTorch version: 2.3.1+cu121\n" + card + error)), "posted");
  EXPECT_EQ(Reason("Acme", Fenced("PyTorch version: 2.8.0+cu128\n" + card + error)),
            "the reporter may not have built it");
}

TEST(Restraint, EachRowOfGroundsNamesSomethingThatExistsOnce) {
  const kb::KnowledgeBase& knowledge = AcmeEngine().knowledge();
  const std::vector<std::string> causes = knowledge.CauseNames();
  for (const tables::TriageGrounds& row : tables::kTriageGrounds) {
    const auto is_named = [&](const std::string& cause) {
      return row.name == (row.kind == "family" ? reason::FamilyOf(cause) : cause);
    };
    const bool exists =
        row.kind == "signature" ? knowledge.FindSignature(row.name) != nullptr : std::ranges::any_of(causes, is_named);
    EXPECT_TRUE(exists) << row.name;
    EXPECT_EQ(std::ranges::count(tables::kTriageGrounds, row.name, &tables::TriageGrounds::name), 1) << row.name;
    EXPECT_THAT(row.needs, testing::AnyOf("nothing", "own installation", "own build", "known name", "request"));
  }
}

TEST(Restraint, SaysNothingOfAFailureThatTheThreadIsNotAbout) {
  EXPECT_EQ(Reason("Acme", "I hid the card on purpose:\n" + Fenced(kNoCode)), "it was brought about on purpose");
  EXPECT_EQ(Reason("No GPU", Fenced("$ acme --cpu\n" + kOnCpu)), "it was brought about on purpose");
  EXPECT_EQ(Reason("Acme", "By the way, the old one says\n" + Fenced(kNoCode)), "it is mentioned in passing");
  EXPECT_EQ(Reason("Wrong results for odd sizes", Fenced(kNoCode)), "the title complains of something else");
  EXPECT_EQ(Reason("The flags are put before the others instead of after them", Fenced(kNoCode)),
            "the title complains of something else");
  EXPECT_EQ(Reason("Acme", Fenced("$ nvcc --version\nbash: nvcc: command not found\n")), "it is mentioned in passing");
  EXPECT_EQ(Reason("KeyError in the loader", Fenced(kNoCode)), "the title complains of something else");
  EXPECT_THAT(Reasons(MakeThread({{"user1", Fenced(kAssertion) + "The old release gives\n" + Fenced(kNoCode)}})),
              ElementsAre("the post is about another failure"));
  EXPECT_THAT(Reasons(MakeThread({{"user1", kAssertion}, {"user2", kNoCode}})),
              ElementsAre("it lies in the project's code", "it is someone else's, and not the reporter's"));
}

TEST(Restraint, AnswersAWarningOnlyWhenItIsTheComplaint) {
  EXPECT_EQ(Reason("It does not use my GPU", Fenced(kOnCpu)), "posted");
  EXPECT_EQ(Reason("Acme", "My GPU is not used.\n" + Fenced(kOnCpu)), "posted");
  EXPECT_EQ(Reason("The window is blank", Fenced(kOnCpu)), "it is a warning beside the problem");
  const std::string bare_log = "10:02:03.4: I acme/start.cc:29] Going on without GPU support\n";
  EXPECT_EQ(Reason("The window is blank", bare_log + kOnCpu), "it is a warning beside the problem");
  EXPECT_THAT(Reasons(MakeThread({{"user1", Fenced(kOnCpu + kAssertion)}}, "No GPU")),
              ElementsAre("it lies in the project's code"));
}

TEST(Restraint, SaysNothingThatTheReporterKnows) {
  EXPECT_EQ(Reason("Acme", kNoCode + "\nI tried ACME_ARCH=native, with no luck."), "the reporter has tried the fix");
  const std::string log = Fenced("OSError: [Errno 28] No space left on device\n");
  EXPECT_EQ(Reason("The disk fills up", log), "the reporter has named the cause");
  EXPECT_EQ(Reason("Training stops", log), "posted");
  EXPECT_THAT(Reason("Acme", Fenced(kNoCode) + "It works if I rebuild it."), HasSubstr("its own answer"));
}

TEST(Restraint, SpeaksOfAFullGpuOnlyToWhoChoosesTheSizesAndHasNotLookedIntoIt) {
  const std::string full = Fenced("RuntimeError: CUDA out of memory. Tried to allocate 2.00 GiB\n");
  EXPECT_EQ(Reason("Training stops", full), "posted");
  EXPECT_EQ(Reason("RuntimeError: CUDA out of memory. Tried to allocate 2.00 GiB", full), "posted");
  EXPECT_EQ(Reason("It takes too much memory", full), "the reporter has named the cause");
  EXPECT_EQ(Reason("Training stops", full + "I use a batch of 1."), "the reporter has looked into the memory");
  EXPECT_EQ(Reason("Training stops after 40 epochs", full), "the reporter has looked into the memory");
  EXPECT_EQ(Reason("Training stops", full + "My model used to fit."), "it used to work");
  EXPECT_EQ(Reason("Training stops", Fenced("RuntimeError: CUDA error: out of memory\n")), "posted");
  EXPECT_EQ(Reason("The server stops", Fenced("CUDA error: out of memory\n")), "the program plans its own memory");
}

TEST(Restraint, SpeaksOfTheReportersOwnFilesAndNetwork) {
  for (const char* log : {
           "ValueError: num_samples should be a positive integer value, but got num_samples=0\n",
           "FileNotFoundError: [Errno 2] No such file or directory: 'weights/best.pth'\n",
           "CondaHTTPError: HTTP 000 CONNECTION FAILED for url <https://example.com/repodata.json>\n",
           "qt.qpa.xcb: could not connect to display\n",
       }) {
    EXPECT_EQ(Reason("Acme", Fenced(log)), "posted") << log;
  }
  EXPECT_EQ(Reason("Acme", Fenced("error: downloading 'https://example.com/blur.zip' failed\n")),
            "the project's own address may be dead");
  EXPECT_THAT(Reason("No weights after training", Fenced("[Errno 2] No such file or directory: 'weights/best.pth'\n")),
              HasSubstr("the reporter's own run"));
}

TEST(Restraint, LeavesToAMaintainerWhatTheProjectCausesAsOften) {
  for (const char* log : {
           "RuntimeError: Error(s) in loading state_dict for Net:\n",
           "/usr/lib/libacme.so: undefined reference to `acme_blur'\n",
           "_pickle.UnpicklingError: Weights only load failed.\n",
           "RuntimeError: Default process group has not been initialized\n",
           "urllib.error.ContentTooShortError: <urlopen error retrieval incomplete: got only 10 out of 20 bytes>\n",
       }) {
    EXPECT_EQ(Reason("My own model fails", Fenced(log)), "the project could as well be at fault") << log;
  }
}

TEST(Restraint, WithholdsAFixThatThePostContradicts) {
  const std::string no_device = Fenced("CUDA error: no CUDA-capable device is detected\n");
  EXPECT_EQ(Reason("Acme", no_device), "posted");
  EXPECT_THAT(Reason("Acme", no_device + "I don't have a GPU."), HasSubstr("does not use"));
  // This fix says how to run without one.
  EXPECT_EQ(Reason("Acme", Fenced("RuntimeError: Found no NVIDIA driver on your system.\n") + "I don't have a GPU."),
            "posted");

  EXPECT_EQ(Reason("Acme", "When I start the second job it ends in CUDA error: no CUDA-capable device is detected\n"),
            "the reporter only retells the error");

  EXPECT_THAT(Reason("Acme", "acme._C        not built correctly: libcudnn.so.8: cannot open shared object file\n"),
              HasSubstr("a report on the environment"));
  EXPECT_EQ(Reason("Acme", Fenced(kNoCode) + "(Please add any additional context here)"), "posted");

  const std::string certificate =
      Fenced("ssl.SSLCertVerificationError: [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed\n");
  EXPECT_EQ(Reason("Acme", certificate), "posted");
  EXPECT_THAT(Reason("Acme", certificate + "I pass ssl_verify=False."), HasSubstr("switched the check off"));
  EXPECT_THAT(Reason("Acme", Fenced("cuda driver library failed to get device context 801\n")),
              HasSubstr("which feature"));

  const std::string numpy = "ImportError: numpy.core.multiarray failed to import\n";
  EXPECT_EQ(Reason("The import fails", Fenced(numpy)), "nothing shows that NumPy 2 is installed");
  EXPECT_EQ(Reason("The import fails", Fenced("numpy 2.0.1\n" + numpy)), "posted");

  const std::string weights = Fenced("_pickle.UnpicklingError: invalid load key, 'v'.\n");
  EXPECT_EQ(Reason("Acme", weights), "posted");
  EXPECT_EQ(Reason("Loading sometimes fails", weights), "it comes and goes");
  EXPECT_EQ(Reason("The file is corrupted", weights), "the reporter has named the cause");
  EXPECT_EQ(Reason("Acme", weights + "Fixed by git lfs pull."), "the thread is a report with its own answer");
  EXPECT_THAT(Reasons(MakeThread({{"user1", weights}, kSummons}, "Loading sometimes fails")), ElementsAre("posted"));
}

TEST(Restraint, EachDoubtMatchesItsExampleAndASignature) {
  const std::vector<std::string> signatures = AcmeEngine().knowledge().SignatureIds();
  for (const tables::TriageDoubt& row : tables::kTriageDoubt) {
    EXPECT_TRUE(row.test == "always" || triage::Matches(row.example, row.pattern)) << row.reason;
    EXPECT_THAT(std::string(row.test),
                testing::MatchesRegex("always|the (error|report) (shows|lacks)|the words (show|lack)"));
    const auto is_named = [&](const std::string& id) { return triage::Matches(id, row.signature); };
    EXPECT_TRUE(row.signature.empty() || std::ranges::any_of(signatures, is_named)) << row.reason;
  }
}

TEST(Restraint, AsksForALogOnlyWhenSwitchedOn) {
  const v1::Thread thread = MakeThread({{"user1", "It crashes."}});
  EXPECT_THAT(Reasons(thread), ElementsAre("requests for a log are switched off"));
  EXPECT_THAT(Reasons(thread, "[labels]\nneeds-log = 'a'"), ElementsAre("requests for a log are switched off"));
  EXPECT_THAT(Reasons(thread, "ask_for_log = true"), ElementsAre("posted"));
}

TEST(Restraint, GivesNoAdviceOnTheProjectsCode) {
  const std::string fault = "CUDA error: an illegal memory access was encountered\n";
  const v1::Answer answer = Triage(MakeThread({{"user1", fault}, kSummons})).answers(0);
  EXPECT_EQ(answer.withheld(), "");
  EXPECT_EQ(answer.label(), "project-bug");
  EXPECT_THAT(answer.comment(), testing::AllOf(HasSubstr("the project's own code"), Not(HasSubstr("**Fix:**"))));
}

TEST(Restraint, AMaintainerWhoAsksAlwaysGetsAnAnswer) {
  const auto comment = [](const std::string& body) {
    const v1::Answer answer = Triage(MakeThread({{"user1", body}, kSummons})).answers(0);
    return answer.withheld().empty() ? answer.comment() : "";
  };
  EXPECT_THAT(comment("It is odd."), HasSubstr("The full log is needed"));
  EXPECT_THAT(comment(Fenced(kOnCpu)), HasSubstr("Install acme-gpu."));
  EXPECT_THAT(comment(Fenced("/src/attention.cu:66: fatal error\n")),
              HasSubstr("Culprit has no diagnosis: no signature"));
  EXPECT_THAT(Reasons(MakeThread({{"user1", kCannotLoad}, kSummons, {"user2", kNoCode}})),
              ElementsAre("posted", "it is someone else's, and not the reporter's"));
}

TEST(Restraint, LabelsOnlyWhatTheThreadIsAbout) {
  const auto is_labelled = [](const std::string& title, const std::string& body) {
    return Triage(MakeThread({{"user1", body}}, title)).answers(0).apply_label();
  };
  EXPECT_TRUE(is_labelled("Regression in 2.4", kAssertion));
  EXPECT_FALSE(is_labelled("Regression in 2.4", kNoCode));
  EXPECT_FALSE(is_labelled("The window is blank", kOnCpu));
  EXPECT_FALSE(is_labelled("Acme", kCannotLoad));
}

}  // namespace
}  // namespace culprit::test
