// The tables of days and of epochs, for the wearer and for each person.
#include <algorithm>
#include <array>

#include "egotrack/output/table_columns.h"
#include "egotrack/output/tables.h"
#include "egotrack/output/wording.h"

namespace egotrack {
namespace {

enum class PeriodKind { days, epochs };

template <PeriodKind kind>
void for_each_period(const Findings& findings, int epoch_s, const RowVisitor& visit) {
  for (const Period& period : kind == PeriodKind::days ? days_of(findings) : epochs_of(findings, epoch_s)) {
    std::vector<const Profile*> company;
    for (const auto& [profile, attendance] : period.people) {
      const bool is_there = profile->presence.kind == Kind::companion || attendance.photos_in_view > 0;
      if (is_there || attendance.in_view_s > 0) columns::add_to_company(company, profile);
    }
    visit({.findings = findings, .company = company, .period = &period});
  }
}

template <PeriodKind kind>
void for_each_attendance(const Findings& findings, int epoch_s, const RowVisitor& visit) {
  for_each_period<kind>(findings, epoch_s, [&](TableRow row) {
    for (const auto& [profile, attendance] : row.period->people) {
      row.profile = profile;
      row.attendance = &attendance;
      visit(row);
    }
  });
}

void put_if_known(CsvWriter& csv, double length_s, bool known) {
  columns::put_exact_minutes(csv, known ? Seconds(length_s) : Seconds());
}

template <double Period::* field>
void put_period_minutes(CsvWriter& csv, const TableRow& row) {
  put_if_known(csv, row.period->*field, row.period->recorded_s > 0 || row.period->untimed_photos == 0);
}

// Where nothing could be seen, no time with company is not a time of 0.
template <double Period::* field>
void put_usable_minutes(CsvWriter& csv, const TableRow& row) {
  put_if_known(csv, row.period->*field, row.period->usable_s > 0);
}

template <double Attendance::* field>
void put_their_minutes(CsvWriter& csv, const TableRow& row) {
  put_if_known(csv, row.attendance->*field, row.attendance->whole_s > 0 || row.attendance->untimed_photos == 0);
}

void put_period_state(CsvWriter& csv, const TableRow& row) {
  const Period& period = *row.period;
  using State = std::pair<double, const char*>;
  const std::array<State, 4> usable{{{period.group_s, "group"},
                                     {period.one_companion_s, "one_companion"},
                                     {period.passers_by_s, "passers_by"},
                                     {period.nobody_seen_s, "nobody_seen"}}};
  if (period.usable_s > 0) {
    csv.word(std::ranges::max(usable, {}, &State::first).second);
  } else if (period.untimed_photos > 0) {
    csv.word({});
  } else if (period.recorded_s > 0) {
    csv.word("unusable");
  } else {
    csv.word(period.excluded_s > 0 ? "excluded" : "off");
  }
}

void put_period_date(CsvWriter& csv, const TableRow& row) {
  row.period->clock.undated_recording ? csv.word({}) : csv.word(iso_date(*row.period->start_s));
}

void put_undated_recording(CsvWriter& csv, const TableRow& row) {
  const auto recording = row.period->clock.undated_recording;
  recording ? csv.text(row.findings.analysis(*recording).recording.name) : csv.word({});
}

void put_epoch_start(CsvWriter& csv, const TableRow& row) {
  row.period->clock.undated_recording ? csv.word({}) : csv.word(iso_moment(*row.period->start_s, Precision::second));
}

void put_epoch_utc(CsvWriter& csv, const TableRow& row) {
  const Period& period = *row.period;
  const auto offset_s = period.zone_known ? period.clock.utc_offset_s : std::nullopt;
  offset_s ? csv.word(iso_moment(*period.start_s - *offset_s, Precision::second) + 'Z') : csv.word({});
}

std::vector<Column> period_columns(PeriodKind kind, std::span<const Column> measures) {
  using namespace cell;
  std::vector<Column> all{{"date", kDate, "On the wearer's clock", put_period_date}};
  if (kind == PeriodKind::epochs) {
    all.insert(all.end(),
               {{"time", kTime, "When the epoch starts, on the wearer's clock or since the start of an undated video",
                 [](auto& csv, auto& row) { csv.word(time_of_day(*row.period->start_s, Precision::second)); }},
                {"start", kDateTime, "The date and the time together", put_epoch_start},
                {"start_utc", kUtc, "The start in UTC, on days whose zone is known", put_epoch_utc}});
  }
  all.push_back({"undated_recording", kText, "The recording, if it has no date and so has rows of its own",
                 put_undated_recording});
  all.insert(all.end(), measures.begin(), measures.end());
  return all;
}

std::vector<Column> wearer_columns(PeriodKind kind) {
  using namespace cell;
  using namespace columns;
  const Column measures[] = {
      {"state", kText,
       "What most of the usable time was: group, one_companion, passers_by or nobody_seen. With no usable time: "
       "unusable, excluded or off",
       put_period_state},
      {"recorded_minutes", kMinutes, "The time that the camera's frames stand for, less withdrawn ones",
       put_period_minutes<&Period::recorded_s>},
      {"usable_minutes", kMinutes, "The part that is not dark, covered or damaged. The next four divide it",
       put_period_minutes<&Period::usable_s>},
      {"group_minutes", kMinutes, "Usable time within encounters with two or more companions",
       put_usable_minutes<&Period::group_s>},
      {"one_companion_minutes", kMinutes, "Usable time within an encounter with one companion",
       put_usable_minutes<&Period::one_companion_s>},
      {"passers_by_minutes", kMinutes, "Usable time outside companions' encounters, with someone in view",
       put_usable_minutes<&Period::passers_by_s>},
      {"nobody_seen_minutes", kMinutes, "The rest of the usable time. It does not show that the wearer was alone",
       put_usable_minutes<&Period::nobody_seen_s>},
      {"excluded_minutes", kMinutes, "The time that was withdrawn", put_period_minutes<&Period::excluded_s>},
      {"overlap_minutes", kMinutes,
       "Recorded time that a further recording shows again. The other minutes count it once",
       put_period_minutes<&Period::overlap_s>},
      {"photos", kInteger, "The frames taken in it, less withdrawn ones",
       [](auto& csv, auto& row) { csv.count(row.period->photos); }},
      {"untimed_photos", kInteger, "The frames that stand for an unknown time",
       [](auto& csv, auto& row) { csv.count(row.period->untimed_photos); }},
      {"companions", kInteger, "How many companions have an encounter in it",
       [](auto& csv, auto& row) { put_number_of(Kind::companion, csv, row); }},
      {"passers_by", kInteger, "How many passers-by are in view in it",
       [](auto& csv, auto& row) { put_number_of(Kind::passer_by, csv, row); }},
      {"people", kText, "The numbers of those companions and passers-by, parted by ;", kPeople.put},
      kGaze,
  };
  return period_columns(kind, measures);
}

std::vector<Column> attendance_columns(PeriodKind kind) {
  using namespace cell;
  using namespace columns;
  const Column measures[] = {
      kPerson,
      kKind,
      {"encounters", kInteger, "How many of their encounters start in it",
       [](auto& csv, auto& row) { csv.count(row.attendance->encounters_begun); }},
      {"minutes", kMinutes, "The time within their encounters", put_their_minutes<&Attendance::whole_s>},
      {"minutes_in_view", kMinutes, "The part of minutes with a sighting of their face or body",
       put_their_minutes<&Attendance::in_view_s>},
      {"overlap_minutes", kMinutes, "What further recordings show again. With minutes, it sums to the people table's",
       put_their_minutes<&Attendance::overlap_s>},
      {"overlap_minutes_in_view", kMinutes, "What further recordings show again of minutes_in_view",
       put_their_minutes<&Attendance::overlap_in_view_s>},
      {"photos_in_view", kInteger, "The frames taken in it that have a sighting",
       [](auto& csv, auto& row) { csv.count(row.attendance->photos_in_view); }},
      {"untimed_photos", kInteger, "Frames of their encounters that stand for an unknown time",
       [](auto& csv, auto& row) { csv.count(row.attendance->untimed_photos); }},
      kName,
      kRole,
      kGaze,
      kLookedAt,
      kLookedAtFace,
  };
  return period_columns(kind, measures);
}

}  // namespace

const Table& days_table() {
  static const Table table{"days", wearer_columns(PeriodKind::days), for_each_period<PeriodKind::days>};
  return table;
}

const Table& person_days_table() {
  static const Table table{"person_days", attendance_columns(PeriodKind::days), for_each_attendance<PeriodKind::days>};
  return table;
}

const Table& epochs_table() {
  static const Table table{"epochs", wearer_columns(PeriodKind::epochs), for_each_period<PeriodKind::epochs>};
  return table;
}

const Table& person_epochs_table() {
  static const Table table{"person_epochs", attendance_columns(PeriodKind::epochs),
                           for_each_attendance<PeriodKind::epochs>};
  return table;
}

}  // namespace egotrack
