#include "client/input/log_reader.h"

#include <fmt/core.h>

#include <deque>
#include <filesystem>
#include <utility>

#include "base/error.h"
#include "base/os/folder.h"
#include "client/input/archive_reader.h"
#include "client/input/decompressor.h"
#include "client/input/html_page.h"
#include "client/input/log_folder.h"
#include "client/input/machine_json.h"
#include "client/input/notebook.h"

namespace culprit::client {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxDepth = 3;
constexpr size_t kMaxLayers = 24;
constexpr int kMaxEntries = 100'000;
// Real logs shrink less than a thousandfold. Below the floor, any ratio is harmless.
constexpr int64_t kMaxExpansion = 2'000;
constexpr int64_t kExpansionFloor = int64_t{1} << 30;
constexpr int64_t kMaxLeadingNuls = int64_t{4} << 30;

// Ends every stream that is unpacked from one file once they have given too much together.
class ExpansionLimit {
 public:
  class Limited final : public ByteSource {
   public:
    Limited(ByteSource& source, ExpansionLimit& limit) : source_(source), limit_(limit) {}

   private:
    std::string_view Fetch() override {
      const std::string_view bytes = limit_.is_passed() ? "" : source_.Read();
      limit_.unpacked_ += std::ssize(bytes);
      return bytes;
    }

    ByteSource& source_;
    ExpansionLimit& limit_;
  };

  explicit ExpansionLimit(const ByteSource& packed) : packed_(packed) {}

  // For a zip that is read through its index, and not from the stream.
  void CountWholeFile(int64_t size) { file_size_ = size; }

  bool is_passed() const {
    return unpacked_ > kExpansionFloor && unpacked_ / kMaxExpansion > std::max(packed_.size(), file_size_);
  }

 private:
  const ByteSource& packed_;
  int64_t file_size_ = 0;
  int64_t unpacked_ = 0;
};

// A log that was truncated while it was being written starts with as many NULs as it had bytes. They go in pairs, since
// UTF-16 may follow. False if they do not end.
bool SkipLeadingNuls(ByteSource& source) {
  for (int64_t skipped = 0; skipped <= kMaxLeadingNuls;) {
    static const std::string nuls(4096, '\0');
    if (!source.Peek(nuls.size()).starts_with(nuls)) return true;
    source.Skip(nuls.size());
    skipped += std::ssize(nuls);
  }
  return false;
}

// Zero for what is no regular file.
int64_t SizeOf(const std::string& path) {
  std::error_code not_a_file;
  const uintmax_t size = fs::file_size(path, not_a_file);
  return path == "-" || not_a_file ? 0 : static_cast<int64_t>(size);
}

}  // namespace

// One file or stream, with all that is packed inside it.
class LogReader::Input {
 public:
  Input(LogReader& reader, const LogHeader& header)
      : reader_(reader), header_(header), file_(header.name), limit_(file_) {
    if (SizeOf(header.name) > 0) path_ = header.name;
    if (header_.name == "-") header_.name = "standard input";
  }

  std::string_view Head() { return file_.Peek(JobLogs::kHeadBytes); }

  void Read() {
    std::string damage = Unpack(file_, header_, 0);
    if (limit_.is_passed()) damage = fmt::format("it unpacks to more than {} times its size", kMaxExpansion);
    if (entries_ > kMaxEntries) damage = fmt::format("it has more than {} entries", kMaxEntries);
    AddDamage(header_.name, file_, damage);
  }

 private:
  bool IsStopped() const { return limit_.is_passed() || entries_ > kMaxEntries || reader_.is_full_; }

  void AddDamage(const std::string& name, const ByteSource& source, const std::string& damage) {
    if (damage.empty()) return;
    reader_.omissions_.AddTrouble(
        fmt::format("cannot read {}{}: {}", source.size() > 0 ? "all of " : "", name, damage));
  }

  // Returns the damage of the outermost layer that has some, which accounts for that of the layers inside it.
  std::string Unpack(ByteSource& packed, const LogHeader& header, int depth) {
    std::deque<Decompressor> layers;
    std::deque<ExpansionLimit::Limited> limited;
    ByteSource* source = &packed;
    while (Decompressor::IsCompressed(*source)) {
      if (layers.size() == kMaxLayers) return fmt::format("it is compressed more than {} times", kMaxLayers);
      source = &limited.emplace_back(layers.emplace_back(*source), limit_);
    }
    const auto outer_damage = [&]() -> std::string {
      if (!packed.damage().empty()) return packed.damage();
      for (const Decompressor& layer : layers) {
        if (!layer.damage().empty()) return layer.damage();
      }
      return {};
    };

    const bool is_archive = ArchiveReader::FormatOf(*source) != ArchiveReader::Format::kNone;
    // It is not known to be empty.
    if (source->Peek().empty() && !outer_damage().empty()) return outer_damage();
    LogHeader log = header;
    log.optional = header.optional || !outer_damage().empty();
    const std::string damage = is_archive ? ReadArchive(*source, header, depth) : ReadLog(*source, log);
    return outer_damage().empty() ? damage : outer_damage();
  }

