// A study's persons.
#include <algorithm>
#include <set>

#include "egotrack/core/version.h"
#include "egotrack/study/sql.h"
#include "egotrack/study/study_cuts.h"

namespace egotrack {
namespace {

int index_of(RecordingId id, std::span<const RecordingId> rising) {
  return static_cast<int>(std::ranges::lower_bound(rising, id) - rising.begin());
}

// Returns the ids of the tracks that now have another person.
std::vector<std::int64_t> write_persons(const Study& study, std::span<const Person> persons) {
  SQLite::Database& database = study.database();
  const std::vector<RecordingId> recordings = study.tracked_recordings();
  const auto before = Sql(database, "SELECT number FROM persons").values<int>();
  std::set<int> gone(before.begin(), before.end());
  std::vector<std::int64_t> changed;
  database.exec("DELETE FROM moved_ends");

  Sql put_person(database,
                 "INSERT INTO persons (number, thing, name, role) VALUES (?1, ?2, nullif(?3, ''), nullif(?4, '')) "
                 "ON CONFLICT DO UPDATE SET thing = excluded.thing, name = excluded.name, role = excluded.role");
  Sql assign(database,
             "UPDATE tracks SET person = ?1 WHERE recording = ?2 AND number = ?3 AND person IS NOT ?1 RETURNING id");
  Sql insert_ends(database,
                  "INSERT INTO moved_ends (person, recording, from_begin, from_end, to_begin, to_end) "
                  "VALUES (?, ?, ?, ?, ?, ?)");
  for (const Person& person : persons) {
    gone.erase(person.number);
    put_person.run(person.number, person.thing, person.name, person.role);
    for (const TrackRef ref : person.tracks) {
      assign.with(person.number, recordings.at(ref.recording), ref.track);
      while (assign.next_row()) changed.push_back(assign.read<std::int64_t>());
    }
    for (const auto& [recording, from, to] : person.moved_ends) {
      insert_ends.run(person.number, recordings.at(recording), from.begin, from.end, to.begin, to.end);
    }
  }
  Sql remove(database, "DELETE FROM persons WHERE number = ?");
  for (const int number : gone) remove.run(number);
  return changed;
}

// An edit rewrites only the frames that it touches, as a long video has a million sightings.
void write_past_sightings(const Study& study, std::span<const std::int64_t> changed_tracks) {
  const auto rewrite = [&](const std::string& frames) {
    study.database().exec("DELETE FROM past_sightings WHERE frame IN (" + frames + R"sql();
        INSERT INTO past_sightings (frame, person, face_x, face_y, face_width, face_height)
          SELECT frame, person, coalesce(face_x, body_x), coalesce(face_y, body_y), coalesce(face_width, body_width),
            coalesce(face_height, body_height)
          FROM sightings JOIN tracks ON track = id WHERE person NOT NULL AND frame IN ()sql" +
                          frames + ")");
  };
  if (!study.linked())
    return rewrite("SELECT frames.id FROM frames JOIN recordings ON recording = recordings.id WHERE tracked");
  std::string ids;
  for (const std::int64_t id : changed_tracks) ids += (ids.empty() ? "" : ",") + std::to_string(id);
  rewrite("SELECT frame FROM sightings WHERE track IN (" + ids + ")");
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

std::vector<Cut> Study::cuts() const {
  std::vector<Cut> cuts;
  Sql pieces(*database_,
             "SELECT number, cut_from, id FROM tracks WHERE recording = ? AND cut_from NOT NULL ORDER BY 1");
  Sql frames(*database_, "SELECT number FROM sightings JOIN frames ON frame = id WHERE track = ? ORDER BY 1");
  for (int recording = 0; const RecordingId id : tracked_recordings()) {
    for (pieces.with(id); pieces.next_row();) {
      cuts.push_back({{recording, pieces.read<int>()},
                      pieces.read<int>(),
                      frames.with(pieces.read<std::int64_t>()).values<int>()});
    }
    ++recording;
  }
  return cuts;
}

Linking Study::linking() const {
  const std::vector<RecordingId> recordings = tracked_recordings();
  Linking linking{.cuts = cuts()};
  Sql tracks(*database_, "SELECT recording, number FROM tracks WHERE person = ? ORDER BY 1, 2");
  Sql ends(*database_,
           "SELECT recording, from_begin, from_end, to_begin, to_end FROM moved_ends WHERE person = ? ORDER BY rowid");
  for (Sql rows(*database_, "SELECT number, thing, name, role FROM persons ORDER BY 1"); rows.next_row();) {
    Person person{.number = rows.read<int>(),
                  .thing = rows.read<bool>(),
                  .name = rows.read<std::string>(),
                  .role = rows.read<std::string>()};
    for (tracks.with(person.number); tracks.next_row();) {
      person.tracks.push_back({index_of(tracks.read<RecordingId>(), recordings), tracks.read<int>()});
    }
    for (ends.with(person.number); ends.next_row();) {
      person.moved_ends.push_back({index_of(ends.read<RecordingId>(), recordings),
                                   {ends.read<int>(), ends.read<int>()},
                                   {ends.read<int>(), ends.read<int>()}});
    }
    if (!person.tracks.empty()) linking.persons.push_back(std::move(person));
  }
  for (Sql rows(*database_, "SELECT person, other, similarity FROM suggestions ORDER BY rowid"); rows.next_row();) {
    linking.suggestions.push_back({rows.read<int>(), rows.read<int>(), rows.read<float>()});
  }
  return linking;
}

void Study::save_linking(const Linking& linking) {
  SQLite::Transaction transaction(*database_);
  write_linking(linking);
  transaction.commit();
}

void Study::write_linking(const Linking& linking) {
  SQLite::Database& database = *database_;
  // A recording that is left out as unfinished has tracks from before, which must not count as anyone's.
  database.exec(
      "DELETE FROM suggestions; "
      "UPDATE tracks SET person = NULL WHERE recording IN (SELECT id FROM recordings WHERE NOT tracked)");
  if (linking.cuts != cuts()) write_cuts(*this, linking.cuts);
  write_past_sightings(*this, write_persons(*this, linking.persons));

  Sql insert_suggestion(database, "INSERT INTO suggestions (person, other, similarity) VALUES (?, ?, ?)");
  for (const Suggestion& pair : linking.suggestions) insert_suggestion.run(pair.person, pair.other, pair.similarity);
  Sql(database,
      "UPDATE study SET version = ?, linked = 1, "
      "next_person = max(next_person, coalesce((SELECT max(number) FROM persons), 0) + 1)")
      .run(std::string(egotrack::version()));
}

}  // namespace egotrack
