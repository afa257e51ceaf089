// What a study keeps of its frames' pixels.
#include <algorithm>
#include <format>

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

// The table of faces, or that of bodies.
struct DetectionTable {
  const char* name;
  std::vector<Detection> Observation::* detections;
  std::vector<std::string> ObservedFrame::* pictures;
};

constexpr DetectionTable kDetectionTables[] = {{"faces", &Observation::faces, &ObservedFrame::face_pictures},
                                               {"bodies", &Observation::bodies, &ObservedFrame::body_pictures}};

void save_detections(const SQLite::Database& database, const DetectionTable& table,
                     std::span<const ObservedFrame> frames, std::span<const std::int64_t> frame_ids) {
  const std::string text = std::format(
      "INSERT INTO {} (frame, number, x, y, width, height, score, quality, landmarks, embedding, attire, jpeg) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      table.name);
  Sql insert(database, text.c_str());
  for (std::size_t index = 0; index < frames.size(); ++index) {
    const std::vector<std::string>& pictures = frames[index].*table.pictures;
    for (std::size_t number = 0; const Detection& found : frames[index].observation.*table.detections) {
      const auto [left, top, width, height] = found.box;
      insert.run(frame_ids[index], number, left, top, width, height, found.score, found.quality,
                 found.landmarks ? Blob::of(*found.landmarks) : Blob{}, Blob::of(found.embedding),
                 Blob::of(found.attire), number < pictures.size() ? Blob::of(pictures[number]) : Blob{});
      ++number;
    }
  }
}

void load_detections(const SQLite::Database& database, const DetectionTable& table, RecordingId id, Vectors vectors,
                     std::vector<Observation>& observations) {
  const std::string text = std::format(
      "SELECT frames.number, x, y, width, height, score, landmarks, iif(?1, embedding, NULL), quality, "
      "iif(?1, attire, NULL) FROM frames JOIN {} found ON frame = id WHERE recording = ?2 "
      "ORDER BY frames.number, found.number",
      table.name);
  Sql rows(database, text.c_str());
  for (rows.with(vectors != Vectors::none, id); rows.next_row();) {
    Observation& observation = observations.at(rows.read<int>());
    (observation.*table.detections)
        .push_back({.box = rows.read<Box>(),
                    .score = rows.read<float>(),
                    .landmarks = as_landmarks(rows.read<std::vector<Point>>()),
                    .embedding = rows.read<std::vector<float>>(),
                    .quality = rows.read<float>(),
                    .attire = rows.read<std::vector<float>>()});
  }
}

// Every observation passes through here, so no caller can write what the user has ruled out.
std::vector<ObservedFrame> fit_to_keep(const Study& study, RecordingId id, std::span<const ObservedFrame> observed) {
  Sql withdrawn(study.database(),
                "SELECT count(*) FROM frames JOIN observations ON frame = id WHERE recording = ? AND number = ? AND "
                "condition = ?");
  const bool keeps_vectors = study.settings()["link"] != "event";
  std::vector<ObservedFrame> frames;
  for (const ObservedFrame& seen : observed) {
    if (withdrawn.with(id, seen.frame, Condition::excluded).values<int>().at(0) > 0) continue;
    ObservedFrame& frame = frames.emplace_back(seen);
    if (keeps_vectors) continue;
    frame.embedded = false;
    frame.observation.scene.clear();
    for (const DetectionTable& table : kDetectionTables) {
      for (Detection& found : frame.observation.*table.detections) found.embedding = found.attire = {};
    }
  }
  return frames;
}

Motion as_motion(const std::vector<Motion>& stored) { return stored.empty() ? Motion{} : stored.front(); }

}  // namespace

std::vector<int> Study::frames_to_observe(RecordingId id, bool with_embeddings) const {
  return Sql(*database_,
             "SELECT number FROM frames LEFT JOIN observations ON frame = id "
             "WHERE recording = ? AND (frame IS NULL OR embedded < ?) ORDER BY number")
      .with(id, with_embeddings)
      .values<int>();
}

void Study::save_observations(RecordingId id, std::span<const ObservedFrame> observed) {
  const std::vector<ObservedFrame> frames = fit_to_keep(*this, id, observed);
  SQLite::Transaction transaction(*database_);
  Sql find_frame(*database_, "SELECT id FROM frames WHERE recording = ? AND number = ?");
  Sql forget(*database_, "DELETE FROM observations WHERE frame = ?");
  Sql insert(*database_,
             "INSERT INTO observations (frame, condition, damage, width, height, embedded, scene, faces_sought, "
             "bodies_sought, motion) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  Sql forget_photo(*database_, "DELETE FROM shown_photos WHERE frame = ?");
  Sql insert_photo(*database_, "INSERT INTO shown_photos (frame, jpeg) VALUES (?, ?)");
  std::vector<std::int64_t> frame_ids;
  for (const ObservedFrame& frame : frames) {
    const Observation& seen = frame.observation;
    frame_ids.push_back(find_frame.with(id, frame.frame).values<std::int64_t>().at(0));
    forget.run(frame_ids.back());
    forget_photo.run(frame_ids.back());
    if (!frame.photo.empty()) insert_photo.run(frame_ids.back(), Blob::of(frame.photo));
    insert.run(frame_ids.back(), seen.condition, seen.damage, seen.width, seen.height, frame.embedded,
               Blob::of(seen.scene), seen.faces_sought, seen.bodies_sought,
               Blob::of(std::span(&seen.motion, seen.motion == Motion{} ? 0 : 1)));
  }
  for (const DetectionTable& table : kDetectionTables) save_detections(*database_, table, frames, frame_ids);
  transaction.commit();
}

std::vector<Observation> Study::observations(RecordingId id, Vectors vectors) const {
  std::vector<Observation> observations;
  Sql rows(*database_,
           "SELECT condition, damage, width, height, iif(?, scene, NULL), faces_sought, bodies_sought, motion "
           "FROM frames JOIN observations ON frame = id WHERE recording = ? ORDER BY number");
  for (rows.with(vectors == Vectors::all, id); rows.next_row();) {
    observations.push_back({.condition = rows.read<Condition>(),
                            .damage = rows.read<std::string>(),
                            .width = rows.read<int>(),
                            .height = rows.read<int>(),
                            .scene = rows.read<std::vector<float>>(),
                            .faces_sought = rows.read<bool>(),
                            .bodies_sought = rows.read<bool>(),
                            .motion = as_motion(rows.read<std::vector<Motion>>())});
  }
  for (const DetectionTable& table : kDetectionTables) load_detections(*database_, table, id, vectors, observations);
  return observations;
}

}  // namespace egotrack
