#include "egotrack/people/linking.h"

namespace egotrack {

Linking link_tracks(std::span<const Analysis> analyses) { return keep_tracks_apart(analyses); }

Linking keep_tracks_apart(std::span<const Analysis> analyses) {
  Linking linking;
  for (int recording = 0; recording < analyses.size(); ++recording) {
    for (int track = 0; track < analyses[recording].tracks.size(); ++track) {
      linking.persons.push_back({static_cast<int>(linking.persons.size()) + 1, {{recording, track}}});
    }
  }
  return linking;
}

}  // namespace egotrack
