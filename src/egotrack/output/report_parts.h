#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "egotrack/output/findings.h"

// What page/report.html is filled with, part by part.
namespace egotrack::report {

using Json = nlohmann::json;

Json overview(const Findings& findings);    // The title, totals, notices and the share of time in company.
Json people(const Findings& findings);      // Companions, passers-by and suggested pairs.
Json timelines(const Findings& findings);   // One for each recording.
Json events(const Findings& findings);      // A list for each recording, with photos and strips of faces.
Json provenance(const Findings& findings);  // Recordings, pauses, skipped files and settings.

// For an <img>: the picture as a data address, or "" if it was not kept.
std::string face_address(const Findings& findings, TrackRef track, int sighting);
std::string photo_address(const Findings& findings, int recording, int frame);

// The hue that marks a person throughout the page.
int hue_of(const Profile& profile);

// The id of the element for the event that holds a frame.
std::string event_anchor(const Findings& findings, int recording, int frame);

// 09:05–09:40, or the photos' numbers where their times are unknown.
std::string stretch_label(const Findings& findings, int recording, FrameRange frames);

// 2025-03-03, or the recording's name where it has no date.
std::string day_label(const Findings& findings, int recording, int frame);

// How many of the things that each wants can be given within a total. Those that want few get them all, and the rest
// get about the same number. If not all can have one, those that want most do.
std::vector<int> share_out(const std::vector<int>& wanted, int total);

}  // namespace egotrack::report
