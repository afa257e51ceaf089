#pragma once

#include <map>
#include <optional>
#include <vector>

#include "egotrack/output/findings.h"
#include "egotrack/people/clocks.h"

// A study's time, cut into days or epochs. A moment that several recordings show counts once.
namespace egotrack {

// One person's part of a period.
struct Attendance {
  double whole_s = 0, in_view_s = 0;
  double overlap_s = 0, overlap_in_view_s = 0;  // What the recordings' own sums have beyond the first two.
  int encounters_begun = 0, photos_in_view = 0, untimed_photos = 0;
  std::optional<Looks> looks;
};

struct Period {
  CommonClock clock;
  std::optional<double> start_s;  // Unknown for the day of a recording with no date.
  bool zone_known = false;        // As opposed to borrowed from another day.
  int photos = 0, untimed_photos = 0;
  double recorded_s = 0, overlap_s = 0, excluded_s = 0, usable_s = 0;
  Seconds gaze_s;
  double group_s = 0, one_companion_s = 0, passers_by_s = 0, nobody_seen_s = 0;  // As in TimeUse.
  std::map<const Profile*, Attendance> people;                                   // In the order of their numbers.
};

// Each date with footage, then each recording with no date.
std::vector<Period> days_of(const Findings& findings);
// From each date's first footage to its last, with the epochs between in which the camera was off. `length_s` must
// divide a day.
std::vector<Period> epochs_of(const Findings& findings, int length_s);

}  // namespace egotrack
