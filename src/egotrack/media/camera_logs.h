#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "egotrack/core/text_table.h"
#include "egotrack/media/card.h"
#include "egotrack/media/spelled_time.h"

// What cameras share that keep times or sensors in files beside their photos.

namespace egotrack {

// When each photo was taken, by the lower-case stem of its name.
using LoggedTimes = std::map<std::string, double>;

// The parsers. Each throws Error, naming `file`, for text that it cannot use. Garbled lines are passed over.
LoggedTimes parse_sensor_csv(std::string_view text, const std::filesystem::path& file);
LoggedTimes parse_image_table(std::string_view text, const std::filesystem::path& file);
// The clockwise turn that a Narrative Clip's JSON asks for. Nothing if the camera faced up or down, or did not say.
std::optional<int> parse_narrative_turn(std::string_view text, const std::filesystem::path& file);

// Finds files whatever their letter case. It lists each folder once.
class FileFinder {
 public:
  // `name` is in lower case. Empty if there is none.
  std::filesystem::path find(const std::filesystem::path& folder, const std::string& name);

 private:
  std::map<std::string, std::map<std::string, std::string>> names_;  // By folder, and then by their lower case.
};

// The rows of a log, without empty cells and the bytes that a camera leaves when its power fails.
void for_each_log_row(std::string_view text, const std::filesystem::path& file, int columns,
                      const std::function<void(const TextRow&)>& visit);

// A log's times, with day and month in the one order that fits them all. Throws Error if both do, or if a spreadsheet
// has cut off their seconds.
std::vector<std::optional<double>> settle_log_times(const std::vector<SpelledTime>& times,
                                                    const std::filesystem::path& file);

struct LogFormat {
  std::string name;  // In lower case.
  LoggedTimes (*parse)(std::string_view text, const std::filesystem::path& file);
  std::string (*key)(const CardFile& photo);  // As the log names a photo. Empty if it is not this camera's.
};

// Gives `log_s` to each photo that the nearest log, in its folder or above, names. Returns all the photos that have a
// log, by that log. The card is told of logs that cannot be used, and of photos that are missing.
std::map<std::filesystem::path, std::vector<CardFile*>> time_by_logs(Card& card, const LogFormat& format);

}  // namespace egotrack
