// A signature's match that is kept for the final ranking, with what the log said about it afterwards.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/match/excerpt.h"
#include "engine/match/rules.h"
#include "engine/match/tracebacks.h"

namespace culprit::reason {

// Jobs, steps and processes are numbered through a log. Job 0 is what comes before the first job's marker, and process
// 0 stands for the lines that name none.
struct Place {
  uint32_t job = 0;
  uint32_t step = 0;
  uint32_t process = 0;
};

constexpr bool MayBeOneProcess(uint32_t a, uint32_t b) { return a == b || a == 0 || b == 0; }

// The ordinary work that a log shows after a line. The counts stop at kEnough.
struct LaterWork {
  // Fewer lines than this may be other ranks' last steps, or a progress bar's last drawings.
  static constexpr int kEnough = 3;

  // Lines of known progress, and those that only repeat a shape with other numbers.
  int lines = 0;
  int steps = 0;
  // Those that a logger wrote, and no buffer held back.
  int logged = 0;
  // The steps that bear the name of the line's own rank. Launchers pass a rank's output on line by line.
  int of_its_rank = 0;
  uint32_t first_line = 0;
  // By this line there were enough.
  uint32_t enough_at = 0;
  // Before it began, the program spoke of going on: "falling back", "restarting".
  bool after_recovery = false;
  // Its steps count on from those before the line, so nothing was started anew.
  bool goes_on_counting = false;
  // There is more of it than standard output's buffer holds.
  bool exceeds_buffer = false;

  // One step may have been overtaken on its way, since errors come by another pipe.
  bool shows_rank_alive() const { return of_its_rank > 1; }
};

enum class Fate : uint8_t {
  kFatal,
  kWitness,
  // The run went on without the process.
  kEndedProcess,
  kSurvived,
};

struct Hit {
  // How many lines on each side a report shows, and how many below it may belong to its message.
  static constexpr int kShownLines = 3;
  static constexpr int kBodyLines = 6;

  // Null for the hit that stands for an exit status, which has `given` for its captures.
  const match::Rule* rule = nullptr;
  const match::CompiledSignature* compiled = nullptr;
  match::Captures given;
  match::Excerpt excerpt;
  uint32_t line = 0;
  // Where its message begins, and where it was last repeated.
  uint32_t first_line = 0;
  uint32_t last_line = 0;
  uint64_t text_hash = 0;
  // Itself and the repeats of it that are not kept.
  uint32_t count = 1;
  Place place;

  // For a hit in a traceback's exception: the lines above the traceback, and the user's last frame.
  std::optional<match::Handling> handling;
  match::Excerpt preamble;
  match::Excerpt own_frame;

  // A burst is a run of failure lines close together. A follow-on or a marker ends it. Bursts are numbered in order.
  uint32_t burst = 0;
  // No earlier line of its burst has a signature of this weight or more.
  bool leads_burst = false;
  // A follow-on ended its burst, so a tool gave up soon after it.
  bool followed_on = false;
  // A marker said that its test, step or job failed.
  bool in_failed_span = false;

  // In its own process, and in the whole run.
  LaterWork own_work;
  LaterWork any_work;

  Fate fate = Fate::kFatal;
  // Why, in a few words.
  std::string_view reason;
  // Another error is the better answer, such as the one that it witnessed.
  bool gives_way = false;

  const kb::Signature& signature() const { return compiled->signature; }
  std::string_view text() const { return excerpt.At(0).text; }
  // Of its signature's first hypothesis, before any fact is weighed; empty for none.
  std::string_view first_cause() const;

  bool is_specific() const { return signature().role == kb::Role::kCause; }
  bool is_wrapper() const { return signature().role == kb::Role::kFollowOn; }
  bool is_launchers() const { return is_wrapper() && signature().witness != kb::Witness::kNone; }
  // Its message is about another process's death or stall.
  bool is_about_a_peer() const {
    return signature().witness == kb::Witness::kDeath || signature().witness == kb::Witness::kStall;
  }
  bool is_caught() const { return handling && !handling->uncaught; }
  bool is_uncaught() const { return handling && handling->uncaught; }
  bool ends_process() const { return is_uncaught() || signature().ends_process; }
  // A compiler's error or a failed test, which fails the run however long the tool goes on.
  bool is_verdict() const;
  bool is_failed_test() const { return is_verdict() && first_cause() == "test.failed"; }
  // A time limit or a cancellation.
  bool is_imposed_end() const;
  // A logger or a handler printed it.
  bool IsLogged() const;
  // It was printed as a warning.
  bool IsRemark() const;
  // The run went on after it, as far as the log shows.
  bool is_warning() const;
  bool stands() const { return fate == Fate::kFatal || fate == Fate::kWitness; }

  void Survive(Fate how, std::string_view why) {
    fate = how;
    reason = why;
  }

  // From its pattern, then from its contexts and its frame. This is slow: keep the result.
  match::Captures ReadCaptures() const;
};

// Whether one of `a`'s causes and one of `b`'s are of the same family, such as `gpu`.
bool ShareAFamily(const Hit& a, const Hit& b);

}  // namespace culprit::reason
