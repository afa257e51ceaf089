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

ALTER TABLE persons ADD name TEXT;
ALTER TABLE persons ADD role TEXT;
ALTER TABLE tracks ADD cut_from INTEGER /* The number of the track that the user took these sightings out of. */;

CREATE TABLE moved_ends (            -- Encounters, as frame numbers. An end is one past the last.
  person INTEGER NOT NULL REFERENCES persons ON DELETE CASCADE,
  recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
  from_begin INTEGER NOT NULL, from_end INTEGER NOT NULL, to_begin INTEGER NOT NULL, to_end INTEGER NOT NULL
) STRICT;

-- Decisions. They refer to no other table, as they outlast the rows of all.

CREATE TABLE decisions (
  number INTEGER PRIMARY KEY,
  kind INTEGER NOT NULL,             -- 0 name, 1 role, 2 merge, 3 refuse, 4 split, 5 not a person, 6 a person,
                                     -- 7 an encounter's ends, 8 undo, 9 a part that is confirmed.
  made TEXT NOT NULL,                -- In UTC.
  text TEXT,                         -- A name or a role.
  renames INTEGER NOT NULL,          -- The person had a name already.
  undoes INTEGER REFERENCES decisions ON DELETE CASCADE
) STRICT;

CREATE TABLE sides (                 -- Whom a decision is about.
  id INTEGER PRIMARY KEY,
  decision INTEGER NOT NULL REFERENCES decisions ON DELETE CASCADE,
  purpose INTEGER NOT NULL,          -- 0 the person, 1 a part, 2 another, 3 an encounter's ends, 4 a former person.
  person INTEGER NOT NULL,           -- Their number at the time,
  sightings INTEGER NOT NULL         -- and their size.
) STRICT;
CREATE INDEX sides_by_decision ON sides (decision);

CREATE TABLE anchors (
  side INTEGER NOT NULL REFERENCES sides ON DELETE CASCADE,
  stretch INTEGER NOT NULL,          -- Those of one stretch lay on one track, and stand for all between them.
  recording INTEGER NOT NULL,
  frame INTEGER NOT NULL,            -- A frame is known again by any two of its id,
  file_bytes INTEGER NOT NULL,       -- its file's size,
  time_s REAL,                       -- its time
  picture INTEGER,                   -- and the first 60 bits of its scene descriptor's SHA-256.
  face_x REAL, face_y REAL, face_width REAL, face_height REAL,
  body_x REAL, body_y REAL, body_width REAL, body_height REAL
) STRICT;
CREATE INDEX anchors_by_side ON anchors (side);

-- Erasures.

ALTER TABLE study ADD stripped INTEGER NOT NULL DEFAULT 0;

CREATE TABLE forgotten (
  id INTEGER PRIMARY KEY,
  first_newcomer INTEGER NOT NULL,   -- Persons with lower numbers were known to be someone else.
  keeps_face INTEGER NOT NULL,
  face BLOB                          -- Their mean embedding.
) STRICT;

CREATE TABLE forgotten_places (
  who INTEGER NOT NULL REFERENCES forgotten ON DELETE CASCADE,
  frame INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
  face_x REAL, face_y REAL, face_width REAL, face_height REAL,
  body_x REAL, body_y REAL, body_width REAL, body_height REAL
) STRICT;
CREATE INDEX forgotten_places_by_frame ON forgotten_places (frame);

CREATE TABLE exclusions (            -- The frames that they cover have observations of condition 3.
  number INTEGER NOT NULL,           -- Shared by those of one command.
  kind INTEGER NOT NULL,             -- 0 in a file, 1 on the clock, 2 on the clock of every day.
  from_s REAL NOT NULL, to_s REAL NOT NULL,
  file_name TEXT NOT NULL, head_hash TEXT NOT NULL, file_bytes INTEGER NOT NULL
) STRICT;

-- The user's check: 0 nobody, 1 only passers-by, 2 one companion, 3 two or more, 4 cannot tell.
CREATE TABLE codes (frame INTEGER PRIMARY KEY REFERENCES frames ON DELETE CASCADE, code INTEGER NOT NULL) STRICT;
)sql";

// What is known of cameras.
constexpr const char* kFormat3 = R"sql(
ALTER TABLE frames ADD turn INTEGER NOT NULL DEFAULT 0 /* Degrees clockwise, after any that its file states. */;
ALTER TABLE frames ADD found_turn INTEGER /* If it equals the turn, that was found from the pictures. */;
ALTER TABLE frames ADD unturned_width INTEGER /* Boxes outlast an observation, and need its size to be turned. */;
ALTER TABLE frames ADD unturned_height INTEGER;
UPDATE frames SET (unturned_width, unturned_height) =
  (SELECT width, height FROM observations WHERE frame = id AND width > 0);
CREATE TRIGGER keep_size AFTER INSERT ON observations WHEN new.width > 0 BEGIN
  UPDATE frames SET unturned_width = iif(turn % 180, new.height, new.width),
                    unturned_height = iif(turn % 180, new.width, new.height) WHERE id = new.frame;
END;
ALTER TABLE recordings ADD camera TEXT NOT NULL DEFAULT '';
ALTER TABLE recordings ADD utc_offset_s REAL;
ALTER TABLE recordings ADD given_zone TEXT NOT NULL DEFAULT '';
ALTER TABLE recordings ADD given_clock_offset_s REAL;
ALTER TABLE recordings ADD given_interval_s REAL;
ALTER TABLE recordings ADD given_turn INTEGER;

CREATE TABLE played_times (          -- Of the video files whose own times are not those of their frames.
  frame INTEGER PRIMARY KEY REFERENCES frames ON DELETE CASCADE,  -- The file's first.
  times_s BLOB NOT NULL              -- When each frame appears and when the last one ends, as 64-bit floats.
) STRICT;

CREATE TABLE gaze (
  frame INTEGER PRIMARY KEY REFERENCES frames ON DELETE CASCADE,
  points BLOB NOT NULL               -- x, y and seconds of each. x and y are shares of the picture before its turn.
) STRICT;
ALTER TABLE recordings ADD gaze_stamp TEXT NOT NULL DEFAULT '' /* Of the files that its gaze was read from. */;
ALTER TABLE recordings ADD gaze_notice TEXT NOT NULL DEFAULT '';
)sql";

// Once a format is released its step never changes: the next change is another step.
constexpr const char* kSteps[] = {kFormat1, kFormat2, kFormat3};

}  // namespace

std::span<const char* const> schema_steps() { return kSteps; }

}  // namespace egotrack
