// A study's events and tracks.
#include "egotrack/study/sql.h"
#include "egotrack/study/study.h"
#include "egotrack/study/study_frames.h"

namespace egotrack {

std::vector<RecordingId> Study::tracked_recordings() const {
  return Sql(*database_, "SELECT id FROM recordings WHERE tracked ORDER BY id").values<RecordingId>();
}

std::vector<Analysis> Study::analyses(Vectors vectors) const {
  std::vector<Analysis> all;
  for (const RecordingId id : tracked_recordings()) {
    all.push_back({footage(id).recording, observations(id, vectors), events(id), tracks(id)});
  }
  return all;
}

std::vector<Event> Study::events(RecordingId id) const {
  std::vector<Event> events;
  Sql rows(*database_, "SELECT begin_frame, end_frame FROM events WHERE recording = ? ORDER BY number");
  for (rows.with(id); rows.next_row();) events.push_back({rows.read<int>(), rows.read<int>()});
  return events;
}

std::vector<Track> Study::tracks(RecordingId id) const {
  std::vector<Track> tracks;
  Sql rows(*database_, "SELECT id, event, confidence, identity FROM tracks WHERE recording = ? ORDER BY number");
  Sql sightings(*database_,
                "SELECT number, face_x, face_y, face_width, face_height, confidence, face, "
                "body_x, body_y, body_width, body_height, body FROM sightings JOIN frames ON frame = id WHERE track = "
                "? ORDER BY number");
  for (rows.with(id); rows.next_row();) {
    sightings.with(rows.read<std::int64_t>());
    Track track{
        .event = rows.read<int>(), .confidence = rows.read<float>(), .identity = rows.read<std::optional<int>>()};
    while (sightings.next_row()) {
      track.sightings.push_back({.frame = sightings.read<int>(),
                                 .face = sightings.read<Box>(),
                                 .confidence = sightings.read<float>(),
                                 .detection = sightings.read<std::optional<int>>(),
                                 .body = sightings.read<Box>(),
                                 .body_detection = sightings.read<std::optional<int>>()});
    }
    tracks.push_back(std::move(track));
  }
  return tracks;
}

void Study::save_tracks(RecordingId id, std::span<const Event> events, std::span<const Track> tracks,
                        const TrackPictures& pictures) {
  SQLite::Transaction transaction(*database_);
  const auto frame_ids = frame_ids_of(*database_, id);
  Sql(*database_, "DELETE FROM events WHERE recording = ?").run(id);
  Sql(*database_, "DELETE FROM tracks WHERE recording = ?").run(id);
  Sql(*database_,  // A video's were kept by observing.
      "DELETE FROM shown_photos WHERE frame IN (SELECT frames.id FROM frames JOIN recordings "
      "ON recording = recordings.id WHERE recording = ? AND medium != ?)")
      .run(id, Medium::video);

  Sql insert_event(*database_, "INSERT INTO events (recording, number, begin_frame, end_frame) VALUES (?, ?, ?, ?)");
  for (int number = 0; const Event& event : events) insert_event.run(id, number++, event.begin, event.end);

  Sql insert_track(*database_,
                   "INSERT INTO tracks (recording, number, event, confidence, identity) VALUES (?, ?, ?, ?, ?)");
  Sql insert_sighting(
      *database_,
      "INSERT INTO sightings (track, frame, confidence, face_x, face_y, face_width, face_height, face, "
      "body_x, body_y, body_width, body_height, body, jpeg) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  for (int number = 0; const Track& track : tracks) {
    insert_track.run(id, number, track.event, track.confidence, track.identity);
    const std::int64_t track_id = database_->getLastInsertRowid();
    for (const Sighting& sighting : track.sightings) {
      const auto picture = pictures.filled_in.find({number, sighting.frame});
      insert_sighting.run(track_id, frame_ids.at(sighting.frame), sighting.confidence, sighting.face,
                          sighting.detection, sighting.body, sighting.body_detection,
                          picture == pictures.filled_in.end() ? Blob{} : Blob::of(picture->second));
    }
    ++number;
  }

  Sql insert_photo(*database_, "INSERT OR REPLACE INTO shown_photos (frame, jpeg) VALUES (?, ?)");
  for (const auto& [frame, jpeg] : pictures.photos) insert_photo.run(frame_ids.at(frame), Blob::of(jpeg));

  Sql(*database_, "UPDATE recordings SET tracked = 1 WHERE id = ?").run(id);
  database_->exec("UPDATE study SET linked = 0");
  transaction.commit();
}

std::string Study::face_picture(RecordingId id, int track, int frame) const {
  return Sql(*database_,
             "SELECT coalesce(faces.jpeg, sightings.jpeg, bodies.jpeg) FROM frames JOIN tracks USING (recording) "
             "JOIN sightings ON sightings.frame = frames.id AND track = tracks.id "
             "LEFT JOIN faces ON faces.frame = frames.id AND faces.number = face "
             "LEFT JOIN bodies ON bodies.frame = frames.id AND bodies.number = body "
             "WHERE recording = ? AND tracks.number = ? AND frames.number = ?")
      .with(id, track, frame)
      .value<std::string>();
}

std::string Study::photo_picture(RecordingId id, int frame) const {
  return Sql(*database_, "SELECT jpeg FROM frames JOIN shown_photos ON frame = id WHERE recording = ? AND number = ?")
      .with(id, frame)
      .value<std::string>();
}

}  // namespace egotrack
