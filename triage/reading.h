// One post, as the engine sees it without the rest of its thread.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "culprit/v1/triage.pb.h"
#include "engine/engine.h"
#include "triage/post_text.h"

namespace culprit::triage {

// A failure in a post's text, or in its attachments.
struct PostedFailure {
  v1::Finding finding;
  bool attached = false;
  // Whether it has a cause to name.
  bool is_explained = false;
  // The innermost frame of its traceback, if IPython printed that.
  std::string notebook_frame;
};

// The root-cause line, from where its message starts.
inline std::string_view MessageOf(const v1::Finding& finding) {
  const v1::Evidence& root = finding.evidence(0);
  return std::string_view(root.text()).substr(std::min<size_t>(root.focus(), root.text().size()));
}

class Reading {
 public:
  // `post` and `engine` must outlive it. `title` is read with an opening post, and is empty for a comment.
  Reading(const v1::Post& post, std::string_view title, PostText text, const Engine& engine);

  const v1::Post& post() const { return *post_; }
  const PostText& text() const { return text_; }
  const std::string& prose() const { return prose_; }
  // The sentences of the prose that are surely the author's, and no bare log's.
  std::string OwnWords() const;

  // The root cause of each log in the post.
  const std::vector<PostedFailure>& failures() const { return failures_; }

  // What a log can end with that names no error: a crash such as "Segmentation fault", or a wrapper such as make's.
  bool shows_crash() const { return shows_crash_; }
  bool ends_in_wrapper() const { return ends_in_wrapper_; }
  bool IsLastWord(std::string_view line) const;

  // The facts that its lines show; none that are only derived.
  const std::vector<v1::Fact>& facts() const { return facts_; }
  void AddFact(const std::string& name, const std::string& value);

  // What becomes of a failure when these facts are known too.
  v1::Finding Reassess(const PostedFailure& posted, std::vector<v1::Fact> facts) const;

 private:
  v1::Report Diagnose(bool attached, std::vector<v1::Fact> facts) const;
  v1::Report DiagnoseText();
  void Collect(const v1::Report& report, bool attached);
  void NoteEnding(const v1::Finding& finding, const kb::Signature& signature);

  const v1::Post* post_;
  const Engine* engine_;
  std::string title_;
  PostText text_;
  std::string prose_;
  std::vector<PostedFailure> failures_;
  bool shows_crash_ = false;
  bool ends_in_wrapper_ = false;
  std::vector<std::string> last_words_;
  std::vector<v1::Fact> facts_;
  // A long thread asks about the same log, with the same facts, after every post.
  mutable std::map<std::string, v1::Finding> reassessed_;
};

// Appends those of `more` whose names `facts` lacks.
void AddMissingFacts(std::vector<v1::Fact>& facts, const std::vector<v1::Fact>& more);

}  // namespace culprit::triage
