// Follows a thread post by post: whose failures it holds, what is known of each person's machine, what they have
// tried, and what is over. Nothing is stored between runs, since the same thread always gives the same course.
// Order of calls: construct, then Cases. The thread and the engine must outlive it.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "culprit/v1/triage.pb.h"
#include "engine/engine.h"
#include "triage/attempts.h"
#include "triage/reading.h"

namespace culprit::triage {

// An answer in the making, and what decides whether it is given.
struct Case {
  // With its key, author, finding and state.
  v1::Answer answer;
  // Of the author's machine.
  std::vector<v1::Fact> facts;
  // Why the thread is about something else; empty when it is about this.
  std::string_view why_incidental;
  // By a maintainer.
  bool is_asked_for = false;
  std::string notebook_frame;
  // The finding's; null without one.
  const kb::Signature* signature = nullptr;
};

class Conversation {
 public:
  // The thread has at least one post.
  Conversation(const v1::Thread& thread, const Engine& engine);

  // One for each failure.
  std::vector<Case> Cases() const;

  const v1::Thread& thread() const { return thread_; }
  const std::string& opening_prose() const { return readings_.front().prose(); }
  // The title, and the opening post with its logs.
  std::string OpeningReport() const { return thread_.title() + "\n" + readings_.front().text().Log(); }
  // The title, and the sentences of the opening post that are surely its author's.
  std::string OpeningWords() const;
  // What the thread is, if not a call for help.
  std::string_view other_purpose() const { return other_purpose_; }
  // Whether a maintainer has asked for Culprit's answer.
  bool is_summoned() const { return posts_at_summons_ > 0; }

  // The posts of the person who opened the thread.
  std::vector<const Reading*> ReporterPosts() const;

  // Whether that person has said that it is over, with or without a log.
  bool reporter_is_done() const { return reporter_is_done_; }

 private:
  struct Failure {
    // The first and the last post that show it, as indexes of readings_.
    size_t first_shown_in = 0;
    size_t shown_in = 0;
    PostedFailure posted;
    // The lines that showed it before, where they differ.
    std::vector<v1::Evidence> earlier_lines;
    // Later facts about the machine as it fails now, which outrank those beside the log; and facts that fill gaps.
    std::vector<v1::Fact> corrections;
    std::vector<v1::Fact> additions;
    bool resolved = false;
  };

  void Follow(Reading& reading);
  // True when one of them is new.
  bool RecordFailures(const Reading& reading);
  bool OnlyRepeatsAnother(const Reading& reading, const PostedFailure& posted) const;
  void RecordAttempts(const Reading& reading, const Failure* refers_to);
  void ReadBareAnswer(Reading& reading, const Failure& failure) const;

  const std::string& AuthorOf(const Failure& failure) const { return readings_[failure.shown_in].post().author(); }
  std::vector<v1::Fact> FactsFor(const Failure& failure) const;
  std::vector<v1::Fact> SuggestedFlags(const Failure& failure) const;
  v1::Answer Assess(const Failure& failure) const;
  std::string Caveat(const Failure& failure, const v1::Finding& finding) const;
  std::string_view WhyIncidental(const Failure& failure) const;
  bool IsReporters(const Failure& failure) const { return AuthorOf(failure) == thread_.posts(0).author(); }

  const v1::Thread& thread_;
  PostReader reader_;
  std::deque<Reading> readings_;
  std::vector<Failure> failures_;
  std::map<std::string, Attempts> attempts_;
  // The posts so far by people and by Culprit: "that did not work" refers to one of them.
  std::vector<const v1::Post*> spoken_;
  bool reporter_is_done_ = false;
  std::string_view other_purpose_;
  // How many posts had been read when a maintainer last asked.
  size_t posts_at_summons_ = 0;
};

}  // namespace culprit::triage
