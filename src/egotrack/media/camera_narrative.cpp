// Narrative Clip 1 and 2. Names are in UTC, and a JSON file beside each photo has the accelerometer's reading:
//   2015/03/01/161408.jpg                with  meta/161408.json
//   2015/03/01/20150301_161408_000.jpg   with  meta/20150301_161408_000.json
//   event_150301_161408_<hex>.jpg        with  event_150301_161408_<hex>.meta.json

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>

#include "egotrack/core/letter_case.h"
#include "egotrack/media/camera_logs.h"
#include "egotrack/media/side_files.h"
#include "egotrack/media/written_time.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

constexpr int kDeepestSensorJson = 32;

struct ClipPhoto {
  CardFile* file = nullptr;
  fs::path sensors;  // Empty if it has none.
  std::optional<int> turn;
  std::string fault;
};

nlohmann::json parse_sensors(std::string_view text, const fs::path& file) {
  std::string plain = lower_case(std::string(text.substr(std::min(text.find('{'), text.size()))));
  std::erase(plain, '\0');  // Which makes ASCII of UTF-16.
  const auto limit_depth = [&](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
    if (depth <= kDeepestSensorJson) return true;
    throw Error(
        std::format("{} is nested over the limit of {} deep. Is it the camera's?", file.string(), kDeepestSensorJson));
  };
  auto json = nlohmann::json::parse(plain, limit_depth, /*allow_exceptions=*/false, /*ignore_comments=*/true);
  if (json.is_discarded())
    throw Error(std::format("{} is not valid JSON. Copy it from the camera again.", file.string()));
  return json;
}

bool is_in_own_storage(std::string_view stem) {
  static const std::regex pattern(R"(event_\d{6}_\d{6}.*)", std::regex::icase);
  return std::regex_match(stem.begin(), stem.end(), pattern);
}

// Phones number their bursts in the same way, but not in a folder for each day.
bool is_from_later_uploader(const fs::path& folder, std::string_view stem) {
  if (stem.size() != 19 || !stem.ends_with("_000")) return false;
  return folder.generic_string().ends_with(
      std::format("{}/{}/{}", stem.substr(0, 4), stem.substr(4, 2), stem.substr(6, 2)));
}

std::optional<double> time_in_early_layout(const fs::path& folder, const std::string& stem) {
  const std::optional<double> midnight_s = find_final_date(folder.generic_string()), time_s = parse_time_of_day(stem);
  return midnight_s && time_s ? std::optional(*midnight_s + *time_s) : std::nullopt;
}

// Those in the folders where a photo shows the camera, by its name or by having sensors.
std::vector<ClipPhoto> find_clip_photos(Card& card) {
  FileFinder finder;
  std::vector<ClipPhoto> photos;
  std::set<std::string_view> folders;
  for (CardFile& file : card.files) {
    if (file.role != Role::photo) continue;
    const std::string stem = lower_case(std::string(file.stem()));
    const bool own_storage = is_in_own_storage(stem);
    if (!own_storage && (stem.size() < 6 || stem.find_first_not_of("0123456789_") != stem.npos)) continue;
    if (own_storage) file.clues.name_s = find_date_and_time("20" + stem.substr(6));

    const fs::path folder = (card.folder / file.path).parent_path();
    const fs::path meta = own_storage ? folder : finder.find(folder, "meta");
    const fs::path sensors = meta.empty() ? meta : finder.find(meta, stem + (own_storage ? ".meta.json" : ".json"));
    // The few photos just after midnight have names that look like counters.
    if (!sensors.empty() && !file.clues.name_s) file.clues.name_s = time_in_early_layout(folder, stem);
    if (!file.clues.name_s && !file.clues.time_of_day_s) continue;
    photos.push_back({&file, sensors});
    if (own_storage || !sensors.empty() || is_from_later_uploader(folder, stem)) folders.insert(file.folder());
  }
  std::erase_if(photos, [&](const ClipPhoto& photo) { return !folders.contains(photo.file->folder()); });
  return photos;
}

// The uploader keeps each camera's days under clip_<id>/.
std::string clip_id(const CardFile& photo) {
  const std::size_t at = photo.folder().rfind("clip_");
  return at == std::string::npos ? "" : photo.path.substr(at, photo.path.find('/', at) - at);
}

}  // namespace

std::optional<int> parse_narrative_turn(std::string_view text, const fs::path& file) {
  const nlohmann::json json = parse_sensors(text, file);
  // The online service nests the sensors under "meta".
  const std::string sample = json.contains("meta") ? "/meta/acc_data/samples/0/" : "/acc_data/samples/0/";
  double axes[3];
  for (int axis = 0; axis < 3; ++axis) {
    const nlohmann::json::json_pointer place(sample + std::to_string(axis));
    if (!json.contains(place)) return std::nullopt;
    const nlohmann::json& value = json[place];
    if (!value.is_number() && !value.is_string()) return std::nullopt;
    axes[axis] = value.is_number() ? value.get<double>() : std::strtod(value.get<std::string>().c_str(), nullptr);
  }
  const auto [x, y, z] = axes;
  if (!(2 * std::hypot(x, y) > std::abs(z))) return std::nullopt;
  if (std::abs(x) >= std::abs(y)) return x < 0 ? 0 : 180;
  return y > 0 ? 90 : 270;
}

void claim_narrative_clip(Card& card) {
  std::vector<ClipPhoto> photos = find_clip_photos(card);
  if (photos.empty()) return;
  tbb::parallel_for_each(photos, [](ClipPhoto& photo) {
    // The uploader has put the same turn into EXIF.
    if (photo.sensors.empty() || photo.file->clues.exif.oriented) return;
    try {
      photo.turn = parse_narrative_turn(read_side_file(photo.sensors, kLargestSideJsonMb), photo.sensors);
    } catch (const Error& error) {
      photo.fault = error.what();
    }
  });

  const CardFile* before = nullptr;
  for (auto& [file, sensors, turn, fault] : photos) {
    file->camera = "Narrative Clip";
    file->device = clip_id(*file);
    file->clues.name_in_utc = true;
    // Where the sensors do not tell, the camera still hangs as it did.
    const int turn_before = before && before->folder() == file->folder() ? before->turn : 0;
    if (!file->clues.exif.oriented) file->turn = turn.value_or(turn_before);
    if (!fault.empty()) card.unreadable.push_back(FailedFile::from_message(sensors, fault));
    before = file;
  }
  for (CardFile& file : card.files) {
    const std::string path = '/' + lower_case(file.path);
    if (file.role == Role::other && (path.find("/meta/") != path.npos || path.find(".meta.") != path.npos))
      file.role = Role::log;
  }
}

}  // namespace egotrack
