// SenseCam and its successor, the Vicon Revue. Photos are named by a counter, and SENSOR.CSV has their times:
//   RTC,2006,11,20,23,59,10       and  CAM,23,59,20,00000101.JPG,P    on a SenseCam
//   CAM,2010/05/10 15:28:00,00000101.JPG,P                            on a Revue

#include <algorithm>
#include <cmath>
#include <format>

#include "egotrack/core/letter_case.h"
#include "egotrack/media/camera_logs.h"
#include "egotrack/media/written_time.h"

namespace egotrack {
namespace {

constexpr double kSenseCamStretchS = 3600;  // Photos this close belong to one stretch, and a clock steps back no more.

struct SensorLine {
  std::string photo;  // Empty for a line that only sets the date.
  std::optional<double> time_s;
  bool dated = true;  // Or else the time is since midnight.
};

std::string counter_of(const CardFile& photo) {
  const std::string_view stem = photo.stem();
  return stem.size() == 8 && stem.find_first_not_of("0123456789") == stem.npos ? std::string(stem) : "";
}

std::string joined_cells(const TextRow& row, std::size_t end, char between) {
  std::string text;
  for (std::size_t cell = 1; cell < end; ++cell) (cell > 1 ? text += between : text) += row[cell];
  return text;
}

std::vector<SensorLine> sensor_lines(std::string_view text, const std::filesystem::path& file) {
  std::vector<SensorLine> lines;
  std::vector<SpelledTime> spelled;  // Of the dated lines.
  const auto add = [&](const std::string& photo, const std::string& time_text, bool dated) {
    const std::optional<SpelledTime> time =
        dated ? parse_spelled_time(time_text) : parse_spelled_time_of_day(time_text);
    if (!time || (!dated && !time->has_seconds)) return;
    lines.push_back({photo, time->day_first_s, dated});
    if (dated) spelled.push_back(*time);
  };
  for_each_log_row(text, file, 4, [&](const TextRow& row) {
    // A spreadsheet drops the 0 of 05.
    const auto clock = [&](int first) {
      return std::format("{}:{:0>2}:{:0>2}", row[first], row[first + 1], row[first + 2]);
    };
    const std::string tag = lower_case(row.cells.front());
    if (tag == "rtc") add("", std::format("{}-{}-{} {}", row[1], row[2], row[3], clock(4)), true);
    if (tag != "cam") return;
    const auto name =
        std::ranges::find_if(row.cells, [](const auto& cell) { return lower_case(cell).ends_with(".jpg"); });
    if (name == row.cells.end()) return;
    const std::size_t column = name - row.cells.begin();
    const bool dated = column != 4 || row[1].size() > 2;
    add(name->substr(0, name->size() - 4), dated ? joined_cells(row, column, ' ') : clock(1), dated);
  });
  const std::vector<std::optional<double>> times = settle_log_times(spelled, file);
  for (auto time = times.begin(); SensorLine& line : lines) {
    if (line.dated) line.time_s = *time++;
  }
  std::erase_if(lines, [](const SensorLine& line) { return !line.time_s; });
  return lines;
}

// The time of day that comes next after a moment, which may be past midnight.
double next_after(double moment_s, double time_of_day_s) {
  const double earliest_s = moment_s - kSenseCamStretchS;
  return time_of_day_s + kSecondsPerDay * std::ceil((earliest_s - time_of_day_s) / kSecondsPerDay);
}

double on_clock_after(double moment_s, const SensorLine& line) {
  return line.dated ? *line.time_s : next_after(moment_s, *line.time_s);
}

}  // namespace

LoggedTimes parse_sensor_csv(std::string_view text, const std::filesystem::path& file) {
  const std::vector<SensorLine> lines = sensor_lines(text, file);
  LoggedTimes times;
  std::optional<double> last_s;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (!last_s && !line->dated) continue;
    const double time_s = on_clock_after(last_s.value_or(0), *line);
    // A garbled line can still spell a time. The lines around it then agree with each other, and not with it.
    if (last_s && line + 1 != lines.end()) {
      const auto is_close = [&](double other_s) { return std::abs(other_s - *last_s) <= kSenseCamStretchS; };
      if (!is_close(time_s) && is_close(on_clock_after(*last_s, line[1]))) continue;
    }
    last_s = time_s;
    if (!line->photo.empty()) times[line->photo] = time_s;
  }
  return times;
}

void claim_sensecam(Card& card) {
  for (const auto& [log, photos] : time_by_logs(card, {"sensor.csv", parse_sensor_csv, counter_of})) {
    if (std::ranges::none_of(photos, [](const CardFile* photo) { return photo->clues.log_s.has_value(); })) continue;
    for (CardFile* photo : photos) {
      photo->camera = "SenseCam or Vicon Revue";
      photo->device = log.parent_path();
      // The Revue's software stamps photos with the time of their import.
      photo->clues.exif.taken_s = photo->clues.exif.edited_s = std::nullopt;
    }
  }
}

}  // namespace egotrack
