#include "engine/engine.h"

#include <fmt/core.h>

#include <deque>
#include <optional>

#include "base/error.h"
#include "base/object_pool.h"
#include "base/privacy/secrets.h"
#include "base/short_list.h"
#include "base/strings.h"
#include "base/thread_pool.h"
#include "engine/admission.h"
#include "engine/brief/briefing.h"
#include "engine/match/matcher.h"
#include "engine/reason/conclusion.h"
#include "engine/reason/ledger.h"
#include "engine/stated_facts.h"
#include "engine/text/to_utf8.h"

namespace culprit {
namespace {

// The thread that reads a log and keeps its ledger cannot feed more.
constexpr size_t kMostThreads = 12;

template <typename Item>
Item TakeFront(std::deque<Item>& items) {
  Item front = std::move(items.front());
  items.pop_front();
  return front;
}

}  // namespace

struct Engine::Parts {
  explicit Parts(kb::KnowledgeBase base) : knowledge(std::move(base)) {}

  const kb::KnowledgeBase knowledge;
  match::Matcher matcher{knowledge};
  ObjectPool<kb::Evaluator> evaluators{[this] { return std::make_unique<kb::Evaluator>(knowledge.image()); }};
  // Last, so that no task outlives what it uses.
  ThreadPool threads{kMostThreads};
};

class Engine::Run final : public Diagnosis {
 public:
  Run(Parts& parts, DiagnosisOptions options) : parts_(parts), options_(std::move(options)) {
    for (v1::Fact& fact : options_.facts) CheckGivenFact(parts.knowledge, fact);
    if (options_.brief_budget != 0) briefing_.emplace(options_.brief_budget);
  }

  // Their tasks write into this.
  ~Run() override {
    for (const std::future<void>& task : reading_) task.wait();
  }

  void BeginLog(const LogHeader& header) override {
    EndLog();
    if (header.baseline) AwaitLogs(0);
    if ((header.facts_only ? machine_reports_ : logs_.size() - machine_reports_) == kMaxLogs)
      throw Error(fmt::format("a run has at most {} logs", kMaxLogs), Error::Kind::kOverLimit);
    // A wrong name is refused now, though this log may never need it.
    if (!header.encoding.empty()) text::ToUtf8{header.encoding};
    header_ = header;
    admission_.emplace(header, options_.block_sizes, [this](text::Block block) { return Take(std::move(block)); });
    ledger_ = std::make_unique<reason::Ledger>(text::AsUtf8(header.name), baseline_, parts_.matcher.rules());
    if (briefing_) briefing_->BeginLog();
  }

  void Write(std::string_view bytes) override {
    if (!admission_) throw Error("bytes came before the name of their log");
    admission_->Write(bytes);
    // At once, since the bytes may never end.
    if (admission_->gave_up() && !header_.optional) EndLog();
  }

  v1::Report Finish(ExitStatus status) override {
    EndLog();
    AwaitLogs(0);
    std::vector<reason::LogSummary> logs(std::move_iterator(logs_.begin()), std::move_iterator(logs_.end()));
    logs_.clear();
    v1::Report report =
        reason::Conclude(parts_.knowledge, *parts_.evaluators.Borrow(), parts_.matcher.rules(), std::move(logs),
                         {options_.facts, options_.prober, options_.all_facts, options_.contest, status});
    if (baseline_.is_full()) {
      report.add_notes(
          fmt::format("only the baseline's first {} distinct failures were compared", reason::Baseline::kMaxLines));
    }
    AddNotes(report);
    if (briefing_) briefing_->WriteInto(report);
    return report;
  }

 private:
  // Returns memory for the next block.
  std::string Take(text::Block block) {
    if (block.last) {
      last_block_ = std::move(block);
      return {};
    }
    scanning_.push_back(parts_.threads.Submit(
        [&matcher = parts_.matcher, block = std::move(block), encoding = header_.encoding]() mutable {
          return matcher.Scan(std::move(block), encoding);
        }));
    return scanning_.size() > 2 * parts_.threads.size() ? RecordOldest() : std::string();
  }

  std::string RecordOldest() { return Record(TakeFront(scanning_).get()); }

  std::string Record(match::ScannedBlock block) {
    if (briefing_ && !header_.baseline) briefing_->Add(block);
    if (!header_.baseline) return ledger_->Add(std::move(block));
    baseline_.Add(block);
    return block.lines.Release();
  }

  // On this thread, so that a small log starts no other.
  void RecordLastBlocks() {
    match::ScannedBlock last = parts_.matcher.Scan(std::move(last_block_), header_.encoding);
    while (!scanning_.empty()) RecordOldest();
    Record(std::move(last));
  }

  // A run of many small files keeps the cores busy with a log each, where nothing needs their blocks in order.
  bool MayReadAside() const {
    return !logs_.empty() && scanning_.empty() && !briefing_ && !header_.baseline && !header_.facts_only;
  }

