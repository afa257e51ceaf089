#pragma once

#include <vector>

#include "egotrack/output/findings.h"

namespace egotrack {

// The picture of a track's sighting.
struct FaceRef {
  TrackRef track;
  int frame = 0;
};

// Which pictures a page can show: at first, all that the study has kept. Lists of frames are in order.
class Album {
 public:
  explicit Album(const Findings& findings);

  // Leaves out pictures until the rest fit in one file that opens quickly.
  void thin();
  bool thinned() const { return thinned_; }
  bool empty() const;

  const std::vector<int>& photos(int recording) const { return photos_[recording]; }
  std::vector<int> photos(int recording, Event event) const;  // A few.
  std::vector<int> photos(const Encounter& encounter) const;  // Some that show the person.
  const std::vector<int>& faces(TrackRef track) const { return faces_[track.recording][track.track]; }
  // The person's best faces, the best first.
  const std::vector<FaceRef>& portraits(const Profile& profile) const { return portraits_[index_of(profile)]; }

 private:
  std::size_t index_of(const Profile& profile) const { return &profile - findings_.profiles().data(); }
  std::vector<FaceRef> best_faces(const Profile& profile) const;
  void thin_photos();
  void thin_faces();

  const Findings& findings_;
  std::vector<std::vector<int>> photos_;              // By recording.
  std::vector<std::vector<std::vector<int>>> faces_;  // By recording and track.
  std::vector<std::vector<FaceRef>> portraits_;       // By profile.
  bool thinned_ = false;
};

// How many of the things that each wants can be given within a total. Those that want few get them all, and the rest
// get about the same number. If not all can have one, those that want most do.
std::vector<int> share_out(const std::vector<int>& wanted, int total);

}  // namespace egotrack
