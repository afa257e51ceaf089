// What a study keeps of its frames' pixels.
#include <algorithm>

#include "egotrack/study/sql.h"
#include "egotrack/study/study.h"

namespace egotrack {
namespace {

std::optional<Landmarks> as_landmarks(const std::vector<Point>& points) {
  Landmarks landmarks;
  if (points.size() != landmarks.size()) return {};
  std::ranges::copy(points, landmarks.begin());
  return landmarks;
}

}  // namespace

std::vector<int> Study::frames_to_observe(RecordingId id, bool with_embeddings) const {
  return Sql(*database_,
             "SELECT number FROM frames LEFT JOIN observations ON frame = id "
             "WHERE recording = ? AND (frame IS NULL OR embedded < ?) ORDER BY number")
      .with(id, with_embeddings)
      .values<int>();
}

void Study::save_observations(RecordingId id, std::span<const ObservedFrame> frames) {
  SQLite::Transaction transaction(*database_);
  Sql find_frame(*database_, "SELECT id FROM frames WHERE recording = ? AND number = ?");
  Sql forget(*database_, "DELETE FROM observations WHERE frame = ?");
  Sql insert(*database_,
             "INSERT INTO observations (frame, condition, damage, width, height, embedded, scene) "
             "VALUES (?, ?, ?, ?, ?, ?, ?)");
  Sql insert_face(
      *database_,
      "INSERT INTO faces (frame, number, x, y, width, height, score, quality, landmarks, embedding, attire, "
      "jpeg) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  for (const auto& [frame, seen, embedded, pictures] : frames) {
    const auto frame_id = find_frame.with(id, frame).values<std::int64_t>().at(0);
    forget.run(frame_id);
    insert.run(frame_id, seen.condition, seen.damage, seen.width, seen.height, embedded, Blob::of(seen.scene));
    for (int number = 0; const Detection& face : seen.faces) {
      insert_face.run(frame_id, number, face.box, face.score, face.quality,
                      face.landmarks ? Blob::of(*face.landmarks) : Blob{}, Blob::of(face.embedding),
                      Blob::of(face.attire), Blob::of(pictures.at(number)));
      ++number;
    }
  }
  transaction.commit();
}

std::vector<Observation> Study::observations(RecordingId id, Vectors vectors) const {
  std::vector<Observation> observations;
  Sql rows(*database_,
           "SELECT condition, damage, width, height, iif(?, scene, NULL) FROM frames JOIN observations ON frame = id "
           "WHERE recording = ? ORDER BY number");
  for (rows.with(vectors == Vectors::all, id); rows.next_row();) {
    observations.push_back({.condition = rows.read<Condition>(),
                            .damage = rows.read<std::string>(),
                            .width = rows.read<int>(),
                            .height = rows.read<int>(),
                            .scene = rows.read<std::vector<float>>()});
  }
  Sql faces(*database_,
            "SELECT frames.number, x, y, width, height, score, landmarks, iif(?1, embedding, NULL), quality, "
            "iif(?1, attire, NULL) FROM frames JOIN faces ON frame = id WHERE recording = ?2 "
            "ORDER BY frames.number, faces.number");
  for (faces.with(vectors != Vectors::none, id); faces.next_row();) {
    Observation& observation = observations.at(faces.read<int>());
    observation.faces.push_back({.box = faces.read<Box>(),
                                 .score = faces.read<float>(),
                                 .landmarks = as_landmarks(faces.read<std::vector<Point>>()),
                                 .embedding = faces.read<std::vector<float>>(),
                                 .quality = faces.read<float>(),
                                 .attire = faces.read<std::vector<float>>()});
  }
  return observations;
}

}  // namespace egotrack
