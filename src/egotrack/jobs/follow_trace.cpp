#include "egotrack/jobs/follow_trace.h"

#include <unistd.h>

#include <format>
#include <nlohmann/json.hpp>
#include <ostream>

#include "egotrack/core/errors.h"
#include "egotrack/core/whole_file.h"
#include "egotrack/jobs/footage.h"
#include "egotrack/media/video.h"
#include "egotrack/output/csv_writer.h"

namespace egotrack {

namespace {

namespace fs = std::filesystem;

double elapsed_s(const Recording& recording, int frame) {
  return recording.frames[frame].time_s - recording.frames.front().time_s;
}

void write_csv(std::ostream& out, const Recording& recording, std::span<const Followed> followed) {
  CsvWriter csv(out, "frame,time_s,state,score,confidence,support_vectors,left,top,width,height");
  for (int frame = 0; frame < std::ssize(followed); ++frame) {
    const auto& [state, box, score, confidence, support_vectors] = followed[frame];
    csv.count(frame + 1).number(elapsed_s(recording, frame), 3).word(name_of(state));
    csv.number(score, 3).number(confidence, 3).count(support_vectors);
    for (const double pixels : {box.left, box.top, box.width, box.height}) {
      csv.number(box.empty() ? std::nullopt : std::optional(pixels), 1);
    }
    csv.end_row();
  }
}

// Row by row, as an hour has a hundred thousand.
void write_json(std::ostream& out, const Recording& recording, std::span<const Followed> followed) {
  using Json = nlohmann::ordered_json;
  for (int frame = 0; frame < std::ssize(followed); ++frame) {
    const auto& [state, box, score, confidence, support_vectors] = followed[frame];
    out << (frame == 0 ? "[\n" : ",\n")
        << Json{{"frame", frame + 1},
                {"time_s", elapsed_s(recording, frame)},
                {"state", name_of(state)},
                {"score", score},
                {"confidence", confidence},
                {"support_vectors", support_vectors},
                {"box", box.empty() ? Json() : Json{box.left, box.top, box.width, box.height}}};
  }
  out << "\n]\n";
}

}  // namespace

void check_trace(const FollowRequest& request) {
  if (request.trace.empty()) return;
  const auto refuse = [&](std::string_view cause) {
    throw UsageError(std::format("--trace {} {}. Name another, such as trace.csv.", request.trace.string(), cause));
  };
  const fs::path file = resolved(request.trace), study = resolved(request.study);
  if (fs::is_directory(file) || file == study || !request.trace.has_filename()) refuse("is a folder, not a file");
  if (file == resolved(request.video) || (!request.like.empty() && file == resolved(request.like))) {
    refuse("is an input, which is never written to");
  }
  if (is_video(file)) refuse("is named as a video, such as another chapter");
  if (file.filename() == "study.db") refuse("is a study's database");
  fs::path folder = file.parent_path();
  while (!fs::exists(folder)) folder = folder.parent_path();
  if (!fs::is_directory(folder) || ::access(folder.c_str(), W_OK) != 0) refuse("cannot be written");
}

void write_follow_trace(const fs::path& file, const Recording& recording, std::span<const Followed> followed) {
  fs::create_directories(fs::absolute(file).parent_path());
  const auto write = file.extension() == ".json" ? write_json : write_csv;
  write_whole_file(file, [&](std::ostream& out) { write(out, recording, followed); });
}

}  // namespace egotrack
