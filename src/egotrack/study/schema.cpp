#include "egotrack/study/schema.h"

namespace egotrack {
namespace {

// Whatever outlives a change of a recording's photos points at a frame's id, never at its number. Columns that another
// kind of recording or sighting may lack, or that an erasure may clear, allow NULL. Enumerations are stored as their
// numbers, so those in core/ may only grow at their ends.
constexpr const char* kFormat1 = R"sql(
CREATE TABLE study (
  version TEXT NOT NULL,             -- Of the program that last linked it.
  linked INTEGER NOT NULL,           -- Persons and suggestions are those of the present tracks.
  next_person INTEGER NOT NULL,
  models_kind INTEGER,               -- 0 standard, 1 bundled.
  models_name TEXT,
  models_notice TEXT
) STRICT;
INSERT INTO study (version, linked, next_person) VALUES ('', 0, 1);

CREATE TABLE model_files (path TEXT NOT NULL, sha256 TEXT NOT NULL) STRICT;

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE recordings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE COLLATE NOCASE,  -- Exports name files after it.
  source TEXT,                       -- The folder or file that was named.
  folder TEXT,                       -- What its frames' files are relative to.
  dated INTEGER NOT NULL,
  unread_files INTEGER NOT NULL DEFAULT 0,   -- Videos, raw files and the like that lie among the photos.
  detections_path TEXT, detections_bytes INTEGER, detections_modified_ns INTEGER,
  tracked INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE frames (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
  number INTEGER NOT NULL,           -- From 0, in time order.
  time_s REAL NOT NULL,
  time_source INTEGER NOT NULL,      -- 0 EXIF, 1 the name, 2 the file's time, 3 its neighbours, 4 none.
  file TEXT, file_bytes INTEGER, file_modified_ns INTEGER
) STRICT;
CREATE INDEX frames_in_order ON frames (recording, number);

-- Observations. Vectors are little-endian 32-bit floats.

CREATE TABLE observations (
  frame INTEGER PRIMARY KEY REFERENCES frames ON DELETE CASCADE,
  condition INTEGER NOT NULL,        -- 0 usable, 1 dark or covered, 2 damaged.
  damage TEXT,
  width INTEGER NOT NULL, height INTEGER NOT NULL,
  embedded INTEGER NOT NULL,
  scene BLOB
) STRICT;

CREATE TABLE faces (
  frame INTEGER NOT NULL REFERENCES observations ON DELETE CASCADE,
  number INTEGER NOT NULL,
  x REAL NOT NULL, y REAL NOT NULL, width REAL NOT NULL, height REAL NOT NULL,
  score REAL NOT NULL,
  quality REAL NOT NULL,
  landmarks BLOB,                    -- x and y of five points, as 64-bit floats.
  embedding BLOB,
  attire BLOB,
  jpeg BLOB,
  PRIMARY KEY (frame, number)
) STRICT;

-- Conclusions.

CREATE TABLE events (
  recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
  number INTEGER NOT NULL,
  begin_frame INTEGER NOT NULL, end_frame INTEGER NOT NULL,  -- Frame numbers. The end is one past the last.
  PRIMARY KEY (recording, number)
) STRICT;

CREATE TABLE shown_photos (frame INTEGER PRIMARY KEY REFERENCES frames ON DELETE CASCADE, jpeg BLOB NOT NULL) STRICT;

CREATE TABLE persons (number INTEGER PRIMARY KEY, thing INTEGER NOT NULL) STRICT;

CREATE TABLE tracks (
  id INTEGER PRIMARY KEY,
  recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
  number INTEGER NOT NULL,
  event INTEGER NOT NULL,
  confidence REAL NOT NULL,
  person INTEGER REFERENCES persons ON DELETE SET NULL,
  UNIQUE (recording, number)
) STRICT;
CREATE INDEX tracks_by_person ON tracks (person);

CREATE TABLE sightings (
  track INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
  frame INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
  confidence REAL NOT NULL,
  face_x REAL, face_y REAL, face_width REAL, face_height REAL,
  face INTEGER,                      -- Its number among the frame's faces. NULL if it was filled in,
  jpeg BLOB,                         -- and only then has it a picture of its own.
  PRIMARY KEY (frame, track)
) STRICT;
CREATE INDEX sightings_by_track ON sightings (track);

CREATE TABLE suggestions (
  person INTEGER NOT NULL REFERENCES persons ON DELETE CASCADE,
  other INTEGER NOT NULL REFERENCES persons ON DELETE CASCADE,
  similarity REAL NOT NULL
) STRICT;

-- Where each person was at the last linking. It outlasts their tracks, so that they keep their number.
CREATE TABLE past_sightings (
  frame INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
  person INTEGER NOT NULL,
  face_x REAL, face_y REAL, face_width REAL, face_height REAL
) STRICT;
CREATE INDEX past_sightings_by_frame ON past_sightings (frame);
)sql";

// Videos, bodies, and what the user says.
constexpr const char* kFormat2 = R"sql(
ALTER TABLE recordings ADD medium INTEGER NOT NULL DEFAULT 0 /* 0 photos, 1 video, 2 time-lapse. */;
ALTER TABLE recordings ADD truncated INTEGER NOT NULL DEFAULT 0;

ALTER TABLE observations ADD faces_sought INTEGER NOT NULL DEFAULT 1;
ALTER TABLE observations ADD bodies_sought INTEGER NOT NULL DEFAULT 0;
ALTER TABLE observations ADD motion BLOB /* Cosine, sine and the shift's x and y, as 64-bit floats. */;

CREATE TABLE bodies (                -- As faces.
  frame INTEGER NOT NULL REFERENCES observations ON DELETE CASCADE,
  number INTEGER NOT NULL,
  x REAL NOT NULL, y REAL NOT NULL, width REAL NOT NULL, height REAL NOT NULL,
  score REAL NOT NULL,
  quality REAL NOT NULL,
  landmarks BLOB,
  embedding BLOB,
  attire BLOB,
  jpeg BLOB,
  PRIMARY KEY (frame, number)
) STRICT;

ALTER TABLE tracks ADD identity INTEGER /* Shared by a recording's tracks that their tracker knows to be one person. */;
ALTER TABLE sightings ADD body_x REAL;
ALTER TABLE sightings ADD body_y REAL;
ALTER TABLE sightings ADD body_width REAL;
ALTER TABLE sightings ADD body_height REAL;
ALTER TABLE sightings ADD body INTEGER /* Its number among the frame's bodies. NULL if it was filled in. */;

ALTER TABLE recordings ADD targets_only INTEGER NOT NULL DEFAULT 0 /* Nobody but its targets is sought in it. */;

CREATE TABLE targets (               -- Whom the user pointed out. Tracks are made from these, and never replace them.
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  frame INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
  x REAL NOT NULL, y REAL NOT NULL, width REAL NOT NULL, height REAL NOT NULL,
  face INTEGER NOT NULL,             -- Its boxes hold a face, and not a body.
  method TEXT NOT NULL,              -- The learner and its switches.
  UNIQUE (frame, x, y, width, height)
) STRICT;

CREATE TABLE target_sightings (
  target INTEGER NOT NULL REFERENCES targets ON DELETE CASCADE,
  frame INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
  x REAL NOT NULL, y REAL NOT NULL, width REAL NOT NULL, height REAL NOT NULL,
  confidence REAL NOT NULL,
  PRIMARY KEY (frame, target)
) STRICT;
CREATE INDEX target_sightings_by_target ON target_sightings (target);
)sql";

// Once a format is released its step never changes: the next change is another step.
constexpr const char* kSteps[] = {kFormat1, kFormat2};

}  // namespace

std::span<const char* const> schema_steps() { return kSteps; }

}  // namespace egotrack
