#include "egotrack/output/table_columns.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "egotrack/output/wording.h"

namespace egotrack::columns {
namespace {

using namespace cell;

std::optional<double> start_of(const TableRow& row) { return row.timeline().start_s(row.frames.begin); }
std::optional<double> end_of(const TableRow& row) { return row.timeline().end_s(row.frames.end - 1); }
const Frame& frame_of(const TableRow& row, int frame) { return row.analysis().recording.frames[frame]; }

Precision precision_of(const TableRow& row) {
  return row.timeline().usual_interval_s().value_or(INFINITY) < 2 ? Precision::millisecond : Precision::second;
}

template <auto moment>
void put_date(CsvWriter& csv, const TableRow& row) {
  csv.word(row.findings.date(row.recording, moment(row)));
}

template <auto moment>
void put_time(CsvWriter& csv, const TableRow& row) {
  const auto time_s = moment(row);
  time_s ? csv.word(time_of_day(*time_s, precision_of(row))) : csv.word({});
}

template <auto moment>
void put_utc(CsvWriter& csv, const TableRow& row) {
  const Recording& recording = row.analysis().recording;
  const auto time_s = moment(row);
  const bool known = time_s && recording.dated && recording.utc_offset_s;
  known ? csv.word(iso_moment(*time_s - *recording.utc_offset_s, precision_of(row)) + 'Z') : csv.word({});
}

void put_people(CsvWriter& csv, const TableRow& row) {
  std::string numbers;
  for (const Profile* profile : row.company) append(numbers, std::to_string(profile->presence.person));
  shows_company(row) ? csv.text(numbers) : csv.word({});
}

void put_frame_minutes(CsvWriter& csv, const TableRow& row) {
  // A video's frames are summed too, and three decimals would make each a thousandth of a minute.
  put_minutes(csv, row.use.recorded.seconds(), row.analysis().recording.medium == Medium::photos ? 3 : 8);
}

std::optional<Looks> looks_in(const TableRow& row) {
  if (row.attendance) return row.attendance->looks;
  const Presence& presence = row.profile->presence;
  const Looking& looking = row.findings.looking();
  return row.frames.size() > 0 ? looking.at(presence.person, row.recording, row.frames) : looking.at(presence);
}

template <double Looks::* field>
void put_looks(CsvWriter& csv, const TableRow& row) {
  const auto looks = looks_in(row);
  put_exact_minutes(csv, looks ? Seconds((*looks).*field) : Seconds());
}

void put_gaze(CsvWriter& csv, const TableRow& row) {
  if (row.profile) return put_looks<&Looks::valid_s>(csv, row);
  put_exact_minutes(csv, row.period ? row.period->gaze_s : row.findings.looking().valid_s(row.recording, row.frames));
}

void put_first_photo(CsvWriter& csv, const TableRow& row) { csv.text(frame_of(row, row.frames.begin).file); }
void put_first_frame(CsvWriter& csv, const TableRow& row) { csv.count(row.frames.begin + 1); }

}  // namespace

constexpr Column kPerson{"person", kInteger, "Their number, which is theirs throughout one study",
                         [](auto& csv, auto& row) { csv.count(row.profile->presence.person); }};
constexpr Column kKind{"kind", kText, "companion, passer-by, thing, mirror or screen. Only the first two are company",
                       [](auto& csv, auto& row) { csv.word(name_of(row.profile->presence.kind)); }};
constexpr Column kName{"name", kText, "The name that you gave them",
                       [](auto& csv, auto& row) { put_words(csv, row.profile->name); }};
constexpr Column kRole{"role", kText, "The role that you gave them",
                       [](auto& csv, auto& row) { put_words(csv, row.profile->role); }};

constexpr Column kRecording{"recording", kText, "The name of the photo-stream or video",
                            [](auto& csv, auto& row) { csv.text(row.analysis().recording.name); }};
constexpr Column kTimeSource{
    "time_source", kText, "How the time is known: exif, name, file, neighbours, log, interval, video, elapsed or none",
    [](auto& csv, auto& row) { csv.word(name_of(frame_of(row, row.frames.begin).time_source)); }};
constexpr Column kPeople{"people", kText, "The numbers of the companions and passers-by in view, parted by ;",
                         put_people};

constexpr Column kFrame{"frame", kInteger, "The frame's place in its recording, from 1", put_first_frame};
constexpr Column kPhoto{"photo", kText, "Its file, within the recording's folder", put_first_photo};
constexpr Column kFrameDate{"date", kDate, "The date on which it was taken", put_date<start_of>};
constexpr Column kFrameTime{"time", kTime, "When it was taken, on the wearer's clock", put_time<start_of>};
constexpr Column kFrameUtc{"time_utc", kUtc, "The same moment in UTC, where the zone is known", put_utc<start_of>};
constexpr Column kFrameMinutes{"minutes", kMinutes, "The time that it stands for; 0 if it was withdrawn",
                               put_frame_minutes};

constexpr Column kFirstPhoto{"first_photo", kText, "The file of its first frame", put_first_photo};
constexpr Column kLastPhoto{"last_photo", kText, "The file of its last frame",
                            [](auto& csv, auto& row) { csv.text(frame_of(row, row.frames.end - 1).file); }};
constexpr Column kFirstFrame{"first_frame", kInteger, "The number of its first frame", put_first_frame};
constexpr Column kLastFrame{"last_frame", kInteger, "The number of its last frame",
                            [](auto& csv, auto& row) { csv.count(row.frames.end); }};

constexpr Column kStartDate{"date", kDate, "The date on which it starts", put_date<start_of>};
constexpr Column kStart{"start", kTime, "When its first frame was taken, on the wearer's clock", put_time<start_of>};
constexpr Column kEndDate{"end_date", kDate, "The date on which it ends", put_date<end_of>};
constexpr Column kEnd{"end", kTime, "When the time that its last frame stands for is over", put_time<end_of>};
constexpr Column kStartUtc{"start_utc", kUtc, "The start in UTC, where the zone is known", put_utc<start_of>};
constexpr Column kEndUtc{"end_utc", kUtc, "The end in UTC, where the zone is known", put_utc<end_of>};

constexpr Column kGaze{
    "gaze_minutes", kMinutes,
    "The time in which an eye tracker knew where the wearer looked. For a person, within their encounters", put_gaze};
constexpr Column kLookedAt{"looked_at_minutes", kMinutes, "The part of gaze_minutes on their face or body",
                           put_looks<&Looks::at_person_s>};
constexpr Column kLookedAtFace{"looked_at_face_minutes", kMinutes, "The part of looked_at_minutes on their face",
                               put_looks<&Looks::at_face_s>};

void put_exact_minutes(CsvWriter& csv, Seconds length_s) {
  if (!length_s) return put_minutes(csv, length_s);
  std::string digits = std::format("{:.8f}", *length_s / 60);
  digits.erase(std::max(digits.find_last_not_of('0'), digits.find('.') + 1) + 1);  // 0.5, and 1.0 rather than 1.
  csv.word(digits);
}

void put_minutes(CsvWriter& csv, Seconds length_s, int decimals) {
  csv.number(length_s ? std::optional(*length_s / 60) : std::nullopt, decimals);
}

void put_minutes(CsvWriter& csv, const Tally& part, const Tally& whole) {
  put_minutes(csv, whole.seconds() ? part.seconds() : Seconds{});
}

void put_words(CsvWriter& csv, const std::string& words) { words.empty() ? csv.word({}) : csv.text(words); }

void append(std::string& list, std::string_view item) {
  if (!list.empty()) list += ';';
  list += item;
}

void add_to_company(std::vector<const Profile*>& company, const Profile* profile) {
  if (is_company(profile->presence.kind) && (company.empty() || company.back() != profile)) company.push_back(profile);
}

bool shows_company(const TableRow& row) {
  if (!row.company.empty()) return true;
  return row.period ? row.period->usable_s > 0 || row.period->untimed_photos > 0 : row.use.usable.photos > 0;
}

void put_number_of(Kind kind, CsvWriter& csv, const TableRow& row) {
  const auto number = std::ranges::count(row.company, kind, [](const Profile* one) { return one->presence.kind; });
  shows_company(row) ? csv.count(number) : csv.word({});
}

}  // namespace egotrack::columns
