// From the photos at a run's sources to its recordings.

#include <algorithm>
#include <format>
#include <map>
#include <set>
#include <unordered_map>

#include "egotrack/core/errors.h"
#include "egotrack/jobs/intake_drafts.h"
#include "egotrack/jobs/intake_photo.h"
#include "egotrack/media/photo_stream.h"
#include "egotrack/output/wording.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

std::vector<IntakePhoto> photos_at(std::span<const Source> sources) {
  std::vector<IntakePhoto> all;
  for (const Source& source : sources) {
    const CardPhotos photos = photos_of(source.card);
    const Take take = take_in_name_order(photos, {});
    for (std::size_t i = 0; i < photos.size(); ++i) {
      all.push_back({{source.card.folder / photos[i]->path, source.stamp_of(*photos[i]),
                      own_time(take.recording, take.recording.frames[i], take.in_utc)},
                     &source,
                     photos[i]});
    }
  }
  return all;
}

void refuse_shared_photos(std::span<const IntakePhoto> photos, std::span<const KnownFootage> known) {
  const auto refuse = [](const fs::path& one, const fs::path& other) {
    throw UsageError(std::format("{} and {} share photos, which would count twice. Keep to one of them in a study.",
                                 one.string(), other.string()));
  };
  std::unordered_map<std::string_view, const IntakePhoto*> by_path;
  for (const IntakePhoto& photo : photos) {
    if (const auto [other, is_new] = by_path.emplace(photo.path, &photo); !is_new)
      refuse(photo.source->path, other->second->source->path);
  }
  for (const auto& [id, footage] : known) {
    if (photos.empty() || footage.recording.medium != Medium::photos || is_gone(footage)) continue;
    for (const Frame& frame : footage.recording.frames) {
      const auto found = by_path.find((footage.recording.folder / frame.file).native());
      if (found == by_path.end() || found->second->owner) continue;
      if (!names_recording(*found->second->source, footage)) refuse(found->second->source->path, footage.source);
    }
  }
}

// Each folder of a path: "a/" and "a/b/" for "a/b/".
std::vector<std::string> steps_of(const std::string& folder) {
  std::vector<std::string> steps;
  for (std::size_t end = folder.find('/'); end != folder.npos; end = folder.find('/', end + 1))
    steps.push_back(folder.substr(0, end + 1));
  return steps;
}

// Takes each stream's folder up to the highest one that it has to itself: anna/ for anna/DATA/H00/.
void widen_folders(std::vector<PhotoStream>& streams) {
  std::map<std::string, std::set<std::string>> below;
  for (const PhotoStream& stream : streams) {
    for (const std::string& step : steps_of(stream.folder)) below[step].insert(stream.folder);
  }
  for (PhotoStream& stream : streams) {
    const std::vector<std::string> steps = steps_of(stream.folder);
    const auto own = std::ranges::find_if(steps, [&](const std::string& step) { return below[step].size() == 1; });
    if (own != steps.end()) stream.folder = *own;
  }
}

std::string stream_name(const Source& source, const PhotoStream& stream) {
  std::string name = stream.folder.empty() ? source.name : stream.folder.substr(0, stream.folder.size() - 1);
  std::ranges::replace(name, '/', '-');
  return stream.label.empty() ? name : name + '-' + stream.label;
}

// The recordings of one source.
class PhotoDrafter {
 public:
  PhotoDrafter(const Source& source, std::span<IntakePhoto> photos, const CameraOptions& options)
      : source_(source), options_(options) {
    for (IntakePhoto& photo : photos) {
      if (photo.original.empty()) photos_[photo.file] = &photo;
    }
  }

  std::vector<Draft> draft(NewFiles new_files) {
    std::vector<PhotoStream> streams;
    const auto is_new = [](const auto& entry) { return !entry.second->owner; };
    if (new_files == NewFiles::taken && std::ranges::any_of(photos_, is_new)) streams = new_streams();

    std::map<const KnownFootage*, CardPhotos> by_owner;
    for (const auto& [file, photo] : photos_) {
      if (photo->owner) by_owner[photo->owner].push_back(file);
    }
    std::vector<Draft> drafts;
    drafts.reserve(by_owner.size() + streams.size());
    for (const auto& [owner, photos] : by_owner) drafts.push_back(draft_of(photos, folder_of(*owner, photos), owner));
    for (const PhotoStream& stream : streams) {
      drafts.push_back(draft_of(stream.photos, stream.folder, nullptr));
      drafts.back().take.recording.name = stream_name(source_, stream);
    }
    if (!drafts.empty())
      drafts.front().footage.unread_files = std::ranges::count(source_.card.files, Role::unread, &CardFile::role);
    return drafts;
  }

