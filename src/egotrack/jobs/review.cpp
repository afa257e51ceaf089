#include "egotrack/jobs/review.h"

#include <chrono>
#include <opencv2/core/utility.hpp>
#include <optional>

#include "egotrack/jobs/people.h"
#include "egotrack/jobs/track_pictures.h"
#include "egotrack/review/changes.h"
#include "egotrack/review/site.h"
#include "egotrack/study/study_review.h"
#include "egotrack/study/study_side_files.h"

namespace egotrack {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using review::Reply;

constexpr int kFullFrameSide = 1280;
constexpr auto kPauseBeforeWriting = 2s;

// One study under review.
class Sitting {
 public:
  explicit Sitting(const std::filesystem::path& folder) : folder_(folder), editor_(folder) {}

  Reply answer(const review::Request& request) try {
    editor_.refresh();
    if (!site_ || site_->revision() != editor_.revision()) make_site();
    if (!request.posted) return site_->get(request.path);
    const review::Change change = review::change_of(request, editor_.analyses(), editor_.revision());
    return std::visit([&](const auto& what) { return apply(what); }, change);
  } catch (...) {
    Study::rethrow_explained(folder_);
  }

  // Another command may have the study just now. The next change tries again, and so does finish(), which can fail.
  void write_outputs_if_due(Clock::time_point last_request) try {
    if (!changed_ || Clock::now() - last_request < kPauseBeforeWriting) return;
    changed_ = false;
    editor_.write_outputs();
    unwritten_ = false;
  } catch (const Error&) {
    unwritten_ = true;
  }

  ReviewSummary finish() {
    if (changed_ || unwritten_) editor_.write_outputs();
    summary_.report = folder_ / "report.html";
    return summary_;
  }

 private:
  // The site outlasts the editor's lock, so each reading of the study takes the lock anew.
  void make_site() {
    site_.reset();
    footage_.reset();
    Results results;
    editor_.read([&](const Results& lent) { results = lent; });
    editor_.read_study([&](const Study& study) {
      ids_ = study.tracked_recordings();
      results.codings = codings_of(study);
    });
    results.pictures = {
        .kept =
            [this](int recording) {
              return from_study([&](const Study& study) { return kept_pictures(study, ids_[recording]); });
            },
        .face =
            [this](TrackRef ref, int frame) {
              return from_study(
                  [&](const Study& study) { return study.face_picture(ids_[ref.recording], ref.track, frame); });
            },
        .photo =
            [this](int recording, int frame) {
              return from_study([&](const Study& study) { return study.photo_picture(ids_[recording], frame); });
            }};
    results.gaze = [this](int recording) {
      return from_study([&](const Study& study) { return gaze_of(study, ids_[recording]); });
    };
    site_.emplace(std::move(results), editor_.questions(), editor_.revision(),
                  [this](int recording, int frame) { return full_frame(recording, frame); });
  }

  template <typename Read>
  std::invoke_result_t<Read, const Study&> from_study(const Read& read) {
    std::invoke_result_t<Read, const Study&> value;
    editor_.read_study([&](const Study& study) { value = read(study); });
    return value;
  }

  std::string full_frame(int recording, int frame) try {
    const Analysis& analysis = editor_.analyses()[recording];
    if (analysis.recording.frames[frame].file.empty()) return "";
    if (!footage_ || footage_->first != recording) footage_.emplace(recording, open_frames(analysis.recording));
    const Picture picture = footage_->second->read(frame, kFullFrameSide);
    const Observation& seen = analysis.observations[frame];
    const bool is_what_was_seen = picture.full_size == cv::Size(seen.width, seen.height);
    return is_what_was_seen ? photo_jpeg(picture, kFullFrameSide) : "";
  } catch (const Error&) {
    return "";  // The footage is unplugged or has moved.
  }

  Reply decided(const DecisionEntry& decision) {
    changed_ = true;
    ++summary_.decisions;
    return review::receipt_of(decision);
  }

  Reply apply(const Edit& edit) { return decided(editor_.apply(edit)); }
  Reply apply(const review::Answer& answer) { return decided(editor_.answer(answer.question, answer.yes)); }

  Reply apply(const review::CodedFrame& coded) {
    editor_.with_study([&](Study& study) {
      save_code(study, ids_[coded.where.recording], coded.where.frame, coded.code);
      site_->set_codings(codings_of(study));
    });
    changed_ = true;
    summary_.codes = std::max(summary_.codes + (coded.code ? 1 : -1), 0);
    return Reply::json("{}");
  }

  static Reply apply(review::Stale /*stale*/) {
    return Reply::refusal(409, "The study was changed elsewhere, so this was not saved. Look again, then repeat it.");
  }

  std::filesystem::path folder_;
  StudyEditor editor_;
  std::vector<RecordingId> ids_;
  std::optional<review::Site> site_;
  std::optional<std::pair<int, std::unique_ptr<FrameSource>>> footage_;  // Of the recording that was last looked at.
  bool changed_ = false;
  bool unwritten_ = true;  // At first too, as a review that was killed leaves old outputs.
  ReviewSummary summary_;
};

}  // namespace

ReviewSummary review_study(const ReviewRequest& request) {
  cv::setNumThreads(0);  // oneTBB is the one pool.
  Sitting sitting(request.study);
  {
    const Page page = review::review_page();
    review::Server server(request.port, page.policy(), [&](const review::Request& asked) {
      return asked.path.empty() ? Reply{"text/html; charset=utf-8", page.opening() + page.closing()}
                                : sitting.answer(asked);
    });
    request.ready(server.address());
    for (auto last_request = Clock::now(); !request.should_stop();) {
      if (server.serve_one(100ms)) last_request = Clock::now();
      sitting.write_outputs_if_due(last_request);
    }
  }
  return sitting.finish();
}

}  // namespace egotrack
