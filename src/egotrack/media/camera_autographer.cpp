// Autographer. A photo is B<counter>_<camera>_<date>_<time>E.jpg, and its two small copies end in 2 and 4 for the E.
// image_table.txt has a row for each: its time, and its name without that letter.

#include <algorithm>
#include <regex>
#include <set>

#include "egotrack/core/letter_case.h"
#include "egotrack/media/camera_logs.h"

namespace egotrack {
namespace {

constexpr std::size_t kShotLetters = 32;  // Of a name, up to its last letter.

// In lower case, from a name with or without its last letter. Empty for another camera's.
std::string autographer_shot(std::string_view name) {
  static const std::regex pattern(R"(b\d{8}_\w{6}_\d{8}_\d{6})");
  if (name.size() != kShotLetters && name.size() != kShotLetters + 1) return "";
  const std::string shot = lower_case(std::string(name.substr(0, kShotLetters)));
  return std::regex_match(shot, pattern) ? shot : "";
}

std::string shot_of_photo(const CardFile& photo) { return autographer_shot(photo.stem()); }

bool is_small_copy(const CardFile& file) {
  return file.stem().size() > kShotLetters && (file.stem().ends_with('2') || file.stem().ends_with('4'));
}

// Where spaces separate the cells, the date, the time and its half of the day are one each.
std::optional<SpelledTime> time_in_row(const TextRow& row) {
  constexpr std::size_t kMostCells = 3;
  for (std::size_t first = 0; first < row.cells.size(); ++first) {
    std::optional<SpelledTime> fullest;
    std::string text;
    for (std::size_t cell = first; cell < std::min(first + kMostCells, row.cells.size()); ++cell) {
      if (const auto time = parse_spelled_time(text += row[cell])) fullest = time;
      text += ' ';
    }
    if (fullest) return fullest;
  }
  return std::nullopt;
}

}  // namespace

LoggedTimes parse_image_table(std::string_view text, const std::filesystem::path& file) {
  std::vector<std::string> shots;
  std::vector<SpelledTime> spelled;
  for_each_log_row(text, file, 2, [&](const TextRow& row) {
    const auto shot = std::ranges::find_if(row.cells, [](const auto& cell) { return !autographer_shot(cell).empty(); });
    if (const std::optional<SpelledTime> time = shot == row.cells.end() ? std::nullopt : time_in_row(row)) {
      shots.push_back(autographer_shot(*shot));
      spelled.push_back(*time);
    }
  });
  LoggedTimes times;
  for (auto shot = shots.begin(); const std::optional<double> time_s : settle_log_times(spelled, file)) {
    if (time_s) times[*shot] = *time_s;
    ++shot;
  }
  return times;
}

void claim_autographer(Card& card) {
  std::set<std::string> in_full_size;
  for (CardFile& file : card.files) {
    const std::string shot = shot_of_photo(file);
    if (file.role != Role::photo || shot.empty()) continue;
    file.camera = "Autographer";
    file.device = shot.substr(10, 6);
    if (!is_small_copy(file)) in_full_size.insert(shot);
  }
  for (CardFile& file : card.files) {
    if (file.role != Role::hidden && is_small_copy(file) && in_full_size.contains(shot_of_photo(file)))
      file.role = Role::thumbnail;
  }
  // The log is written up to a second after the photo, so it speaks only for photos that have lost their EXIF.
  for (const auto& [log, photos] : time_by_logs(card, {"image_table.txt", parse_image_table, shot_of_photo})) {
    for (CardFile* photo : photos) {
      if (photo->clues.exif.taken_s) photo->clues.log_s.reset();
    }
  }
}

}  // namespace egotrack
