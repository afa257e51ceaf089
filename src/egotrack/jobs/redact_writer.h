#pragma once

#include <algorithm>
#include <functional>
#include <mutex>

#include "egotrack/jobs/redact_files.h"
#include "egotrack/redact/extra_boxes.h"
#include "egotrack/redact/survey.h"

namespace egotrack::redaction {

// All that is decided about a recording before it is written.
struct Redaction {
  Recording recording;
  std::vector<Moment> moments;
  Plan plan;
  std::vector<Doubt> doubts;

  int count(Condition condition) const { return std::ranges::count(moments, condition, &Moment::condition); }
  const Doubt* doubt_at(int frame) const {
    const auto found = std::ranges::find(doubts, frame, &Doubt::frame);
    return found == doubts.end() ? nullptr : &*found;
  }
};

// Paints the masks into copies of the files, and keeps the account of it.
class CopyWriter {
 public:
  // It refers to both. Throws if the table of extra boxes is wrong.
  CopyWriter(const RedactOptions& options, const RedactFiles& files);

  void write_photos(Redaction job, const Progress& progress);
  // `played` has the times that a player shows.
  void write_video(const std::string& name, const Recording& played, Redaction job, const Progress& progress);
  // An Error in the work fails that file alone.
  void attempt(const std::string& name, const std::function<void()>& work);

  // Writes the contact sheet. Throws Error if there was nothing to write.
  RedactSummary finish();

 private:
  void write_photo(Redaction& job, int frame);
  std::string shown_name(const std::filesystem::path& output) const;

  const RedactOptions& options_;
  const RedactFiles& files_;
  ExtraBoxes boxes_;

  std::mutex mutex_;  // For what follows, while photos are written side by side.
  ContactSheet sheet_;
  RedactSummary summary_;
  int without_profile_ = 0;
};

}  // namespace egotrack::redaction