  std::string ReadArchive(ByteSource& source, const LogHeader& header, int depth) {
    if (depth == kMaxDepth) return fmt::format("it lies inside {} other archives", kMaxDepth);
    const bool is_zip = ArchiveReader::FormatOf(source) == ArchiveReader::Format::kZip;
    // libarchive holds all of an index in memory, so a zip with too long a one is read as a stream.
    const bool uses_index = is_zip && &source == &file_ && ArchiveReader::Zip64Entries(path_) <= kMaxEntries;
    const std::string path = uses_index ? path_ : "";
    if (!path.empty()) {
      limit_.CountWholeFile(SizeOf(path));
      ArchiveReader listing(source, path);
      for (int i = 0; i < kMaxEntries && listing.Next(); ++i) job_logs_.Note(listing.entry_name());
    }
    ArchiveReader archive(source, path);
    while (!IsStopped() && archive.Next() && ++entries_ <= kMaxEntries) {
      LogHeader entry = header;
      entry.name = depth == 0 ? archive.entry_name() : header.name + "/" + archive.entry_name();
      entry.optional = true;
      if (archive.entry_kind() == ArchiveReader::EntryKind::kOther) reader_.omissions_.AddPassedOver(entry.name);
      if (archive.entry_kind() == ArchiveReader::EntryKind::kFile) ReadEntry(archive, entry, is_zip, depth + 1);
    }
    return archive.damage();
  }

  void ReadEntry(ArchiveReader& archive, const LogHeader& header, bool is_zipped, int depth) {
    ArchiveReader::Entry entry(archive);
    // A tar's bytes have been counted as they were decompressed.
    ExpansionLimit::Limited unzipped(entry, limit_);
    ByteSource& content = is_zipped ? static_cast<ByteSource&>(unzipped) : entry;
    if (job_logs_.Repeat(archive.entry_name(), content.Peek(JobLogs::kHeadBytes))) return;
    const bool is_unreadable = content.Peek().empty() && !entry.damage().empty();
    const std::string damage = is_unreadable ? "" : Unpack(content, header, depth);
    if (!IsStopped()) AddDamage(header.name, entry, entry.damage().empty() ? damage : entry.damage());
  }

  std::string ReadLog(ByteSource& source, const LogHeader& header) {
    if (const std::string_view packing = UnsupportedPacking(source); !packing.empty()) {
      return fmt::format("it is packed with {}; unpack it first", packing);
    }
    if (!SkipLeadingNuls(source)) return fmt::format("it starts with more than {} GiB of NULs", kMaxLeadingNuls >> 30);
    if (reader_.logs_ == Diagnosis::kMaxLogs) {
      reader_.is_full_ = true;
      reader_.omissions_.AddTrouble(
          fmt::format("a run has at most {} logs, so reading stopped at {}", Diagnosis::kMaxLogs, header.name));
      return {};
    }
    ++reader_.logs_;
    if (IsNotebook(source)) return ReadNotebook(source, header);
    const std::optional<std::string> facts = header.facts_only ? ReadMachineJson(source, header.name) : std::nullopt;
    reader_.diagnosis_.BeginLog(header);
    if (facts) reader_.diagnosis_.Write(*facts);
    if (!facts && IsHtmlPage(source)) WritePageText(source, reader_.diagnosis_);
    for (std::string_view bytes; !facts && !(bytes = source.Read()).empty();) reader_.diagnosis_.Write(bytes);
    return {};
  }

  // Under another name, since the lines are not the file's.
  std::string ReadNotebook(ByteSource& source, LogHeader header) {
    header.name += " (outputs)";
    reader_.diagnosis_.BeginLog(header);
    return WriteCellOutputs(source, reader_.diagnosis_);
  }

  LogReader& reader_;
  LogHeader header_;
  // Empty unless it can be opened again.
  std::string path_;
  FileSource file_;
  ExpansionLimit limit_;
  JobLogs job_logs_;
  int entries_ = 0;
};

void LogReader::Read(const LogHeader& header) {
  if (is_full_) return;
  if (header.name == "-" || !os::IsFolder(header.name)) return Input(*this, header).Read();

  const std::vector<fs::path> logs = LogsInFolder(header.name, omissions_);
  if (logs.empty()) {
    omissions_.AddTrouble(
        fmt::format("{} holds no logs (*.log, *.txt, *.out, *.err, archives or a CMake build)", header.name));
  }
  JobLogs job_logs;
  for (const fs::path& log : logs) job_logs.Note(log.generic_string());
  LogHeader file = header;
  file.optional = true;
  for (const fs::path& log : logs) {
    file.name = log.string();
    Input input(*this, file);
    if (!job_logs.Repeat(log.generic_string(), input.Head())) input.Read();
    if (is_full_) return;
  }
}

void LogReader::RequireALog() const {
  if (logs_ == 0 && omissions_.has_trouble()) throw Error(omissions_.DescribeTrouble(), Error::Kind::kNotFound);
}

void ReadAllOf(const std::vector<std::string>& paths, Diagnosis& diagnosis) {
  Omissions omissions;
  LogReader reader(diagnosis, omissions);
  for (const std::string& path : paths) reader.Read({.name = path});
  if (omissions.has_trouble()) throw Error(omissions.DescribeTrouble());
}

}  // namespace culprit::client
