#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "egotrack/output/album.h"
#include "egotrack/output/findings.h"

// What the scripts of page/ show. Every number is worked out and worded here, and they only lay it out.
namespace egotrack::report {

using Json = nlohmann::json;

// A page's resources, by their paths. The report holds them, and the review page asks for them. So do the pictures:
// photo/RECORDING/FRAME and face/RECORDING/TRACK/FRAME.
Json contents(const Findings& findings, const Album& album);               // contents
Json strip(const Findings& findings, const Album& album, TrackRef track);  // strip/RECORDING/TRACK
Json frame_view(const Findings& findings, int recording, int frame);       // frame/RECORDING/FRAME

std::string path_of(const FaceRef& face);

// JSON text that can stand in a page, whatever the user's words and the files' names hold.
std::string text_of(const Json& json);

// The parts of the contents.
Json overview(const Findings& findings);                        // The title, totals and shares of time.
Json people(const Findings& findings, const Album& album);      // Everyone, with their encounters, most time first.
Json pairs(const Findings& findings);                           // Who may be one person.
Json days(const Findings& findings);                            // A timeline for each.
Json recordings(const Findings& findings, const Album& album);  // Their events and tracks.
Json about(const Findings& findings);                           // Tables of what was recorded, left out and used.
Json check_outcome(const Findings& findings);                   // Null until a frame is coded.

// Why a result deserves a look, or "".
std::string doubt_of(const Findings& findings, TrackRef track);
std::string doubt_of(const Findings& findings, const Profile& profile, const Encounter& encounter);
// The person's tracks that reach into the encounter, in time order.
std::vector<TrackRef> tracks_in(const Findings& findings, const Profile& profile, const Encounter& encounter);

Tally in_company(const TimeUse& use);

const char* unit_of(const Recording& recording);  // "photo" or "frame".
const char* unit_of(const Findings& findings);    // "frame" if any recording has those.

// As spoken_duration, but 2 min 30 s where frames come fast enough to tell.
std::string length_of(const Tally& tally);
// The same, or "8 photos" where their time is unknown.
std::string amount_of(const Tally& tally, const char* unit);

// 09:05–09:40, or the photos' numbers where their times are unknown.
std::string stretch_label(const Findings& findings, int recording, FrameRange frames);

// 2025-03-03, or the recording's name where it has no date.
std::string day_label(const Findings& findings, int recording, int frame);

}  // namespace egotrack::report
