#include "egotrack/study/frame_marks.h"

#include <algorithm>

#include "egotrack/models/model_files.h"
#include "egotrack/study/sql.h"

namespace egotrack {
namespace {

int agreements(const FrameMark& a, const FrameMark& b) {
  return (a.frame_id == b.frame_id) + (a.file_bytes == b.file_bytes) + (a.time_s && a.time_s == b.time_s) +
         (a.picture && a.picture == b.picture);
}

}  // namespace

FrameMarks::FrameMarks(const Study& study) : study_(study), recordings_(study.tracked_recordings()) {}

FrameMark FrameMarks::mark_of(Place place) const {
  return mark_of_row(Sql(study_.database(), "SELECT id FROM frames WHERE recording = ? AND number = ?")
                         .with(recordings_.at(place.recording), place.frame)
                         .value<std::int64_t>());
}

FrameMark FrameMarks::mark_of_row(std::int64_t frame_id) const {
  Sql row(study_.database(),
          "SELECT recording, id, file_bytes, iif(time_source = ?, NULL, time_s), scene "
          "FROM frames LEFT JOIN observations ON frame = id WHERE id = ?");
  if (!row.with(TimeSource::none, frame_id).next_row()) return {};
  FrameMark mark{row.read<RecordingId>(), row.read<std::int64_t>(), row.read<std::int64_t>(),
                 row.read<std::optional<double>>()};
  if (const auto scene = row.read<std::string>(); !scene.empty()) {
    mark.picture = std::stoll(sha256(scene).substr(0, 15), nullptr, 16);
  }
  return mark;
}

FrameMarks::Place FrameMarks::place_of_row(std::int64_t frame_id) const {
  Sql row(study_.database(), "SELECT recording, number FROM frames WHERE id = ?");
  if (!row.with(frame_id).next_row()) return {};
  const auto recording = std::ranges::find(recordings_, row.read<RecordingId>());
  if (recording == recordings_.end()) return {};
  return {static_cast<int>(recording - recordings_.begin()), row.read<int>()};
}

FrameMarks::Place FrameMarks::place_of(const FrameMark& mark) {
  const auto [known, is_new] = found_.try_emplace({mark.frame_id, mark.file_bytes, mark.time_s});
  if (!is_new) return known->second;
  if (agreements(mark, mark_of_row(mark.frame_id)) >= 2) known->second = place_of_row(mark.frame_id);
  if (known->second.frame < 0) known->second = search(mark);
  return known->second;
}

FrameMarks::Place FrameMarks::search(const FrameMark& mark) {
  if (by_time_.empty()) {
    // All the frames of a video have its file's size.
    for (Sql rows(study_.database(),
                  "SELECT frames.id, time_s, iif(medium = 0, file_bytes, NULL) "
                  "FROM frames JOIN recordings ON recording = recordings.id WHERE tracked");
         rows.next_row();) {
      const auto id = rows.read<std::int64_t>();
      by_time_.emplace(rows.read<double>(), id);
      if (const auto bytes = rows.read<std::optional<std::int64_t>>()) by_size_.emplace(*bytes, id);
    }
  }
  std::int64_t best = 0;
  int most = 1;
  const auto consider = [&](auto rows) {
    for (auto row = rows.first; row != rows.second; ++row) {
      if (const int agreed = agreements(mark, mark_of_row(row->second)); agreed > most)
        best = row->second, most = agreed;
    }
  };
  if (mark.time_s) consider(by_time_.equal_range(*mark.time_s));
  consider(by_size_.equal_range(mark.file_bytes));
  return place_of_row(best);
}

FrameMarks::Place FrameMarks::nearest_in_time(const FrameMark& mark) const {
  if (!mark.time_s) return {};
  return place_of_row(
      Sql(study_.database(), "SELECT id FROM frames WHERE recording = ? ORDER BY abs(time_s - ?) LIMIT 1")
          .with(mark.recording, mark.time_s)
          .value<std::int64_t>());
}

}  // namespace egotrack
