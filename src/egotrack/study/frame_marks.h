#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "egotrack/study/study.h"

namespace egotrack {

// What tells a frame from all others without its file. No one of these lasts: renaming a photo gives it a new row and
// perhaps a new time, and correcting its time changes its size. Any two that agree are taken for the frame.
struct FrameMark {
  RecordingId recording{};
  std::int64_t frame_id = 0;  // Its row, which stands for its file's name.
  std::int64_t file_bytes = 0;
  std::optional<double> time_s;
  std::optional<std::int64_t> picture;  // A checksum of its scene descriptor, which depends on its pixels alone.
};

// Between marks and the frames of Study::analyses().
class FrameMarks {
 public:
  struct Place {
    int recording = -1, frame = -1;
  };

  explicit FrameMarks(const Study& study);

  FrameMark mark_of(Place place) const;
  // Each is -1, -1 if there is none.
  Place place_of(const FrameMark& mark);
  Place nearest_in_time(const FrameMark& mark) const;

 private:
  Place place_of_row(std::int64_t frame_id) const;
  FrameMark mark_of_row(std::int64_t frame_id) const;
  Place search(const FrameMark& mark);

  const Study& study_;
  std::vector<RecordingId> recordings_;
  std::map<std::tuple<std::int64_t, std::int64_t, std::optional<double>>, Place> found_;
  std::multimap<double, std::int64_t> by_time_;  // These two are read when a frame is first missed.
  std::multimap<std::int64_t, std::int64_t> by_size_;
};

}  // namespace egotrack
