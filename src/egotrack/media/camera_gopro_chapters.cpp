// A GoPro splits a long video into chapters, which follow one another without a gap.
#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <regex>

#include "egotrack/core/letter_case.h"
#include "egotrack/media/card.h"
#include "egotrack/media/video.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

// A chapter whose start is further than this from the end of the one before is of another card, or is a time-lapse.
constexpr double kChapterSeamS = 120;

struct Chapter {
  int number = 0;  // From 1.
  std::string file;
  VideoHeader header;
};

// The files of each recording, by the number of their chapter.
std::map<fs::path, std::map<int, std::string>> find_chapters(const Card& card) {
  static const std::regex pattern(R"((?:(g[hxp])(\d\d)|gopr)(\d{4})\.mp4)");
  std::map<fs::path, std::map<int, std::string>> recordings;
  for (const CardFile& file : card.files) {
    if (file.role != Role::video) continue;
    const fs::path path = file.path;
    const std::string name = lower_case(path.filename().string());
    std::smatch match;
    if (!std::regex_match(name, match, pattern)) continue;
    // Before the HERO6, GOPR0001 is followed by GP010001.
    const std::string series = match[1].matched ? match.str(1) : "gp";
    const int chapter = (match[2].matched ? std::stoi(match[2]) : 0) + (series == "gp");
    recordings[path.parent_path() / (series + match.str(3))].emplace(chapter, file.path);
  }
  return recordings;
}

// Some models give every chapter the time at which the first began. A missing one is as long as any that is full.
void spread_shared_start(std::vector<Chapter>& chapters) {
  const auto start_s = [](const Chapter& chapter) { return chapter.header.start ? chapter.header.start->time_s : NAN; };
  if (chapters.size() < 2 || !(start_s(chapters[0]) == start_s(chapters[1]))) return;
  const double shared_s = start_s(chapters[0]), full_s = chapters[0].header.length_s;
  double elapsed_s = 0;
  for (int before = 0; Chapter& chapter : chapters) {
    elapsed_s += (chapter.number - before - 1) * full_s;
    if (start_s(chapter) == shared_s) chapter.header.start->time_s += elapsed_s;
    elapsed_s += chapter.header.length_s;
    before = chapter.number;
  }
}

bool goes_on_in(const Chapter& before, const Chapter& next) {
  const auto &start = before.header.start, &next_start = next.header.start;
  return next.number == before.number + 1 && before.header.leads_into(next.header) &&
         (!start || !next_start ||
          std::abs(start->time_s + before.header.length_s - next_start->time_s) <= kChapterSeamS);
}

// A file tells its start in whole seconds, so each chapter but the first begins where the one before it ends.
Take read_chapters(const fs::path& folder, const std::vector<Chapter>& chapters) {
  VideoStart start = chapters.front().header.start.value_or(VideoStart{.source = TimeSource::elapsed});
  Take whole;
  for (const Chapter& chapter : chapters) {
    Take part = read_video(folder / chapter.file);
    set_start(part, start);
    const double last_s = part.recording.frames.back().time_s;
    start.time_s = std::max(start.time_s + chapter.header.length_s, std::nextafter(last_s, INFINITY));
    if (whole.recording.frames.empty()) {
      whole = std::move(part);
    } else {
      append_part(whole, part);
    }
  }
  whole.recording.camera = "GoPro";
  if (const Chapter& first = chapters.front(); first.number > 1) {
    whole.notices.push_back(
        std::format("{} is chapter {}, and begins a recording of its own: chapter {} is missing, is damaged or does "
                    "not lead into it.",
                    (folder / first.file).string(), first.number, first.number - 1));
  }
  return whole;
}

}  // namespace

// A chapter that cannot be opened is left to be reported as any such video is.
void claim_gopro_chapters(Card& card) {
  for (const auto& [recording, files] : find_chapters(card)) {
    if (files.rbegin()->first <= 1) continue;
    std::vector<Chapter> chapters;
    for (const auto& [number, file] : files) {
      if (const auto header = read_video_header(card.folder / file)) chapters.push_back({number, file, *header});
    }
    spread_shared_start(chapters);
    std::vector<std::vector<Chapter>> runs;
    for (const Chapter& chapter : chapters) {
      if (runs.empty() || !goes_on_in(runs.back().back(), chapter)) runs.emplace_back();
      runs.back().push_back(chapter);
    }
    for (const std::vector<Chapter>& run : runs) {
      CardVideo& video = card.videos.emplace_back();
      for (const Chapter& chapter : run) video.files.push_back(chapter.file);
      video.read = [folder = card.folder, run] { return read_chapters(folder, run); };
    }
  }
}

}  // namespace egotrack
