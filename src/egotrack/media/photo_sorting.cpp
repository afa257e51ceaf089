// Which of a card's photos make a recording together.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <format>
#include <map>
#include <numeric>

#include "egotrack/media/photo_stream.h"

namespace egotrack {
namespace {

using Streams = std::vector<PhotoStream>;

constexpr double kLongestStepS = 600;  // A camera that waits longer for its next photo is not running.
constexpr double kSlackOfPace = 1.5;

// The indices of the frames whose time is their own, in time order.
std::vector<int> by_own_time(const std::vector<Frame>& frames) {
  std::vector<int> order(frames.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](int i) {
    return frames[i].time_source == TimeSource::neighbours || frames[i].time_source == TimeSource::none;
  });
  std::ranges::stable_sort(order, {}, [&](int i) { return frames[i].time_s; });
  return order;
}

// How the photos of some groups fall between each other's.
class Interleaving {
 public:
  // `groups` has a name for each frame. Frames with an empty one are left out.
  Interleaving(const std::vector<Frame>& frames, const std::vector<std::string>& groups) {
    for (const int i : by_own_time(frames)) {
      if (groups[i].empty()) continue;
      Group& group = groups_[groups[i]];
      group.places.push_back(shots_.size());
      shots_.push_back({frames[i].time_s, &group});
    }
    for (auto& [name, group] : groups_) group.pace = pace_of(group);
  }

  // Whether a group is broken into twice while its camera runs.
  bool alternates() const {
    return std::ranges::any_of(groups_, [&](const auto& entry) {
      int breaks = 0;
      for_each_step(entry.second,
                    [&](int from, int to, double step_s) { breaks += to > from + 1 && step_s <= kLongestStepS; });
      return breaks >= 2;
    });
  }

  // Whether two groups each keep a camera's pace at the same time. Photos of one camera that were sorted into several
  // folders alternate too, but each leaves a gap where it was taken out, and they are steadier together than apart.
  bool runs_side_by_side() const {
    constexpr int kLeastPhotos = 5;
    constexpr double kLeastShare = 0.75, kClearlySteadier = 0.2;
    Group all{std::vector<int>(shots_.size())};
    std::iota(all.places.begin(), all.places.end(), 0);
    const Pace together = pace_of(all);
    return std::ranges::any_of(groups_, [&](const auto& entry) {
      const Group& group = entry.second;
      if (together.steady_share > group.pace.steady_share + kClearlySteadier) return false;
      int between = 0, without_gap = 0;
      for_each_step(group, [&](int from, int to, double step_s) {
        for (int other = from + 1; other < to && step_s <= kLongestStepS; ++other) {
          if (kSlackOfPace * shots_[other].group->pace.step_s < group.pace.step_s) continue;
          ++between;
          without_gap += step_s <= kSlackOfPace * group.pace.step_s;
        }
      });
      return 2 * group.pace.step_s <= kLongestStepS && without_gap >= kLeastPhotos &&
             without_gap >= kLeastShare * between;
    });
  }

 private:
  struct Pace {
    double step_s = kLongestStepS;  // The median.
    double steady_share = 0;        // Of the steps, those within a fifth of it.
  };
  struct Group {
    std::vector<int> places;  // Among the shots.
    Pace pace;
  };
  struct Shot {
    double time_s = 0;
    const Group* group = nullptr;
  };

  template <typename Visit>
  void for_each_step(const Group& group, Visit visit) const {
    for (std::size_t next = 1; next < group.places.size(); ++next) {
      const int from = group.places[next - 1], to = group.places[next];
      visit(from, to, shots_[to].time_s - shots_[from].time_s);
    }
  }

  Pace pace_of(const Group& group) const {
    std::vector<double> steps_s;
    for_each_step(group, [&](int, int, double step_s) { steps_s.push_back(step_s); });
    if (steps_s.empty()) return {};
    std::ranges::nth_element(steps_s, steps_s.begin() + steps_s.size() / 2);
    const double median_s = steps_s[steps_s.size() / 2];
    const auto is_steady = [&](double step_s) { return 5 * std::abs(step_s - median_s) <= median_s; };
    return {median_s, 1.0 * std::ranges::count_if(steps_s, is_steady) / steps_s.size()};
  }

  std::map<std::string, Group> groups_;
  std::vector<Shot> shots_;  // In time order.
};

// In the order of their first photos.
std::vector<std::pair<std::string, CardPhotos>> grouped(const CardPhotos& photos,
                                                        const std::vector<std::string>& groups) {
  std::vector<std::pair<std::string, CardPhotos>> parts;
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < photos.size(); ++i) {
    const auto [place, is_new] = places.emplace(groups[i], parts.size());
    if (is_new) parts.emplace_back(groups[i], CardPhotos{});
    parts[place->second].second.push_back(photos[i]);
  }
  return parts;
}

std::string_view name_prefix(const CardFile& photo) {
  return photo.stem().substr(0, photo.stem().find_first_of("0123456789"));
}

// A photo that has lost its EXIF is of the camera that took the others of its kind in its folder.
std::vector<std::string> devices_of(const CardPhotos& photos) {
  std::map<std::pair<std::string_view, std::string_view>, std::string> usual;
  std::vector<std::string> devices;
  for (const CardFile* photo : photos) {
    devices.push_back(photo->camera + photo->device);
    if (!devices.back().empty()) usual.emplace(std::pair(photo->folder(), name_prefix(*photo)), devices.back());
  }
  for (std::size_t i = 0; i < photos.size(); ++i) {
    if (devices[i].empty()) devices[i] = usual[{photos[i]->folder(), name_prefix(*photos[i])}];
  }
  return devices;
}

