// A study's recordings and their frames.
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <format>
#include <map>

#include "egotrack/study/sql.h"
#include "egotrack/study/study.h"
#include "egotrack/study/study_frames.h"
#include "egotrack/study/study_turns.h"

namespace egotrack {
namespace {

std::string free_name(const SQLite::Database& database, const std::string& wanted) {
  Sql taken(database, "SELECT count(*) FROM recordings WHERE name = ?");
  std::string name = wanted;
  for (int number = 2; taken.with(name).value<bool>(); ++number) name = std::format("{}-{}", wanted, number);
  return name;
}

void save_whereabouts(SQLite::Database& database, RecordingId id, const Footage& footage) {
  Sql(database,
      "UPDATE recordings SET source = ?, folder = ?, dated = ?, medium = ?, truncated = ?, unread_files = ?, "
      "detections_path = ?, detections_bytes = ?, detections_modified_ns = ? WHERE id = ?")
      .run(footage.source.string(), footage.recording.folder.string(), footage.recording.dated,
           footage.recording.medium, footage.recording.truncated, footage.unread_files, footage.detections.string(),
           footage.detections_stamp.bytes, footage.detections_stamp.modified_ns, id);
  const CameraSettings& given = footage.recording.given;
  Sql(database,
      "UPDATE recordings SET camera = ?, utc_offset_s = ?, given_zone = ?, given_clock_offset_s = ?, "
      "given_interval_s = ?, given_turn = ? WHERE id = ?")
      .run(footage.recording.camera, footage.recording.utc_offset_s, given.zone, given.clock_offset_s, given.interval_s,
           given.turn, id);
}

bool same_file(const FileStamp& a, const FileStamp& b, bool moved) { return moved ? a.bytes == b.bytes : a == b; }

// Tells frames apart by their file, and the frames of a video by their order in it.
class FrameKeys {
 public:
  using Key = std::pair<std::string, int>;

  Key next(const std::string& file) {
    last_ = {file, file == last_.first ? last_.second + 1 : 0};
    return last_;
  }