  void ReadAside() {
    AwaitLogs(2 * parts_.threads.size());
    reading_.push_back(
        parts_.threads.Submit([&matcher = parts_.matcher, &log = logs_.emplace_back(), ledger = std::move(ledger_),
                               block = std::move(last_block_), encoding = header_.encoding]() mutable {
          ledger->Add(matcher.Scan(std::move(block), encoding));
          log = ledger->Close();
        }));
  }

  void AwaitLogs(size_t most_left) {
    while (reading_.size() > most_left) TakeFront(reading_).get();
  }

  void EndLog() {
    if (!admission_) return;
    admission_->Finish();
    const Admission::Content content = admission_->content();
    const bool gave_up = admission_->gave_up();
    admission_.reset();
    if (MayReadAside()) {
      if (Admit(content, gave_up)) ReadAside();
      return;
    }
    RecordLastBlocks();
    if (!Admit(content, gave_up) || header_.baseline) return;
    reason::LogSummary log = ledger_->Close();
    if (header_.facts_only && !AdmitMachineReport(log)) return;
    if (header_.facts_only) log = {.name = log.name, .lines = log.lines, .fact_lines = std::move(log.fact_lines)};
    if (briefing_ && !header_.facts_only) briefing_->Keep(logs_.size());
    logs_.push_back(std::move(log));
  }

  bool Admit(Admission::Content content, bool gave_up) {
    using enum Admission::Content;
    const bool has_text = content == kText || content == kPartlyBinary;
    if (!header_.optional && (!has_text || gave_up)) {
      throw Error(fmt::format("{} is {}", header_.name, content == kEmpty ? "empty" : "a binary file, not a log"));
    }
    if (gave_up) given_up_.Add(header_.name);
    if (content == kEmpty && !header_.is_output) empty_.Add(header_.name);
    if (content == kBinary) binary_.Add(header_.name);
    if (content == kPartlyBinary) partly_binary_.Add(header_.name);
    return has_text;
  }

  bool AdmitMachineReport(const reason::LogSummary& log) {
    const MachineFacts facts = CheckMachineFacts(parts_.knowledge, log.fact_lines);
    if (!facts.has_any && !header_.optional) {
      throw Error(
          fmt::format("{} holds no facts about a machine; {}", log.name,
                      facts.mistakes.empty() ? "`culprit probe` writes a report that does" : facts.mistakes[0]));
    }
    for (const std::string& mistake : facts.mistakes) unused_facts_.Add(mistake);
    if (!facts.has_any) without_facts_.Add(log.name);
    machine_reports_ += facts.has_any ? 1 : 0;
    return facts.has_any;
  }

  void AddNotes(v1::Report& report) const {
    const auto add = [&](std::string_view sentence, const ShortList& items) {
      if (items.empty()) return;
      std::string note = text::AsUtf8(fmt::format("{}: {}", sentence, items.Text()));
      MaskSecrets(note);
      report.add_notes(std::move(note));
    };
    add("not read, since binary", binary_);
    add("skipped, since empty", empty_);
    add("binary data was passed over, and the text around it read, in", partly_binary_);
    add(fmt::format("not read past {} MiB of binary data", Admission::kMostBinaryBytes >> 20), given_up_);
    add("skipped, since it holds no facts about a machine", without_facts_);
    add("not used from the machine report", unused_facts_);
  }

  Parts& parts_;
  DiagnosisOptions options_;
  reason::Baseline baseline_;
  std::deque<reason::LogSummary> logs_;
  // Each fills in one of the logs.
  std::deque<std::future<void>> reading_;
  size_t machine_reports_ = 0;
  std::optional<brief::Briefing> briefing_;

  // What was left out.
  ShortList binary_;
  ShortList empty_;
  ShortList partly_binary_;
  ShortList given_up_;
  ShortList without_facts_;
  ShortList unused_facts_{"; "};

  // About the log in hand.
  LogHeader header_;
  std::optional<Admission> admission_;
  std::deque<std::future<match::ScannedBlock>> scanning_;
  text::Block last_block_;
  std::unique_ptr<reason::Ledger> ledger_;
};

Engine::Engine(kb::KnowledgeBase knowledge) : parts_(std::make_unique<Parts>(std::move(knowledge))) {}

Engine::~Engine() = default;

const kb::KnowledgeBase& Engine::knowledge() const { return parts_->knowledge; }

std::unique_ptr<Diagnosis> Engine::Start(DiagnosisOptions options) const {
  return std::make_unique<Run>(*parts_, std::move(options));
}

v1::Report Engine::Diagnose(std::string_view log, DiagnosisOptions options) const {
  Run run(*parts_, std::move(options));
  run.BeginLog({.name = "log"});
  run.Write(log);
  return run.Finish({});
}

}  // namespace culprit
