#include "egotrack/jobs/redact_study.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/core/letter_case.h"
#include "egotrack/core/video_parts.h"
#include "egotrack/jobs/erase.h"
#include "egotrack/jobs/exclusion_rules.h"
#include "egotrack/jobs/footage.h"

namespace egotrack::redaction {
namespace {

namespace fs = std::filesystem;

// A number, or else a name, or else a name in another letter case.
std::vector<Person> persons_called(const std::string& word, std::span<const Person> persons) {
  std::vector<Person> numbered, named, nearly_named;
  for (const Person& person : persons) {
    if (std::to_string(person.number) == word) numbered.push_back(person);
    if (!word.empty() && lower_case(person.name) == lower_case(word))
      (person.name == word ? named : nearly_named).push_back(person);
  }
  return !numbered.empty() ? numbered : !named.empty() ? named : nearly_named;
}

// Whether two files were taken at one moment. Nothing unless both tell when.
std::optional<bool> taken_together(const Frame& a, const Frame& b) {
  constexpr double kZoneStepS = 900, kSameS = 1e-3;
  const auto both = [&](auto... sources) {
    return ((a.time_source == sources) || ...) && ((b.time_source == sources) || ...);
  };
  if (both(TimeSource::exif, TimeSource::name, TimeSource::log)) return std::abs(a.time_s - b.time_s) < kSameS;
  // A video's start rests on the computer's time zone.
  if (both(TimeSource::video, TimeSource::elapsed))
    return std::abs(std::remainder(a.time_s - b.time_s, kZoneStepS)) < kSameS;
  return std::nullopt;
}

// Its files alone do not tell the times that the study has, so their names and sizes must do.
bool is_retimed_video(const Recording& known) {
  return known.medium != Medium::photos && (!known.camera.empty() || known.given.clock_offset_s);
}

KeptFaces faces_of(std::span<const Person> persons, const Analysis& analysis, int recording) {
  KeptFaces kept;
  for (const Person& person : persons) {
    std::vector<int> own;
    for (const TrackRef& ref : person.tracks) {
      if (ref.recording == recording) own.push_back(ref.track);
    }
    if (analysis.recording.medium != Medium::video) {
      add_kept_faces(own, analysis.tracks, analysis.observations, kept);
      continue;
    }
    for (const int track : own) {
      for (const Sighting& sighting : analysis.tracks[track].sightings)
        kept[sighting.frame].push_back({sighting.box()});
    }
  }
  return kept;
}

MeanFace face_of(const Person& person, std::span<const Analysis> analyses) {
  MeanFace known;
  std::vector<float>& sum = known.direction;
  for (const TrackRef& ref : person.tracks) {
    const Analysis& analysis = analyses[ref.recording];
    const MeanFace mean = confident_face(analysis.tracks[ref.track].sightings, analysis.observations);
    known.best_quality = std::max(known.best_quality, mean.best_quality);
    sum.resize(std::max(sum.size(), mean.direction.size()));
    for (std::size_t i = 0; i < mean.direction.size(); ++i) sum[i] += mean.trust / (mean.trust + 1) * mean.direction[i];
  }
  return normalise(sum) > 0 ? known : MeanFace{};
}

}  // namespace

StudyFacts::StudyFacts(const fs::path& folder, std::span<const std::string> keep) {
  const Study study = Study::open_to_read(folder);
  refuse_if_stripped(study, folder);
  for (const std::string& word : keep) {
    std::vector<Person> persons = persons_called(word, study.linking().persons);
    std::error_code no_path;
    const bool is_path = fs::exists(word, no_path);
    if (is_path && !persons.empty()) {
      throw UsageError(
          std::format("--keep {0}: is both someone in {1} and a file or folder here. Write ./{0} for the "
                      "photos. For the person, give their number or run this in another folder.",
                      word, folder.string()));
    }
    if (is_path) continue;
    if (persons.empty()) {
      throw UsageError(
          std::format("--keep {0}: no file has this name, and nobody in {1}. `egotrack people {1}` lists them.", word,
                      folder.string()));
    }
    kept_persons_[word] = std::move(persons);
  }
  analyses_ = study.analyses(kept_persons_.empty() ? Vectors::none : Vectors::faces);
  models_ = study.models();
  exclusions_ = exclusions_of(study);

  for (int recording = 0; const RecordingId id : study.tracked_recordings()) {
    const Footage& footage = footage_.emplace_back(study.footage(id));
    for (const auto& [name, frames] : parts_of(footage.recording)) {
      const fs::path file = footage.recording.folder / name;
      const int frame = frames.begin;
      by_path_.emplace(file, Origin{recording, frame});
      by_name_and_size_.emplace(std::pair(file.filename(), footage.stamps[frame].bytes), Origin{recording, frame});
    }
    KeptPeople& kept = kept_faces_.emplace_back();
    for (const auto& [who, persons] : kept_persons_) kept[who] = faces_of(persons, analyses_[recording], recording);
    ++recording;
  }
}

// A path proves nothing, as the next card has the same names. It only chooses between copies.
std::optional<StudyFacts::Origin> StudyFacts::find(const Recording& recording, int frame) const {
  const fs::path file = recording.folder / recording.frames[frame].file;
  const FileStamp stamp = FileStamp::of(file);
  std::vector<Origin> anywhere, here;
  for (auto [entry, end] = by_name_and_size_.equal_range({file.filename(), stamp.bytes}); entry != end; ++entry) {
    const Origin at = entry->second;
    const Footage& footage = footage_[at.recording];
    const Frame& known = footage.recording.frames[at.frame];
    if (!is_retimed_video(footage.recording) &&
        !taken_together(known, recording.frames[frame]).value_or(footage.stamps[at.frame] == stamp))
      continue;
    anywhere.push_back(at);
    if (footage.recording.folder / known.file == file) here.push_back(at);
  }
  const std::vector<Origin>& found = here.empty() ? anywhere : here;
  return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
}

bool StudyFacts::is_withdrawn(Origin at) const {
  return analyses_[at.recording].observations[at.frame].condition == Condition::excluded;
}

// To leave a frame out takes less proof than to spare a face: the path will do, unless the file is of another moment.
bool StudyFacts::is_withdrawn_and_edited(const Recording& recording, int frame) const {
  const int first = recording.medium == Medium::photos ? frame : 0;
  const Frame& start = recording.frames[first];
  for (auto [entry, end] = by_path_.equal_range(recording.folder / start.file); entry != end; ++entry) {
    const auto [known, known_first] = entry->second;
    const std::vector<Frame>& frames = footage_[known].recording.frames;
    const int same = known_first + frame - first;
    if (same < std::ssize(frames) && frames[same].file == frames[known_first].file && is_withdrawn({known, same}) &&
        taken_together(frames[known_first], start).value_or(true))
      return true;
  }
  return false;
}

int StudyFacts::count_known(const Recording& recording) const {
  int known = 0;
  for (const FilePart& part : parts_of(recording)) known += find(recording, part.frames.begin).has_value();
  return known;
}

bool StudyFacts::has_footage_at(const fs::path& file) const { return by_path_.contains(resolved(file)); }

// The last is kept, as each of its chapters will be asked about in turn.
const Recording& StudyFacts::whole_recording_of(const Recording& video) {
  const std::string& file = video.frames.front().file;
  if (last_whole_.folder != video.folder || std::ranges::count(last_whole_.frames, file, &Frame::file) == 0)
    last_whole_ = on_wearers_clock(read_card(video.folder / file).videos.front().read(), {});
  return last_whole_;
}

StudyClocks StudyFacts::clocks() const {
  std::vector<const Footage*> known(footage_.size());
  std::ranges::transform(footage_, known.begin(), [](const Footage& footage) { return &footage; });
  return StudyClocks(known);
}

Recording StudyFacts::on_its_clock(Recording video) {
  const std::optional<Origin> at = find(video, 0);
  if (!at && exclusions_.empty()) return video;
  const Recording& whole = at ? footage_[at->recording].recording : whole_recording_of(video);
  for (const auto& [file, frames] : parts_of(whole)) {
    if (file != video.frames.front().file || frames.size() != std::ssize(video.frames)) continue;
    video.frames.assign(whole.frames.begin() + frames.begin, whole.frames.begin() + frames.end);
    video.medium = whole.medium;
    video.dated = whole.dated;
  }
  return video;
}

bool StudyFacts::cannot_place(const Recording& recording) const {
  return std::ranges::any_of(exclusions_, [&](const Exclusion& rule) {
    return rule.kind != Exclusion::Kind::file &&
           !(recording.has_clock() && (recording.dated || rule.kind == Exclusion::Kind::daily));
  });
}

std::set<fs::path> StudyFacts::deleted_stems() const {
  std::set<fs::path> stems;
  for (const auto& [file, at] : by_path_) {
    std::error_code unreadable;
    if (footage_[at.recording].recording.medium == Medium::photos && is_withdrawn(at) && !fs::exists(file, unreadable))
      stems.insert(fs::path(file).replace_extension());
  }
  return stems;
}

std::vector<std::optional<StudyFacts::Origin>> StudyFacts::origins(const Recording& recording) const {
  std::vector<std::optional<Origin>> origins;
  while (origins.size() < recording.frames.size()) {
    const bool starts_file = recording.medium == Medium::photos || origins.empty();
    std::optional<Origin> origin = starts_file ? find(recording, origins.size()) : origins.back();
    if (origin && !starts_file && ++origin->frame == analyses_[origin->recording].observations.size()) origin.reset();
    origins.push_back(origin);
  }
  return origins;
}

std::vector<bool> StudyFacts::excluded(const Recording& recording) const {
  std::vector<bool> excluded;
  for (const std::optional<Origin>& at : origins(recording))
    excluded.push_back(at ? is_withdrawn(*at) : is_withdrawn_and_edited(recording, excluded.size()));

  Footage footage{.recording = recording};
  for (const Frame& frame : recording.frames) {
    const bool starts_file = recording.medium == Medium::photos || footage.stamps.empty();
    footage.stamps.push_back(starts_file ? FileStamp::of(recording.folder / frame.file) : footage.stamps.back());
  }
  for (const int frame : frames_under(exclusions_, footage)) excluded[frame] = true;
  return excluded;
}

KeptPeople StudyFacts::kept_faces(const Recording& photos) const {
  KeptPeople kept;
  for (int frame = 0; const std::optional<Origin>& at : origins(photos)) {
    for (const auto& [who, persons] : kept_persons_) {
      std::vector<KeptFace>& faces = kept[who][frame];
      if (!at) continue;
      const KeptFaces& known = kept_faces_[at->recording].at(who);
      if (known.contains(at->frame)) faces = known.at(at->frame);
    }
    ++frame;
  }
  return kept;
}

void StudyFacts::confirm(const Recording& video, KeptPeople& recognised) const {
  const KeptPeople places = kept_faces(video);
  for (auto& [who, frames] : recognised) {
    for (auto& [frame, faces] : frames) {
      std::erase_if(faces, [&](const KeptFace& face) {
        return std::ranges::none_of(places.at(who).at(frame),
                                    [&](const KeptFace& at) { return share_in(face.box, at.box) > 0.5; });
      });
    }
  }
}

Portraits StudyFacts::known_faces() const {
  Portraits faces;
  for (const auto& [who, persons] : kept_persons_) {
    for (const Person& person : persons) {
      if (MeanFace face = face_of(person, analyses_); !face.direction.empty()) faces.emplace(who, std::move(face));
    }
  }
  return faces;
}

}  // namespace egotrack::redaction
