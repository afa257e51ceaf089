#include "egotrack/output/report_parts.h"

#include <openssl/evp.h>

#include <algorithm>
#include <format>
#include <numeric>

#include "egotrack/output/wording.h"

namespace egotrack::report {
namespace {

std::string data_address(const std::string& jpeg) {
  if (jpeg.empty()) return "";
  std::string address = "data:image/jpeg;base64,";
  const std::size_t start = address.size();
  address.resize(start + (jpeg.size() + 2) / 3 * 4);  // The encoder ends with a NUL, which lands on the string's own.
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(&address[start]),
                  reinterpret_cast<const unsigned char*>(jpeg.data()), jpeg.size());
  return address;
}

}  // namespace

std::string face_address(const Findings& findings, TrackRef track, int sighting) {
  const auto& face = findings.results().pictures.face;
  return face ? data_address(face(track, sighting)) : "";
}

std::string photo_address(const Findings& findings, int recording, int frame) {
  const auto& photo = findings.results().pictures.photo;
  return photo ? data_address(photo(recording, frame)) : "";
}

int hue_of(const Profile& profile) {
  constexpr int kGoldenAngle = 137;  // Keeps any few consecutive numbers far apart.
  return (profile.presence.person % 360 * kGoldenAngle + 120) % 360;
}

std::string event_anchor(const Findings& findings, int recording, int frame) {
  const auto& events = findings.analysis(recording).events;
  const auto number = std::ranges::upper_bound(events, frame, {}, &Event::begin) - events.begin();
  return std::format("event-{}-{}", recording + 1, number);
}

std::string stretch_label(const Findings& findings, int recording, FrameRange frames) {
  const Timeline& timeline = findings.timeline(recording);
  const auto start_s = timeline.start_s(frames.begin), end_s = timeline.end_s(frames.end - 1);
  if (frames.size() == 1)
    return start_s ? time_of_day(*start_s, Precision::second) : std::format("photo {}", frames.end);
  if (!start_s || !end_s) return std::format("photos {}–{}", frames.begin + 1, frames.end);
  const Precision precision = *end_s - *start_s < 100 ? Precision::second : Precision::minute;
  return std::format("{}–{}", time_of_day(*start_s, precision), time_of_day(*end_s, precision));
}

std::string day_label(const Findings& findings, int recording, int frame) {
  const auto date = findings.date(recording, findings.timeline(recording).start_s(frame));
  return date ? *date : valid_utf8(findings.analysis(recording).recording.name);
}

std::vector<int> share_out(const std::vector<int>& wanted, int total) {
  std::vector<int> order(wanted.size()), given(wanted.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int index) { return wanted[index]; });
  for (int waiting = order.size(); const int index : order) {
    given[index] = std::min(wanted[index], total / waiting--);
    total -= given[index];
  }
  return given;
}

}  // namespace egotrack::report
