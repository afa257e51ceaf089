#pragma once

#include <set>
#include <string>
#include <vector>

#include "egotrack/output/results.h"

namespace egotrack {

// How the time of some frames was spent. The last four divide the usable time among them.
struct TimeUse {
  Tally excluded;  // Withdrawn by the user, and no part of the recorded time.
  Tally recorded, unusable, damaged, usable;
  Tally group, one_companion;  // Within encounters with two or more companions, or with one.
  Tally passers_by;            // Outside those, with someone in view.
  Tally nobody_seen;
};

// One person over the whole study.
struct Profile {
  Presence presence;
  std::vector<TrackRef> tracks;
  std::string name, role;
  Tally whole, in_view;         // Summed over the encounters.
  std::set<std::string> dates;  // On which they were seen.
  bool seen_undated = false;    // The dates are then not all.
  std::set<int> recordings;
};

// A track, and whose it is.
struct Appearance {
  TrackRef track;
  const Profile* profile = nullptr;
};

// The numbers that the tables and the report share, worked out once so that the two agree.
class Findings {
 public:
  explicit Findings(const Results& results);
  Findings(const Findings&) = delete;  // Appearances point at profiles.

  const Results& results() const { return results_; }
  int recordings() const { return results_.analyses.size(); }
  const Analysis& analysis(int recording) const { return results_.analyses[recording]; }
  const Track& track(TrackRef track) const { return analysis(track.recording).tracks[track.track]; }
  const Timeline& timeline(int recording) const { return timelines_[recording]; }

  // Everyone who was seen, and the things, by number.
  const std::vector<Profile>& profiles() const { return profiles_; }
  // The tracks of an event, by person.
  const std::vector<Appearance>& appearances(int recording, int event) const { return appearances_[recording][event]; }

  const Looking& looking() const { return looking_; }

  TimeUse time_use(int recording, FrameRange frames) const;
  TimeUse time_use(int recording) const;
  TimeUse time_use() const;

  // The date of a time in a recording, as 2025-03-03. Empty when either is unknown.
  std::optional<std::string> date(int recording, std::optional<double> time_s) const;

 private:
  struct Company {
    int companions = 0;  // Whose encounters cover the frame.
    bool anyone_in_view = false;
  };

  Profile profile_of(const Person& person, Presence presence) const;
  void place(const Profile& profile);
  void add(TimeUse& use, int recording, FrameRange frames) const;
  FrameRange all_frames(int recording) const { return {0, static_cast<int>(company_[recording].size())}; }

  const Results& results_;
  Looking looking_;
  std::vector<Timeline> timelines_;
  std::vector<Profile> profiles_;
  std::vector<std::vector<std::vector<Appearance>>> appearances_;  // By recording and event.
  std::vector<std::vector<Company>> company_;                      // By recording and frame.
};

}  // namespace egotrack
