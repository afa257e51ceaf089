// A study's persons.
#include <algorithm>

#include "egotrack/core/version.h"
#include "egotrack/study/sql.h"
#include "egotrack/study/study.h"

namespace egotrack {
namespace {

int index_of(RecordingId id, std::span<const RecordingId> rising) {
  return static_cast<int>(std::ranges::lower_bound(rising, id) - rising.begin());
}

}  // namespace

bool Study::linked() const { return Sql(*database_, "SELECT linked FROM study").value<bool>(); }

int Study::next_person_number() const { return Sql(*database_, "SELECT next_person FROM study").value<int>(); }

std::vector<PastSighting> Study::past_sightings() const {
  std::vector<PastSighting> past;
  Sql rows(
      *database_,
      "SELECT person, number, face_x, face_y, face_width, face_height FROM frames JOIN past_sightings ON frame = id "
      "WHERE recording = ? ORDER BY number, person");
  for (int recording = 0; const RecordingId id : tracked_recordings()) {
    for (rows.with(id); rows.next_row();) {
      past.push_back({rows.read<int>(), recording, rows.read<int>(), rows.read<Box>()});
    }
    ++recording;
  }
  return past;
}

Linking Study::linking() const {
  const std::vector<RecordingId> recordings = tracked_recordings();
  Linking linking;
  for (Sql rows(*database_,
                "SELECT person, thing, recording, tracks.number FROM tracks JOIN persons ON person = persons.number "
                "ORDER BY 1, 3, 4");
       rows.next_row();) {
    const int number = rows.read<int>();
    if (linking.persons.empty() || linking.persons.back().number != number) linking.persons.push_back({number});
    linking.persons.back().thing = rows.read<bool>();
    linking.persons.back().tracks.push_back({index_of(rows.read<RecordingId>(), recordings), rows.read<int>()});
  }
  for (Sql rows(*database_, "SELECT person, other, similarity FROM suggestions ORDER BY rowid"); rows.next_row();) {
    linking.suggestions.push_back({rows.read<int>(), rows.read<int>(), rows.read<float>()});
  }
  return linking;
}

void Study::save_linking(const Linking& linking) {
  const std::vector<RecordingId> recordings = tracked_recordings();
  SQLite::Transaction transaction(*database_);
  database_->exec("DELETE FROM suggestions; DELETE FROM persons");

  Sql insert_person(*database_, "INSERT INTO persons (number, thing) VALUES (?, ?)");
  Sql assign(*database_, "UPDATE tracks SET person = ? WHERE recording = ? AND number = ?");
  for (const Person& person : linking.persons) {
    insert_person.run(person.number, person.thing);
    for (const TrackRef ref : person.tracks) assign.run(person.number, recordings.at(ref.recording), ref.track);
  }
  Sql insert_suggestion(*database_, "INSERT INTO suggestions (person, other, similarity) VALUES (?, ?, ?)");
  for (const Suggestion& pair : linking.suggestions) insert_suggestion.run(pair.person, pair.other, pair.similarity);

  database_->exec(R"sql(
    DELETE FROM past_sightings
      WHERE frame IN (SELECT frames.id FROM frames JOIN recordings ON recording = recordings.id WHERE tracked);
    INSERT INTO past_sightings (frame, person, face_x, face_y, face_width, face_height)
      SELECT frame, person, face_x, face_y, face_width, face_height FROM sightings JOIN tracks ON track = id
      WHERE person NOT NULL;
    UPDATE study SET linked = 1, next_person = max(next_person, coalesce((SELECT max(number) FROM persons), 0) + 1))sql");
  Sql(*database_, "UPDATE study SET version = ?").run(std::string(egotrack::version()));
  transaction.commit();
}

}  // namespace egotrack