 private:
  // A new photo joins the known recording of its stream. Returns the streams that have none.
  std::vector<PhotoStream> new_streams() {
    CardPhotos all;
    CameraSettings given;
    for (const auto& [file, photo] : photos_) {
      all.push_back(file);
      if (photo->owner) given.zone = photo->owner->footage.recording.given.zone;
    }
    std::vector<PhotoStream> streams = sort_into_streams(all, with_options(given, options_));
    widen_folders(streams);
    std::erase_if(streams, [&](const PhotoStream& stream) {
      const auto owner_of = [&](const CardFile* file) -> auto& { return photos_.at(file)->owner; };
      const auto first = std::ranges::find_if(stream.photos, owner_of);
      if (first == stream.photos.end()) return false;
      for (const KnownFootage* before = owner_of(*first); const CardFile* file : stream.photos)
        before = owner_of(file) = owner_of(file) ? owner_of(file) : before;
      return true;
    });
    return streams;
  }

  // Relative to the card's: the one under which the recording's photos keep their names, if it holds them all.
  std::string folder_of(const KnownFootage& owner, const CardPhotos& photos) const {
    for (const CardFile* file : photos) {
      const int frame = photos_.at(file)->frame;
      if (frame < 0) continue;
      const std::string& name = owner.footage.recording.frames[frame].file;
      if (!file->path.ends_with('/' + name)) continue;
      const std::string folder = file->path.substr(0, file->path.size() - name.size());
      const auto lies_there = [&](const CardFile* photo) { return photo->path.starts_with(folder); };
      return std::ranges::all_of(photos, lies_there) ? folder : "";
    }
    return "";
  }

  Draft draft_of(const CardPhotos& photos, const std::string& folder, const KnownFootage* known) const {
    Draft draft{.from = &source_, .known = known};
    draft.given = with_options(known ? known->footage.recording.given : CameraSettings{}, options_);
    draft.take = take_of(source_.card, photos, draft.given);
    draft.footage.source = known && names_recording(source_, known->footage) ? known->footage.source : source_.path;

    const auto is_known = [&](const CardFile* photo) { return photos_.at(photo)->frame >= 0; };
    if (const int gone = known ? std::ssize(known->footage.stamps) - std::ranges::count_if(photos, is_known) : 0) {
      draft.take.notices.push_back(std::format("{} has lost {} from its folder, and so has the study.",
                                               known->footage.recording.name, counted(gone, "photo")));
    }

    std::unordered_map<std::string_view, FileStamp> stamps;
    for (const CardFile* photo : photos) stamps[photo->path] = source_.stamp_of(*photo);
    Recording& recording = draft.take.recording;
    if (!folder.empty()) recording.folder = (recording.folder / folder).parent_path();
    for (Frame& frame : recording.frames) {
      draft.footage.stamps.push_back(stamps.at(frame.file));
      frame.file.erase(0, folder.size());
    }
    return draft;
  }

  const Source& source_;
  const CameraOptions& options_;
  std::map<const CardFile*, IntakePhoto*> photos_;  // In the order of their names, and without the copies.
};

}  // namespace

Drafts draft_photos(std::span<const Source> sources, const CameraOptions& options, std::span<const KnownFootage> known,
                    NewFiles new_files) {
  std::vector<IntakePhoto> photos = photos_at(sources);
  recognise_photos(photos, known, new_files == NewFiles::taken);
  if (new_files == NewFiles::taken) {
    refuse_shared_photos(photos, known);
    mark_copied_photos(photos, known);
  }
  Drafts drafts;
  for (const IntakePhoto& photo : photos) {
    if (!photo.original.empty()) drafts.copies.push_back({photo.path, photo.original});
  }
  for (const Source& source : sources) {
    const auto own = std::ranges::equal_range(photos, &source, {}, &IntakePhoto::source);
    std::ranges::move(PhotoDrafter(source, own, options).draft(new_files), std::back_inserter(drafts.recordings));
  }
  return drafts;
}

}  // namespace egotrack
