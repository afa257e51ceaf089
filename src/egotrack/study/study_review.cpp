#include "egotrack/study/study_review.h"

#include "egotrack/study/sql.h"

namespace egotrack {

std::vector<int> kept_photos(const Study& study, RecordingId id) {
  return Sql(study.database(),
             "SELECT number FROM frames JOIN shown_photos ON frame = id WHERE recording = ? ORDER BY number")
      .with(id)
      .values<int>();
}

KeptPictures kept_pictures(const Study& study, RecordingId id) {
  KeptPictures kept{.photos = kept_photos(study, id)};
  // NOT NULL reads no picture, where coalesce() would read them all.
  Sql faces(study.database(),
            "SELECT tracks.number, frames.number FROM frames JOIN sightings ON sightings.frame = frames.id "
            "JOIN tracks ON track = tracks.id "
            "LEFT JOIN faces ON faces.frame = frames.id AND faces.number = face "
            "LEFT JOIN bodies ON bodies.frame = frames.id AND bodies.number = body "
            "WHERE frames.recording = ? AND (faces.jpeg NOT NULL OR sightings.jpeg NOT NULL OR bodies.jpeg NOT NULL) "
            "ORDER BY frames.number");
  for (faces.with(id); faces.next_row();) {
    const int track = faces.read<int>();
    if (track >= kept.faces.size()) kept.faces.resize(track + 1);
    kept.faces[track].push_back(faces.read<int>());
  }
  return kept;
}

bool has_codes(const Study& study) { return Sql(study.database(), "SELECT 1 FROM codes").next_row(); }

std::vector<Coding> codings_of(const Study& study) {
  std::vector<Coding> codings;
  Sql rows(study.database(),
           "SELECT id, code FROM frames LEFT JOIN codes ON frame = id WHERE recording = ? ORDER BY number");
  for (const RecordingId id : study.tracked_recordings()) {
    auto& [frame_ids, codes] = codings.emplace_back();
    for (rows.with(id); rows.next_row();) {
      frame_ids.push_back(rows.read<std::int64_t>());
      if (const auto code = rows.read<std::optional<Code>>()) codes.emplace(frame_ids.size() - 1, *code);
    }
  }
  return codings;
}

void save_code(Study& study, RecordingId id, int frame, std::optional<Code> code) {
  const auto frame_id = Sql(study.database(), "SELECT id FROM frames WHERE recording = ? AND number = ?")
                            .with(id, frame)
                            .value<std::int64_t>();
  if (code) {
    Sql(study.database(), "INSERT OR REPLACE INTO codes (frame, code) VALUES (?, ?)").run(frame_id, *code);
  } else {
    Sql(study.database(), "DELETE FROM codes WHERE frame = ?").run(frame_id);
  }
}

}  // namespace egotrack
