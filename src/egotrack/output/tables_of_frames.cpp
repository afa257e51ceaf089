// The tables of frames and of sightings.
#include <algorithm>
#include <cmath>

#include "egotrack/core/target.h"
#include "egotrack/output/facing.h"
#include "egotrack/output/table_columns.h"
#include "egotrack/output/tables.h"

namespace egotrack {
namespace {

struct SeenInFrame {
  const Appearance* appearance = nullptr;
  const Sighting* sighting = nullptr;
};

// Visits each frame's row, with the frame's sightings by person.
void walk_frames(const Findings& findings, const std::function<void(TableRow&, std::span<const SeenInFrame>)>& visit) {
  for (int recording = 0; recording < findings.recordings(); ++recording) {
    const Analysis& analysis = findings.analysis(recording);
    std::vector<std::vector<SeenInFrame>> seen(analysis.recording.frames.size());
    for (int event = 0; event < analysis.events.size(); ++event) {
      for (const Appearance& appearance : findings.appearances(recording, event)) {
        for (const Sighting& sighting : findings.track(appearance.track).sightings) {
          seen[sighting.frame].push_back({&appearance, &sighting});
        }
      }
    }
    for (int number = 0; const Event event : analysis.events) {
      ++number;
      for (FrameRange frame{event.begin, event.begin + 1}; frame.begin < event.end; frame.begin = frame.end++) {
        TableRow row{findings, number, recording, frame, findings.time_use(recording, frame)};
        visit(row, seen[frame.begin]);
      }
    }
  }
}

void for_each_frame(const Findings& findings, int /*epoch_s*/, const RowVisitor& visit) {
  walk_frames(findings, [&](TableRow& row, std::span<const SeenInFrame> seen) {
    std::vector<const Profile*> company;
    for (const auto& [appearance, sighting] : seen) columns::add_to_company(company, appearance->profile);
    row.company = company;
    visit(row);
  });
}

void for_each_sighting(const Findings& findings, int /*epoch_s*/, const RowVisitor& visit) {
  walk_frames(findings, [&](TableRow& row, std::span<const SeenInFrame> seen) {
    for (const auto& [appearance, sighting] : seen) {
      row.profile = appearance->profile;
      row.track = appearance->track;
      row.sighting = sighting;
      visit(row);
    }
  });
}

void put_frame_state(CsvWriter& csv, const TableRow& row) {
  const TimeUse& use = row.use;
  for (const auto& [tally, state] : {std::pair{&use.excluded, "excluded"},
                                     {&use.unusable, "unusable"},
                                     {&use.damaged, "damaged"},
                                     {&use.group, "group"},
                                     {&use.one_companion, "one_companion"},
                                     {&use.passers_by, "passers_by"},
                                     {&use.nobody_seen, "nobody_seen"}}) {
    if (tally->photos > 0) csv.word(state);
  }
}

// Unknown for a part of the person that was not seen.
template <Box Sighting::* part, double Box::* side>
void put_pixels(CsvWriter& csv, const TableRow& row) {
  const Box& box = row.sighting->*part;
  box.empty() ? csv.word({}) : csv.number(box.*side, 1);
}

void put_face_size(CsvWriter& csv, const TableRow& row) {
  const Observation& picture = row.analysis().observations[row.frames.begin];
  const Box& face = row.sighting->face;
  face.empty() ? csv.word({}) : csv.number(face.side() / std::sqrt(1.0 * picture.width * picture.height), 4);
}

void put_facing(CsvWriter& csv, const TableRow& row) {
  if (const auto turn = turn_of(row.analysis(), *row.sighting)) {
    const char* aside = *turn < 0 ? "left" : "right";
    csv.word(std::abs(*turn) <= kFrontalTurn ? "camera" : aside);
  } else {
    csv.word({});
  }
}

void put_how_found(CsvWriter& csv, const TableRow& row) {
  const char* undetected = is_followed(row.findings.track(row.track)) ? "followed" : "filled";
  csv.word(row.sighting->detection || row.sighting->body_detection ? "detected" : undetected);
}

constexpr Column kEventOfFrame{"event", cell::kInteger, "The number of its event within the recording",
                               [](auto& csv, auto& row) { csv.count(row.number); }};

}  // namespace

const Table& frames_table() {
  using namespace cell;
  using namespace columns;
  static const Table table{
      "frames",
      {
          kRecording,
          kFrame,
          kPhoto,
          kFrameDate,
          kFrameTime,
          kFrameUtc,
          kTimeSource,
          kFrameMinutes,
          kEventOfFrame,
          {"state", kText,
           "excluded, unusable or damaged; else group or one_companion within companions' encounters, whether or not "
           "they are in view; else passers_by or nobody_seen",
           put_frame_state},
          {"companions_in_view", kInteger, "How many companions are seen in it",
           [](auto& csv, auto& row) { put_number_of(Kind::companion, csv, row); }},
          {"passers_by_in_view", kInteger, "How many passers-by are seen in it",
           [](auto& csv, auto& row) { put_number_of(Kind::passer_by, csv, row); }},
          kPeople,
          kGaze,
      },
      for_each_frame};
  return table;
}

const Table& sightings_table() {
  using namespace cell;
  using namespace columns;
  static const Table table{
      "sightings",
      {
          kRecording,
          kFrame,
          kPhoto,
          kFrameDate,
          kFrameTime,
          kFrameUtc,
          kTimeSource,
          kFrameMinutes,
          kEventOfFrame,
          {"track", kInteger, "The number of its track within the recording",
           [](auto& csv, auto& row) { csv.count(row.track.track + 1); }},
          kPerson,
          kKind,
          {"left", kPixels, "The face's left edge, from 0 in the upright picture",
           put_pixels<&Sighting::face, &Box::left>},
          {"top", kPixels, "The face's top edge", put_pixels<&Sighting::face, &Box::top>},
          {"width", kPixels, "The face's width", put_pixels<&Sighting::face, &Box::width>},
          {"height", kPixels, "The face's height", put_pixels<&Sighting::face, &Box::height>},
          {"size", kNumber, "The square root of the face's share of the picture's area", put_face_size},
          {"facing", kText, "camera, or the picture's left or right: the head's direction, not the gaze", put_facing},
          {"turn", kNumber, "The nose's distance from the face's midline, in distances between the eyes",
           [](auto& csv, auto& row) { csv.number(turn_of(row.analysis(), *row.sighting), 2); }},
          {"found", kText, "detected, filled (by the tracker) or followed", put_how_found},
          {"confidence", kNumber, "The tracker's, from 0 to 1. It ranks sightings, and is no probability",
           [](auto& csv, auto& row) { csv.number(row.sighting->confidence, 3); }},
          {"track_confidence", kNumber, "The confidence of the whole track",
           [](auto& csv, auto& row) { csv.number(row.findings.track(row.track).confidence, 3); }},
          {"body_left", kPixels, "The body's left edge", put_pixels<&Sighting::body, &Box::left>},
          {"body_top", kPixels, "The body's top edge", put_pixels<&Sighting::body, &Box::top>},
          {"body_width", kPixels, "The body's width", put_pixels<&Sighting::body, &Box::width>},
          {"body_height", kPixels, "The body's height", put_pixels<&Sighting::body, &Box::height>},
          kName,
          kRole,
          kGaze,
          kLookedAt,
          kLookedAtFace,
      },
      for_each_sighting};
  return table;
}

}  // namespace egotrack
