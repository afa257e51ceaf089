#include "egotrack/jobs/intake.h"

#include <algorithm>
#include <format>
#include <map>
#include <set>

#include "egotrack/core/errors.h"
#include "egotrack/core/letter_case.h"
#include "egotrack/jobs/intake_drafts.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

// As the study will number them.
void name_apart(std::vector<Draft>& drafts, std::span<const KnownFootage> known) {
  std::set<std::string> taken;
  for (const KnownFootage& one : known) taken.insert(lower_case(one.footage.recording.name));
  std::map<std::string, int> last_number;
  for (Draft& draft : drafts) {
    std::string& name = draft.take.recording.name;
    for (const std::string wanted = name; !draft.known && !taken.insert(lower_case(name)).second;)
      name = std::format("{}-{}", wanted, ++last_number.try_emplace(wanted, 1).first->second);
  }
}

}  // namespace

Intake take_in(std::span<const Source> sources, const CameraOptions& options, std::span<const KnownFootage> known,
               NewFiles new_files) {
  Drafts drafts = draft_photos(sources, options, known, new_files);
  Drafts videos = draft_videos(sources, options, known, new_files);
  std::ranges::move(videos.recordings, std::back_inserter(drafts.recordings));
  std::ranges::move(videos.copies, std::back_inserter(drafts.copies));
  std::ranges::stable_sort(drafts.recordings, {}, &Draft::from);
  name_apart(drafts.recordings, known);

  Intake intake{.copies = std::move(drafts.copies)};
  for (const Source& source : sources) std::ranges::copy(source.card.notices, std::back_inserter(intake.notices));
  for (const Draft& draft : drafts.recordings)
    std::ranges::copy(draft.take.notices, std::back_inserter(intake.notices));
  intake.recordings = on_one_clock(std::move(drafts.recordings), options, known);
  add_intake_notices(options, intake);
  return intake;
}

std::vector<FoundFootage> find_again(const Study& study, std::span<const RecordingId> ids,
                                     const CameraOptions& options) {
  std::vector<FoundFootage> found;
  std::set<fs::path> to_read;
  std::set<RecordingId> changed;
  for (const RecordingId id : ids) {
    Footage footage = study.footage(id);
    if (options.empty() && !is_gone(footage) && stamps_of(footage.recording) == footage.stamps) {
      found.push_back({std::move(footage), id});
    } else {
      to_read.insert(footage.source);
      changed.insert(id);
    }
  }
  if (changed.empty()) return found;

  std::vector<Source> sources;
  for (const fs::path& path : to_read) {
    try {
      Source source = read_source(path);
      // The photos of a folder that cannot be opened would be taken for deleted.
      const auto is_folder = [](const FailedFile& closed) { return !fs::is_regular_file(closed.file); };
      if (std::ranges::none_of(source.card.unreadable, is_folder)) sources.push_back(std::move(source));
    } catch (const Error&) {
      continue;
    }
  }
  for (FoundFootage& one : take_in(sources, options, known_footage(study), NewFiles::left).recordings) {
    if (changed.contains(*one.id)) found.push_back(std::move(one));
  }
  std::ranges::sort(found, {}, &FoundFootage::id);
  return found;
}

}  // namespace egotrack
