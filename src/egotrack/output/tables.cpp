#include "egotrack/output/tables.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "egotrack/core/target.h"
#include "egotrack/output/csv_writer.h"
#include "egotrack/output/facing.h"
#include "egotrack/output/wording.h"

namespace egotrack {
namespace {

std::string_view kind_of(const Profile& profile) { return name_of(profile.presence.kind); }

// Two cells: the name and the role.
CsvWriter& put_words(CsvWriter& csv, const Profile& profile) {
  for (const std::string* words : {&profile.name, &profile.role}) words->empty() ? csv.word({}) : csv.text(*words);
  return csv;
}

void append(std::string& list, std::string_view item) {
  if (!list.empty()) list += ';';
  list += item;
}

void put_minutes(CsvWriter& csv, Seconds length_s, int decimals = 3) {
  csv.number(length_s ? std::optional(*length_s / 60) : std::nullopt, decimals);
}

// A part of a time that is unknown is unknown too, even if no photo falls in it.
void put_minutes(CsvWriter& csv, const Tally& part, const Tally& whole) {
  put_minutes(csv, whole.seconds() ? part.seconds() : Seconds{});
}

// Two cells: the date and the time of day.
void put_moment(CsvWriter& csv, const Findings& findings, int recording, std::optional<double> time_s) {
  csv.word(findings.date(recording, time_s));
  if (time_s) {
    const bool fast = findings.timeline(recording).usual_interval_s().value_or(INFINITY) < 2;
    csv.word(time_of_day(*time_s, fast ? Precision::millisecond : Precision::second));
  } else {
    csv.word({});
  }
}

// Six cells: the first and last photo, and the moments of the start and the end.
void put_stretch(CsvWriter& csv, const Findings& findings, int recording, FrameRange frames) {
  const auto& photos = findings.analysis(recording).recording.frames;
  csv.text(photos[frames.begin].file).text(photos[frames.end - 1].file);
  put_moment(csv, findings, recording, findings.timeline(recording).start_s(frames.begin));
  put_moment(csv, findings, recording, findings.timeline(recording).end_s(frames.end - 1));
}

// Four cells: the numbers of companions and of passers-by, who they all are, and the time with nobody seen.
void put_company(CsvWriter& csv, const std::vector<Appearance>& appearances, const TimeUse& use) {
  if (appearances.empty() && use.usable.photos == 0) {
    csv.word({}).word({}).word({}).word({});
    return;
  }
  int companions = 0, passers_by = 0;
  std::string numbers;
  for (const Profile* previous = nullptr; const auto& [track, profile] : appearances) {
    if (profile == previous || !is_company(profile->presence.kind)) continue;
    previous = profile;
    ++(profile->presence.kind == Kind::companion ? companions : passers_by);
    append(numbers, std::to_string(profile->presence.person));
  }
  csv.count(companions).count(passers_by).text(numbers);
  put_minutes(csv, use.nobody_seen, use.recorded);
}

// Those of the company who have a name.
void put_names(CsvWriter& csv, const std::vector<Appearance>& appearances) {
  std::string names;
  for (const Profile* previous = nullptr; const auto& [track, profile] : appearances) {
    if (std::exchange(previous, profile) == profile || profile->name.empty()) continue;
    if (is_company(profile->presence.kind)) append(names, profile->name);
  }
  names.empty() ? csv.word({}) : csv.text(names);
}

std::optional<std::string_view> facing_of(std::optional<double> turn) {
  if (!turn) return {};
  if (std::abs(*turn) <= kFrontalTurn) return "camera";
  return *turn < 0 ? "left" : "right";
}

// Four cells, which are unknown for a part of the person that was not seen.
void put_box(CsvWriter& csv, const Box& box) {
  for (const double pixels : {box.left, box.top, box.width, box.height}) {
    csv.number(box.empty() ? std::nullopt : std::optional(pixels), 1);
  }
}

void put_sighting(CsvWriter& csv, const Findings& findings, const Appearance& appearance, const Sighting& sighting) {
  const int recording = appearance.track.recording;
  const Analysis& analysis = findings.analysis(recording);
  const Track& track = findings.track(appearance.track);
  const Frame& frame = analysis.recording.frames[sighting.frame];
  const Observation& observation = analysis.observations[sighting.frame];
  const Box& face = sighting.face;
  const auto turn = turn_of(analysis, sighting);

  csv.text(analysis.recording.name).count(sighting.frame + 1).text(frame.file);
  put_moment(csv, findings, recording, findings.timeline(recording).start_s(sighting.frame));
  csv.word(name_of(frame.time_source));
  // A video's frames are summed too, and three decimals would make each a thousandth of a minute.
  put_minutes(csv, findings.timeline(recording).tally(sighting.frame).seconds(),
              analysis.recording.medium == Medium::photos ? 3 : 8);
  csv.count(track.event + 1).count(appearance.track.track + 1);
  csv.count(appearance.profile->presence.person).word(kind_of(*appearance.profile));
  put_box(csv, face);
  const double size = face.side() / std::sqrt(1.0 * observation.width * observation.height);
  csv.number(face.empty() ? std::nullopt : std::optional(size), 4);
  csv.word(facing_of(turn)).number(turn, 2);
  const char* undetected = is_followed(track) ? "followed" : "filled";
  csv.word(sighting.detection || sighting.body_detection ? "detected" : undetected);
  csv.number(sighting.confidence, 3).number(track.confidence, 3);
  put_box(csv, sighting.body);
  put_words(csv, *appearance.profile).end_row();
}

}  // namespace

void write_people(const Findings& findings, std::ostream& out) {
  std::map<int, std::string> maybe_same;
  for (const Suggestion& suggestion : findings.results().suggestions) {
    append(maybe_same[suggestion.person], std::to_string(suggestion.other));
    append(maybe_same[suggestion.other], std::to_string(suggestion.person));
  }

  CsvWriter csv(out,
                "person,kind,days,dates,recordings,encounters,minutes,minutes_in_view,photos_in_view,untimed_photos,"
                "maybe_same_as,name,role");
  for (const Profile& profile : findings.profiles()) {
    std::string dates, recordings;
    for (const std::string& date : profile.dates) append(dates, date);
    for (const int recording : profile.recordings) append(recordings, findings.analysis(recording).recording.name);

    csv.count(profile.presence.person).word(kind_of(profile));
    csv.count(profile.seen_undated ? std::nullopt : std::optional<int>(profile.dates.size()));
    dates.empty() ? csv.word({}) : csv.text(dates);
    csv.text(recordings).count(profile.presence.encounters.size());
    put_minutes(csv, profile.whole.seconds());
    put_minutes(csv, profile.in_view.seconds());
    csv.count(profile.in_view.photos).count(profile.whole.untimed).text(maybe_same[profile.presence.person]);
    put_words(csv, profile).end_row();
  }
}

void write_encounters(const Findings& findings, std::ostream& out) {
  CsvWriter csv(out,
                "person,kind,encounter,recording,first_photo,last_photo,date,start,end_date,end,minutes,"
                "minutes_in_view,usable_minutes,photos,photos_in_view,first_frame,last_frame,name,role");
  for (const Profile& profile : findings.profiles()) {
    for (int number = 0; const Encounter& encounter : profile.presence.encounters) {
      csv.count(profile.presence.person).word(kind_of(profile)).count(++number);
      csv.text(findings.analysis(encounter.recording).recording.name);
      put_stretch(csv, findings, encounter.recording, encounter.frames);
      put_minutes(csv, encounter.whole.seconds());
      put_minutes(csv, encounter.in_view.seconds());
      put_minutes(csv, findings.time_use(encounter.recording, encounter.frames).usable, encounter.whole);
      csv.count(encounter.whole.photos).count(encounter.in_view.photos);
      csv.count(encounter.frames.begin + 1).count(encounter.frames.end);
      put_words(csv, profile).end_row();
    }
  }
}

void write_events(const Findings& findings, std::ostream& out) {
  CsvWriter csv(out,
                "recording,event,first_photo,last_photo,date,start,end_date,end,time_source,recorded_minutes,"
                "usable_minutes,photos,unusable_photos,damaged_photos,companions,passers_by,people,"
                "nobody_seen_minutes,first_frame,last_frame,excluded_photos,names");
  for (int recording = 0; recording < findings.recordings(); ++recording) {
    const Analysis& analysis = findings.analysis(recording);
    for (int index = 0; index < analysis.events.size(); ++index) {
      const Event event = analysis.events[index];
      const TimeUse use = findings.time_use(recording, event);
      csv.text(analysis.recording.name).count(index + 1);
      put_stretch(csv, findings, recording, event);
      csv.word(name_of(analysis.recording.frames[event.begin].time_source));
      put_minutes(csv, use.recorded.seconds());
      put_minutes(csv, use.usable, use.recorded);
      csv.count(use.recorded.photos).count(use.unusable.photos).count(use.damaged.photos);
      put_company(csv, findings.appearances(recording, index), use);
      csv.count(event.begin + 1).count(event.end).count(use.excluded.photos);
      put_names(csv, findings.appearances(recording, index));
      csv.end_row();
    }
  }
}

void write_sightings(const Findings& findings, std::ostream& out) {
  CsvWriter csv(
      out,
      "recording,frame,photo,date,time,time_source,minutes,event,track,person,kind,left,top,width,height,"
      "size,facing,turn,found,confidence,track_confidence,body_left,body_top,body_width,body_height,name,role");
  for (int recording = 0; recording < findings.recordings(); ++recording) {
    for (int event = 0; event < findings.analysis(recording).events.size(); ++event) {
      std::vector<std::pair<const Appearance*, const Sighting*>> rows;
      for (const Appearance& appearance : findings.appearances(recording, event)) {
        for (const Sighting& sighting : findings.track(appearance.track).sightings) {
          rows.emplace_back(&appearance, &sighting);
        }
      }
      std::ranges::stable_sort(rows, {}, [](const auto& row) { return row.second->frame; });
      for (const auto& [appearance, sighting] : rows) put_sighting(csv, findings, *appearance, *sighting);
    }
  }
}

}  // namespace egotrack
