#include "egotrack/media/camera_logs.h"

#include <algorithm>
#include <format>

#include "egotrack/core/letter_case.h"
#include "egotrack/media/side_files.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

constexpr int kLevelsAbovePhotos = 3;  // DATA/H00/M00/, and one to spare.

fs::path nearest_log(FileFinder& finder, fs::path folder, const std::string& name) {
  for (int level = 0; level <= kLevelsAbovePhotos; ++level, folder = folder.parent_path()) {
    if (fs::path log = finder.find(folder, name); !log.empty()) return log;
  }
  return {};
}

void apply_log(Card& card, const fs::path& log, const LogFormat& format, const std::vector<CardFile*>& photos) {
  LoggedTimes times = format.parse(read_side_file(log), log);
  if (times.empty()) {
    throw Error(
        std::format("{} has no line that names a photo with a readable date and time. Copy it from the camera again.",
                    log.string()));
  }
  for (CardFile* photo : photos) {
    const auto time = times.find(format.key(*photo));
    if (time == times.end()) continue;
    photo->clues.log_s = time->second;
    photo->clues.log = log.filename();
  }
  for (const CardFile* photo : photos) times.erase(format.key(*photo));
  // A log above the card also tells of photos that the user did not ask for.
  const auto is_log = [&](const CardFile& file) { return file.role == Role::log && card.folder / file.path == log; };
  if (times.empty() || std::ranges::none_of(card.files, is_log)) return;
  card.notices.push_back(std::format("Of the photos that {} names, {} missing, such as {}.", log.string(),
                                     times.size() == 1 ? "1 is" : std::format("{} are", times.size()),
                                     times.begin()->first));
}

}  // namespace

fs::path FileFinder::find(const fs::path& folder, const std::string& name) {
  const auto [names, is_new] = names_.try_emplace(folder);
  if (is_new) names->second = names_in_any_case(folder);
  const auto found = names->second.find(name);
  return found == names->second.end() ? fs::path() : folder / found->second;
}

// No cell that is wanted needs quotes, so a stray one need not swallow the lines after it.
void for_each_log_row(std::string_view text, const fs::path& file, int columns,
                      const std::function<void(const TextRow&)>& visit) {
  std::string plain(text);
  std::erase_if(plain, [](char byte) { return byte <= 0 || byte > '~' || byte == '"'; });
  TextTable(file, plain, columns).for_each_row([&](TextRow row) {
    std::erase(row.cells, "");
    visit(row);
  });
}

std::vector<std::optional<double>> settle_log_times(const std::vector<SpelledTime>& times, const fs::path& file) {
  const auto readable = [&](auto order) {
    return std::ranges::count_if(times, [&](const SpelledTime& time) { return (time.*order).has_value(); });
  };
  const auto day_first = readable(&SpelledTime::day_first_s), month_first = readable(&SpelledTime::month_first_s);
  const auto is_ambiguous = [](const SpelledTime& time) { return time.day_first_s != time.month_first_s; };
  if (day_first == month_first && std::ranges::any_of(times, is_ambiguous)) {
    throw Error(std::format("{} has dates that may begin with the day or the month. Save them with the year first.",
                            file.string()));
  }
  if (!times.empty() && std::ranges::none_of(times, &SpelledTime::has_seconds))
    throw Error(std::format("{} has times without seconds. Copy it from the camera again.", file.string()));
  std::vector<std::optional<double>> settled;
  settled.reserve(times.size());
  for (const SpelledTime& time : times)
    settled.push_back(!time.has_seconds         ? std::nullopt
                      : day_first > month_first ? time.day_first_s
                                                : time.month_first_s);
  return settled;
}

std::map<fs::path, std::vector<CardFile*>> time_by_logs(Card& card, const LogFormat& format) {
  FileFinder finder;
  std::map<std::string_view, fs::path> log_of_folder;
  std::map<fs::path, std::vector<CardFile*>> by_log;
  for (CardFile& file : card.files) {
    if (file.role == Role::other && lower_case(std::string(file.name())) == format.name) file.role = Role::log;
    if (file.role != Role::photo || format.key(file).empty()) continue;
    const auto [log, is_new] = log_of_folder.try_emplace(file.folder());
    if (is_new) log->second = nearest_log(finder, (card.folder / file.path).parent_path(), format.name);
    if (!log->second.empty()) by_log[log->second].push_back(&file);
  }
  for (const auto& [log, photos] : by_log) {
    try {
      apply_log(card, log, format, photos);
    } catch (const Error& error) {
      card.unreadable.push_back(FailedFile::from_message(log, error.what()));
    }
  }
  return by_log;
}

}  // namespace egotrack
