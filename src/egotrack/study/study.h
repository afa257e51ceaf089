#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "egotrack/core/analysis.h"
#include "egotrack/models/model_set.h"
#include "egotrack/people/numbering.h"

namespace SQLite {
class Database;
}

namespace egotrack {

struct Decision;

// Stays with a recording for the study's life, and rises in the order that recordings were added.
enum class RecordingId : int {};

// Tells whether a file has changed, without reading it.
struct FileStamp {
  std::int64_t bytes = -1, modified_ns = 0;  // No bytes if it cannot be read.

  static FileStamp of(const std::filesystem::path& file);
  bool operator==(const FileStamp&) const = default;
};

// A recording as it was last found on the disk.
struct Footage {
  std::filesystem::path source;  // What to scan to find it again: its folder, its video or its one photo.
  Recording recording;
  std::vector<FileStamp> stamps;  // One for each frame.
  int unread_files = 0;           // Raw files and the like that lie among the photos.
  // The MOT file that stands in for the detector, if there is one.
  std::filesystem::path detections;
  FileStamp detections_stamp;
};

struct RecordingEntry {
  RecordingId id{};
  std::string name;
  std::filesystem::path source;
  bool tracked = false;  // Its events and tracks are those of its present frames, and the study's models and settings.
};

struct ObservedFrame {
  int frame = 0;
  Observation observation;
  bool embedded = false;  // The observer had an embedder, whether or not there was a face for it.
  std::vector<std::string> face_pictures, body_pictures;  // JPEG files, by detection. Each may be empty or missing.
  std::string photo;  // A JPEG file, of some of a video's frames: to reach them again would mean decoding it again.
};

// The JPEG files that only tracking can choose.
struct TrackPictures {
  std::map<std::pair<int, int>, std::string> filled_in;  // By track and frame.
  std::map<int, std::string> photos;                     // By frame.
};

// Values by name.
using StoredSettings = std::map<std::string, std::string>;

// Whether to load the vectors of observations (scene, embedding, attire), which are most of their size.
enum class Vectors { none, faces, all };

// A study's database. Each change is one transaction, and marks whatever it puts out of date, so a kill at any moment
// leaves a study that says what is still to do. It is for one thread at a time.
class Study {
 public:
  // A finished study, which nobody can change while it is open.
  static Study open_to_read(const std::filesystem::path& folder);
  // Makes the study if there is none. Nobody else can open it while it is open.
  static Study open_to_write(const std::filesystem::path& folder);
  static bool exists(const std::filesystem::path& folder);
  // Throws UsageError unless `folder` holds a study, is empty or is yet to be made.
  static void check_place(const std::filesystem::path& folder);
  // For a catch block: a failure of the database, such as a full disk, becomes an Error. Any other passes through.
  [[noreturn]] static void rethrow_explained(const std::filesystem::path& folder);

  Study(Study&&) noexcept;
  ~Study();

  // Results. A TrackRef's recording is an index into analyses(), and into tracked_recordings().
  std::vector<RecordingId> tracked_recordings() const;
  std::vector<Analysis> analyses(Vectors vectors = Vectors::none) const;
  Linking linking() const;
  // These two give a JPEG file, or nothing if none was kept. A sighting without a face's picture may have its body's.
  std::string face_picture(RecordingId id, int track, int frame) const;
  std::string photo_picture(RecordingId id, int frame) const;

  // What they were made with.
  std::optional<ModelSet> models() const;
  StoredSettings settings() const;
  std::string version() const;  // Of the program that last linked the study.
  void save_models(const ModelSet& models, bool observe_again);
  void save_settings(const StoredSettings& settings, bool track_again);

  // Footage.
  std::vector<RecordingEntry> recordings() const;
  Footage footage(RecordingId id) const;
  // A name that is taken gets a number.
  RecordingId add_footage(const Footage& footage);
  // Keeps the recording's name, and the observations of the photos that have not changed.
  void update_footage(RecordingId id, const Footage& footage);

  // Pass 1.
  std::vector<int> frames_to_observe(RecordingId id, bool with_embeddings) const;
  void save_observations(RecordingId id, std::span<const ObservedFrame> frames);
  std::vector<Observation> observations(RecordingId id, Vectors vectors) const;

  // Pass 2.
  void save_tracks(RecordingId id, std::span<const Event> events, std::span<const Track> tracks,
                   const TrackPictures& pictures);

  // Pass 3.
  bool linked() const;
  std::vector<PastSighting> past_sightings() const;
  int next_person_number() const;
  void save_linking(const Linking& linking);
  std::vector<Cut> cuts() const;  // analyses() has them made.

  // Decisions, the oldest first, with their anchors on the frames of analyses().
  std::vector<Decision> decisions() const;
  // Appends a decision and saves the linking that follows from it, both or neither.
  void save_decision(const Decision& decision, const Linking& linking);
  // Differs once anyone has changed the study.
  std::int64_t change_count() const;

  // For the other files of this folder.
  SQLite::Database& database() const { return *database_; }

 private:
  explicit Study(std::unique_ptr<SQLite::Database> database);

  std::vector<Event> events(RecordingId id) const;
  std::vector<Track> tracks(RecordingId id) const;
  void write_linking(const Linking& linking);  // Within a transaction.

  std::unique_ptr<SQLite::Database> database_;
};

}  // namespace egotrack
