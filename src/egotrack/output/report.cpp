#include "egotrack/output/report.h"

#include <boost/algorithm/string/replace.hpp>
#include <format>
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>

#include "egotrack/output/page.h"
#include "egotrack/output/report_parts.h"

namespace egotrack {
namespace {

// A script element of this type is kept as text and never run, which costs the browser next to nothing.
void embed(std::ostream& out, std::string_view path, std::string_view text) {
  out << R"(<script type="text/plain" id=")" << path << "\">" << text << "</script>\n";
}

std::string address_of(const std::string& jpeg) { return "data:image/jpeg;base64," + base64(jpeg); }

void embed_photos(const Findings& findings, const Album& album, std::ostream& out) {
  for (int recording = 0; recording < findings.recordings(); ++recording) {
    for (const int frame : album.photos(recording)) {
      const std::string place = std::format("/{}/{}", recording, frame);
      embed(out, "frame" + place, report::text_of(report::frame_view(findings, recording, frame)));
      embed(out, "photo" + place, address_of(findings.results().pictures.photo(recording, frame)));
    }
  }
}

void embed_face(const Findings& findings, const FaceRef& face, std::ostream& out) {
  embed(out, report::path_of(face), address_of(findings.results().pictures.face(face.track, face.frame)));
}

// All but the best.
void embed_faces(const Findings& findings, const Album& album, const Profile& profile, std::ostream& out) {
  std::set<std::pair<TrackRef, int>> faces;
  for (const auto& [track, frame] : album.portraits(profile)) faces.emplace(track, frame);
  for (const TrackRef track : profile.tracks) {
    if (album.faces(track).empty()) continue;
    embed(out, std::format("strip/{}/{}", track.recording, track.track),
          report::text_of(report::strip(findings, album, track)));
    for (const int frame : album.faces(track)) faces.emplace(track, frame);
  }
  for (const auto& [track, frame] : album.portraits(profile) | std::views::take(1)) faces.erase({track, frame});
  for (const auto& [track, frame] : faces) embed_face(findings, {track, frame}, out);
}

}  // namespace

std::string report::text_of(const Json& json) {
  // A file's name need not be UTF-8. And within a script element, only a < can end the text.
  return boost::replace_all_copy(json.dump(-1, ' ', false, Json::error_handler_t::replace), "<", "\\u003c");
}

report::Json report::contents(const Findings& findings, const Album& album) {
  Json all = overview(findings);
  all["people"] = people(findings, album);
  all["pairs"] = pairs(findings);
  all["days"] = days(findings);
  all["recordings"] = recordings(findings, album);
  all["about"] = about(findings);
  all["check"] = check_outcome(findings);
  all["pictures"] = album.empty() ? "none" : album.thinned() ? "thinned" : "all";
  return all;
}

void write_report(const Findings& findings, std::ostream& out) {
  Album album(findings);
  album.thin();
  const Page page = report_page();
  out << page.opening();
  embed(out, "contents", report::text_of(report::contents(findings, album)));
  for (const Profile& profile : findings.profiles()) {
    for (const FaceRef& best : album.portraits(profile) | std::views::take(1)) embed_face(findings, best, out);
  }
  out << page.closing();  // The first screen is drawn here, while the browser still reads the rest.
  embed_photos(findings, album, out);
  for (const Profile& profile : findings.profiles()) embed_faces(findings, album, profile, out);
  out << "</html>\n";
}

}  // namespace egotrack
