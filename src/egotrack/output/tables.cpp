// The tables of people, encounters and events.
#include "egotrack/output/tables.h"

#include <algorithm>

#include "egotrack/output/table_columns.h"

namespace egotrack {
namespace {

void for_each_person(const Findings& findings, int /*epoch_s*/, const RowVisitor& visit) {
  for (const Profile& profile : findings.profiles()) visit({.findings = findings, .profile = &profile});
}

void for_each_encounter(const Findings& findings, int /*epoch_s*/, const RowVisitor& visit) {
  for (const Profile& profile : findings.profiles()) {
    for (int number = 0; const Encounter& encounter : profile.presence.encounters) {
      visit({.findings = findings,
             .number = ++number,
             .recording = encounter.recording,
             .frames = encounter.frames,
             .use = findings.time_use(encounter.recording, encounter.frames),
             .profile = &profile,
             .encounter = &encounter});
    }
  }
}

void for_each_event(const Findings& findings, int /*epoch_s*/, const RowVisitor& visit) {
  for (int recording = 0; recording < findings.recordings(); ++recording) {
    for (int index = 0; const Event event : findings.analysis(recording).events) {
      std::vector<const Profile*> company;
      for (const Appearance& seen : findings.appearances(recording, index))
        columns::add_to_company(company, seen.profile);
      visit({findings, ++index, recording, event, findings.time_use(recording, event), company});
    }
  }
}

void put_days(CsvWriter& csv, const TableRow& row) {
  row.profile->seen_undated ? csv.word({}) : csv.count(row.profile->dates.size());
}

void put_dates(CsvWriter& csv, const TableRow& row) {
  std::string dates;
  for (const std::string& date : row.profile->dates) columns::append(dates, date);
  columns::put_words(csv, dates);
}

void put_recordings(CsvWriter& csv, const TableRow& row) {
  std::string names;
  for (const int index : row.profile->recordings) columns::append(names, row.findings.analysis(index).recording.name);
  csv.text(names);
}

void put_lookalikes(CsvWriter& csv, const TableRow& row) {
  const int person = row.profile->presence.person;
  std::string numbers;
  for (const auto& [one, other, similarity] : row.findings.results().suggestions) {
    if (person == one || person == other) columns::append(numbers, std::to_string(person == one ? other : one));
  }
  csv.text(numbers);
}

void put_nobody_seen(CsvWriter& csv, const TableRow& row) {
  columns::shows_company(row) ? columns::put_minutes(csv, row.use.nobody_seen, row.use.recorded)
                              : columns::put_minutes(csv, Seconds{});
}

void put_names(CsvWriter& csv, const TableRow& row) {
  std::string names;
  for (const Profile* profile : row.company) {
    if (!profile->name.empty()) columns::append(names, profile->name);
  }
  columns::put_words(csv, names);
}

}  // namespace

const Table& people_table() {
  using namespace cell;
  using namespace columns;
  static const Table table{
      "people",
      {
          kPerson,
          kKind,
          {"days", kInteger, "On how many dates they were seen; NA if a sighting has no date", put_days},
          {"dates", kText, "The dates on which they were seen, parted by ;", put_dates},
          {"recordings", kText, "The recordings that they are in, parted by ;", put_recordings},
          {"encounters", kInteger, "The number of their encounters",
           [](auto& csv, auto& row) { csv.count(row.profile->presence.encounters.size()); }},
          {"minutes", kMinutes, "The sum over their encounters. Recordings that overlap each count in full",
           [](auto& csv, auto& row) { put_minutes(csv, row.profile->whole.seconds()); }},
          {"minutes_in_view", kMinutes, "The part of minutes with a sighting of their face or body",
           [](auto& csv, auto& row) { put_minutes(csv, row.profile->in_view.seconds()); }},
          {"photos_in_view", kInteger, "The number of frames with a sighting",
           [](auto& csv, auto& row) { csv.count(row.profile->in_view.photos); }},
          {"untimed_photos", kInteger, "Frames of their encounters that stand for an unknown time",
           [](auto& csv, auto& row) { csv.count(row.profile->whole.untimed); }},
          {"maybe_same_as", kText, "The persons who look alike but were kept apart, parted by ;", put_lookalikes},
          kName,
          kRole,
          kGaze,
          kLookedAt,
          kLookedAtFace,
      },
      for_each_person};
  return table;
}

const Table& encounters_table() {
  using namespace cell;
  using namespace columns;
  static const Table table{
      "encounters",
      {
          kPerson,
          kKind,
          {"encounter", kInteger, "Its number among this person's",
           [](auto& csv, auto& row) { csv.count(row.number); }},
          kRecording,
          kFirstPhoto,
          kLastPhoto,
          kStartDate,
          kStart,
          kEndDate,
          kEnd,
          kStartUtc,
          kEndUtc,
          {"minutes", kMinutes, "From start to end, less pauses and withdrawn frames",
           [](auto& csv, auto& row) { put_minutes(csv, row.encounter->whole.seconds()); }},
          {"minutes_in_view", kMinutes, "The part of minutes with a sighting of their face or body",
           [](auto& csv, auto& row) { put_minutes(csv, row.encounter->in_view.seconds()); }},
          {"usable_minutes", kMinutes, "The part of its time that is not dark, covered or damaged",
           [](auto& csv, auto& row) { put_minutes(csv, row.use.usable, row.encounter->whole); }},
          {"photos", kInteger, "The number of its frames",
           [](auto& csv, auto& row) { csv.count(row.encounter->whole.photos); }},
          {"photos_in_view", kInteger, "Its frames with a sighting",
           [](auto& csv, auto& row) { csv.count(row.encounter->in_view.photos); }},
          kFirstFrame,
          kLastFrame,
          kName,
          kRole,
          kGaze,
          kLookedAt,
          kLookedAtFace,
      },
      for_each_encounter};
  return table;
}

const Table& events_table() {
  using namespace cell;
  using namespace columns;
  static const Table table{
      "events",
      {
          kRecording,
          {"event", kInteger, "Its number within the recording", [](auto& csv, auto& row) { csv.count(row.number); }},
          kFirstPhoto,
          kLastPhoto,
          kStartDate,
          kStart,
          kEndDate,
          kEnd,
          kStartUtc,
          kEndUtc,
          kTimeSource,
          {"recorded_minutes", kMinutes, "From start to end, less pauses and withdrawn frames",
           [](auto& csv, auto& row) { put_minutes(csv, row.use.recorded.seconds()); }},
          {"usable_minutes", kMinutes, "The part of its time that is not dark, covered or damaged",
           [](auto& csv, auto& row) { put_minutes(csv, row.use.usable, row.use.recorded); }},
          {"photos", kInteger, "The number of its frames",
           [](auto& csv, auto& row) { csv.count(row.use.recorded.photos); }},
          {"unusable_photos", kInteger, "Its frames that are dark or covered",
           [](auto& csv, auto& row) { csv.count(row.use.unusable.photos); }},
          {"damaged_photos", kInteger, "Its frames that cannot be decoded",
           [](auto& csv, auto& row) { csv.count(row.use.damaged.photos); }},
          {"companions", kInteger, "How many companions were seen in it",
           [](auto& csv, auto& row) { put_number_of(Kind::companion, csv, row); }},
          {"passers_by", kInteger, "How many passers-by were seen in it",
           [](auto& csv, auto& row) { put_number_of(Kind::passer_by, csv, row); }},
          kPeople,
          {"nobody_seen_minutes", kMinutes, "Usable time with nobody in view, outside every companion's encounters",
           put_nobody_seen},
          kFirstFrame,
          kLastFrame,
          {"excluded_photos", kInteger, "Frames that were withdrawn. They are in no other count",
           [](auto& csv, auto& row) { csv.count(row.use.excluded.photos); }},
          {"names", kText, "The names among its people, parted by ;", put_names},
          kGaze,
      },
      for_each_event};
  return table;
}

}  // namespace egotrack
