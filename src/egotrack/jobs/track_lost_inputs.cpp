#include "egotrack/jobs/track_lost_inputs.h"

#include <algorithm>

#include "egotrack/core/video_parts.h"
#include "egotrack/jobs/footage.h"

namespace egotrack {

void spare_hidden_footage(std::vector<Input>& inputs, const Study& study, std::span<const FailedFile> unreadable) {
  for (const FailedFile& closed : unreadable) {
    const std::filesystem::path folder = resolved(closed.file);
    std::erase_if(inputs, [&](const Input& input) {
      const std::filesystem::path& root = input.footage.recording.folder;
      if (!input.id || !lies_in(folder, root)) return false;
      return std::ranges::any_of(study.footage(*input.id).recording.frames,
                                 [&](const Frame& frame) { return lies_in(root / frame.file, folder); });
    });
  }
}

bool drop_changed_inputs(std::vector<Input>& inputs, std::vector<FailedFile>& left_out) {
  const auto has_changed = [&](const Input& input) {
    for (const auto& [name, frames] : parts_of(input.footage.recording)) {
      const std::filesystem::path file = input.footage.recording.folder / name;
      if (FileStamp::of(file) == input.footage.stamps[frames.begin]) continue;
      left_out.push_back({file, "it changed or vanished during the run; run the command again"});
      return true;
    }
    return false;
  };
  return std::erase_if(inputs, has_changed) > 0;
}

}  // namespace egotrack