// The start of every photo's path that is a folder.
std::string common_folder(const CardPhotos& photos) {
  std::string_view folder = photos.front()->folder();
  for (const CardFile* photo : photos)
    folder = folder.substr(0, std::ranges::mismatch(folder, photo->folder()).in1 - folder.begin());
  return std::string(folder.substr(0, folder.rfind('/') + 1));
}

std::string with_word(const std::string& label, std::string_view word) {
  std::string plain;
  for (const unsigned char letter : word) {
    if (std::isalnum(letter)) plain += letter;
    if (!std::isalnum(letter) && !plain.empty() && plain.back() != '-') plain += '-';
  }
  if (plain.ends_with('-')) plain.pop_back();
  return label.empty() || plain.empty() ? label + plain : label + '-' + plain;
}

class StreamSorter {
 public:
  explicit StreamSorter(const CameraSettings& given) : given_(given), zone_(zone_of(given)) {}

  // Each step parts the stream and starts again with every part, or leaves it to the next.
  Streams sort(PhotoStream stream) {
    const Take take = take_in_name_order(stream.photos, given_);
    if (Streams parts = part(stream, take.recording); !parts.empty()) {
      Streams all;
      for (PhotoStream& one : parts) std::ranges::move(sort(std::move(one)), std::back_inserter(all));
      return all;
    }
    return by_zone(std::move(stream), take);
  }

 private:
  static Streams part(const PhotoStream& stream, const Recording& recording) {
    const CardPhotos& photos = stream.photos;
    const auto parts_by = [&](const std::vector<std::string>& groups, auto word_of) {
      Streams parts;
      for (auto& [group, some] : grouped(photos, groups)) {
        const std::string folder = common_folder(some);
        // A folder of its own names it well enough.
        const std::string label =
            folder != common_folder(photos) ? "" : with_word(stream.label, word_of(*some.front()));
        parts.push_back({std::move(some), folder, label});
      }
      return parts;
    };

    const std::vector<std::string> devices = devices_of(photos);
    if (Interleaving(recording.frames, devices).alternates())
      return parts_by(devices, [](const CardFile& photo) { return photo.camera; });

    // The branches of the tree, or in one folder the words that its names begin with.
    const std::size_t start = common_folder(photos).size();
    std::vector<std::string> branches, folders, prefixes;
    for (const CardFile* photo : photos) {
      const std::string_view below = photo->folder().substr(start);
      branches.emplace_back(below.substr(0, below.find('/')));
      folders.push_back(std::string(below) + '/');
      prefixes.push_back(std::string(name_prefix(*photo)) + '*');
    }
    const Interleaving of_folders(recording.frames, folders);
    if (recording.dated ? of_folders.runs_side_by_side() : of_folders.alternates())
      return parts_by(branches, [](const CardFile&) { return ""; });
    if (Interleaving(recording.frames, prefixes).runs_side_by_side()) return parts_by(prefixes, name_prefix);
    return {};
  }

  // The wearer's offset at a photo, if it is known.
  std::optional<double> offset_at(const CardFile& photo, const Take& take, const Frame& frame) const {
    if (take.in_utc) return zone_.offset_s(frame.time_s);
    const Exif& exif = photo.clues.exif;
    if (frame.time_source != TimeSource::exif || !exif.zone_s || !exif.taken_s) return std::nullopt;
    return given_.zone.empty() ? *exif.zone_s : zone_.offset_s(*exif.taken_s - *exif.zone_s);
  }

  // A recording has one offset from UTC. After a change, a new one begins with the first long pause.
  Streams by_zone(PhotoStream stream, const Take& take) const {
    const std::vector<Frame>& frames = take.recording.frames;
    std::map<double, std::string> starts;  // Of the later recordings, with their dates.
    std::optional<double> offset_s, before_s, pause_end_s;
    for (const int i : by_own_time(frames)) {
      const double time_s = frames[i].time_s;
      if (before_s && time_s - *before_s >= kLongPauseS) pause_end_s = time_s;
      before_s = time_s;
      const std::optional<double> now_s = offset_at(*stream.photos[i], take, frames[i]);
      if (!now_s) continue;
      if (offset_s && now_s != offset_s && pause_end_s) {
        const double local_s = take.in_utc ? time_s + *now_s : *stream.photos[i]->clues.exif.taken_s;
        const std::chrono::sys_seconds local{std::chrono::seconds(std::llround(local_s))};
        starts[*pause_end_s] = std::format("{:%F}", local);
      }
      if (!offset_s || pause_end_s) offset_s = now_s;
      pause_end_s.reset();
    }
    if (starts.empty()) return {std::move(stream)};

    std::vector<std::string> dates;
    for (const Frame& frame : frames) {
      const auto next = starts.upper_bound(frame.time_s);
      dates.push_back(next == starts.begin() ? "" : std::prev(next)->second);
    }
    Streams parts;
    for (auto& [date, some] : grouped(stream.photos, dates))
      parts.push_back({std::move(some), stream.folder, with_word(stream.label, date)});
    return parts;
  }

  const CameraSettings& given_;
  Zone zone_;
};

}  // namespace

std::vector<PhotoStream> sort_into_streams(const CardPhotos& photos, const CameraSettings& given) {
  return photos.empty() ? Streams{} : StreamSorter(given).sort({photos});
}

}  // namespace egotrack