 private:
  Key last_;
};

struct KnownFrame {
  std::int64_t id = 0;
  double time_s = 0;
  FileStamp stamp;
  int turn = 0;
};

// The stored frame that each of the footage's is, and the ids of those that none is. A photo is known by its name, or
// if it was renamed by its time and size.
std::pair<std::vector<std::optional<KnownFrame>>, std::vector<std::int64_t>> find_known_frames(
    const SQLite::Database& database, RecordingId id, const Footage& footage) {
  std::map<FrameKeys::Key, KnownFrame> by_name;
  FrameKeys old_keys, new_keys;
  Sql rows(
      database,
      "SELECT file, id, time_s, file_bytes, file_modified_ns, turn FROM frames WHERE recording = ? ORDER BY number");
  for (rows.with(id); rows.next_row();) {
    KnownFrame& known = by_name[old_keys.next(rows.read<std::string>())];
    known = {rows.read<std::int64_t>(),
             rows.read<double>(),
             {rows.read<std::int64_t>(), rows.read<std::int64_t>()},
             rows.read<int>()};
  }
  const std::vector<Frame>& frames = footage.recording.frames;
  std::vector<std::optional<KnownFrame>> same(frames.size());
  for (std::size_t number = 0; number < frames.size(); ++number) {
    if (const auto known = by_name.extract(new_keys.next(frames[number].file))) same[number] = known.mapped();
  }

  std::multimap<std::pair<double, std::int64_t>, KnownFrame> left_over;
  for (const auto& [name, known] : by_name) left_over.emplace(std::pair(known.time_s, known.stamp.bytes), known);
  for (std::size_t number = 0; number < frames.size(); ++number) {
    if (same[number]) continue;
    if (const auto known = left_over.extract({frames[number].time_s, footage.stamps[number].bytes}))
      same[number] = known.mapped();
  }
  std::vector<std::int64_t> gone;
  gone.reserve(left_over.size());
  for (const auto& [shot, known] : left_over) gone.push_back(known.id);
  return {std::move(same), std::move(gone)};
}

std::map<std::int64_t, int> further_turns(std::span<const std::optional<KnownFrame>> known,
                                          std::span<const Frame> frames) {
  std::map<std::int64_t, int> turns;
  for (std::size_t number = 0; number < frames.size(); ++number) {
    if (known[number] && known[number]->turn != frames[number].turn)
      turns[known[number]->id] = (frames[number].turn - known[number]->turn + 360) % 360;
  }
  return turns;
}

// A photo keeps its frame's id, and with it all that points there, whatever comes and goes around it. Footage that has
// moved may have been copied, which changes its files' times and nothing else.
void save_frames(SQLite::Database& database, RecordingId id, const Footage& footage, bool moved) {
  const auto [same, gone] = find_known_frames(database, id, footage);
  turn_lasting_boxes(database, further_turns(same, footage.recording.frames));
  Sql insert(database,
             "INSERT INTO frames (recording, number, time_s, time_source, file, file_bytes, file_modified_ns, turn) "
             "VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
  Sql update(
      database,
      "UPDATE frames SET number = ?, time_s = ?, time_source = ?, file = ?, file_bytes = ?, file_modified_ns = ?, "
      "turn = ? WHERE id = ?");
  Sql forget(database, dropping_observations("?").c_str());
  for (int number = 0; number < std::ssize(footage.stamps); ++number) {
    const Frame& frame = footage.recording.frames[number];
    const FileStamp& stamp = footage.stamps[number];
    if (const std::optional<KnownFrame>& known = same[number]) {
      update.run(number, frame.time_s, frame.time_source, frame.file, stamp.bytes, stamp.modified_ns, frame.turn,
                 known->id);
      if (!same_file(stamp, known->stamp, moved) || frame.turn != known->turn) forget.run(known->id);
    } else {
      insert.run(id, number, frame.time_s, frame.time_source, frame.file, stamp.bytes, stamp.modified_ns, frame.turn);
    }
  }
  for (Sql remove(database, "DELETE FROM frames WHERE id = ?"); const std::int64_t frame : gone) remove.run(frame);
}

}  // namespace

FileStamp FileStamp::of(const std::filesystem::path& file) {
  std::error_code no_size, no_time;
  const auto bytes = std::filesystem::file_size(file, no_size);
  const auto modified = std::chrono::file_clock::to_sys(std::filesystem::last_write_time(file, no_time));
  if (no_size || no_time || ::access(file.c_str(), R_OK) != 0) return {};
  return {static_cast<std::int64_t>(bytes), std::chrono::nanoseconds(modified.time_since_epoch()).count()};
}

std::vector<RecordingEntry> Study::recordings() const {
  std::vector<RecordingEntry> entries;
  for (Sql rows(*database_, "SELECT id, name, source, tracked FROM recordings ORDER BY id"); rows.next_row();) {
    entries.push_back(
        {rows.read<RecordingId>(), rows.read<std::string>(), rows.read<std::string>(), rows.read<bool>()});
  }
  return entries;
}

Footage Study::footage(RecordingId id) const {
  Sql row(*database_,
          "SELECT source, name, folder, dated, medium, truncated, camera, given_zone, given_clock_offset_s, "
          "given_interval_s, given_turn, utc_offset_s, unread_files, detections_path, detections_bytes, "
          "detections_modified_ns FROM recordings WHERE id = ?");
  row.with(id).next_row();
  Footage footage{.source = row.read<std::string>(),
                  .recording = {.name = row.read<std::string>(),
                                .folder = row.read<std::string>(),
                                .dated = row.read<bool>(),
                                .medium = row.read<Medium>(),
                                .truncated = row.read<bool>(),
                                .camera = row.read<std::string>(),
                                .given = {row.read<std::string>(), row.read<std::optional<double>>(),
                                          row.read<std::optional<double>>(), row.read<std::optional<int>>()},
                                .utc_offset_s = row.read<std::optional<double>>()},
                  .unread_files = row.read<int>(),
                  .detections = row.read<std::string>(),
                  .detections_stamp = {row.read<std::int64_t>(), row.read<std::int64_t>()}};
  Sql rows(*database_,
           "SELECT file, time_s, time_source, turn, file_bytes, file_modified_ns FROM frames WHERE recording = ? "
           "ORDER BY number");
  for (rows.with(id); rows.next_row();) {
    footage.recording.frames.push_back({.file = rows.read<std::string>(),
                                        .time_s = rows.read<double>(),
                                        .time_source = rows.read<TimeSource>(),
                                        .turn = rows.read<int>()});
    footage.stamps.push_back({rows.read<std::int64_t>(), rows.read<std::int64_t>()});
  }
  return footage;
}

RecordingId Study::add_footage(const Footage& footage) {
  SQLite::Transaction transaction(*database_);
  Sql(*database_, "INSERT INTO recordings (name, dated) VALUES (?, 1)")
      .run(free_name(*database_, footage.recording.name));
  const auto id = static_cast<RecordingId>(database_->getLastInsertRowid());
  save_whereabouts(*database_, id, footage);
  save_frames(*database_, id, footage, false);
  database_->exec("UPDATE study SET linked = 0");
  transaction.commit();
  return id;
}

void Study::update_footage(RecordingId id, const Footage& footage) {
  const Footage before = this->footage(id);
  const bool moved = before.source != footage.source;
  const bool same_photos =
      before.recording.frames == footage.recording.frames &&
      std::ranges::equal(before.stamps, footage.stamps,
                         [&](const FileStamp& a, const FileStamp& b) { return same_file(a, b, moved); });
  // A file of detections counts frames, so it means something else once photos have come or gone.
  const bool same_seeds =
      before.recording.medium == footage.recording.medium && before.detections == footage.detections &&
      before.detections_stamp == footage.detections_stamp && (same_photos || footage.detections.empty());

  SQLite::Transaction transaction(*database_);
  save_whereabouts(*database_, id, footage);
  if (!same_photos || moved) save_frames(*database_, id, footage, moved);
  if (!same_seeds) {
    drop_observations(*database_, id);
  }
  if (!same_photos || !same_seeds) {
    Sql(*database_, "UPDATE recordings SET tracked = 0 WHERE id = ?").run(id);
    database_->exec("UPDATE study SET linked = 0");
  }
  transaction.commit();
}

}  // namespace egotrack
