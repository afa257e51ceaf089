// What the user has said.
#include <sqlite3.h>

#include "egotrack/people/decision.h"
#include "egotrack/study/frame_marks.h"
#include "egotrack/study/sql.h"

namespace egotrack {
namespace {

// Which of a decision's sides a row is.
enum class Purpose { person, part, other, ends, former };

Side& side_for(Purpose purpose, Decision& decision) {
  if (purpose == Purpose::other) return decision.others.emplace_back();
  if (purpose == Purpose::former) return decision.former.emplace_back();
  return purpose == Purpose::person ? decision.person : purpose == Purpose::part ? decision.part : decision.ends;
}

void read_sides(const Study& study, FrameMarks& marks, Decision& decision) {
  Sql sides(study.database(), "SELECT purpose, person, sightings, id FROM sides WHERE decision = ? ORDER BY id");
  Sql anchors(study.database(),
              "SELECT stretch, recording, frame, file_bytes, time_s, picture, face_x, face_y, face_width, face_height, "
              "body_x, body_y, body_width, body_height FROM anchors WHERE side = ? ORDER BY rowid");
  for (sides.with(decision.number); sides.next_row();) {
    const auto purpose = sides.read<Purpose>();
    Side& side = side_for(purpose, decision) = {sides.read<int>(), sides.read<int>()};
    for (anchors.with(sides.read<std::int64_t>()); anchors.next_row();) {
      side.stretches.resize(anchors.read<int>() + 1);
      const FrameMark mark{anchors.read<RecordingId>(), anchors.read<std::int64_t>(), anchors.read<std::int64_t>(),
                           anchors.read<std::optional<double>>(), anchors.read<std::optional<std::int64_t>>()};
      FrameMarks::Place place = marks.place_of(mark);
      if (place.frame < 0 && purpose == Purpose::ends) place = marks.nearest_in_time(mark);
      side.stretches.back().push_back({place.recording, place.frame, anchors.read<Box>(), anchors.read<Box>()});
    }
  }
}

void write_sides(const Study& study, const Decision& decision) {
  const FrameMarks marks(study);
  Sql insert_side(study.database(), "INSERT INTO sides (decision, purpose, person, sightings) VALUES (?, ?, ?, ?)");
  Sql insert_anchor(
      study.database(),
      "INSERT INTO anchors (side, stretch, recording, frame, file_bytes, time_s, picture, face_x, face_y, "
      "face_width, face_height, body_x, body_y, body_width, body_height) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  const auto write = [&](Purpose purpose, const Side& side) {
    if (side.stretches.empty()) return;
    insert_side.run(decision.number, purpose, side.number, side.sightings);
    const std::int64_t id = study.database().getLastInsertRowid();
    for (int number = 0; const Stretch& stretch : side.stretches) {
      for (const Anchor& anchor : stretch) {
        const FrameMark mark = marks.mark_of({anchor.recording, anchor.frame});
        insert_anchor.run(id, number, mark.recording, mark.frame_id, mark.file_bytes, mark.time_s, mark.picture,
                          anchor.face, anchor.body);
      }
      ++number;
    }
  };
  write(Purpose::person, decision.person);
  write(Purpose::part, decision.part);
  for (const Side& other : decision.others) write(Purpose::other, other);
  write(Purpose::ends, decision.ends);
  for (const Side& former : decision.former) write(Purpose::former, former);
}

}  // namespace

std::vector<Decision> Study::decisions() const {
  FrameMarks marks(*this);
  std::vector<Decision> decisions;
  for (Sql rows(*database_, "SELECT number, kind, made, text, renames, undoes FROM decisions ORDER BY 1");
       rows.next_row();) {
    decisions.push_back({.number = rows.read<int>(),
                         .kind = rows.read<DecisionKind>(),
                         .made = rows.read<std::string>(),
                         .text = rows.read<std::string>(),
                         .renames = rows.read<bool>(),
                         .undoes = rows.read<int>()});
    read_sides(*this, marks, decisions.back());
  }
  return decisions;
}

void Study::save_decision(const Decision& decision, const Linking& linking) {
  SQLite::Transaction transaction(*database_);
  Sql(*database_,
      "INSERT INTO decisions (number, kind, made, text, renames, undoes) VALUES (?, ?, ?, nullif(?, ''), ?, nullif(?, "
      "0))")
      .run(decision.number, decision.kind, decision.made, decision.text, decision.renames, decision.undoes);
  write_sides(*this, decision);
  write_linking(linking);
  transaction.commit();
}

// The file format's own counter. It is read through SQLite's descriptor, as closing another would drop the locks.
std::int64_t Study::change_count() const {
  constexpr int kCounterOffset = 24;
  sqlite3_file* file = nullptr;
  database_->check(
      sqlite3_file_control(database_->getHandle(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file)));
  std::uint32_t counter = 0;
  database_->check(file->pMethods->xRead(file, &counter, sizeof counter, kCounterOffset));
  return counter;
}

}  // namespace egotrack
