// A copy has the bytes of its original, and does not claim another moment. Where the original cannot be read, as on an
// unplugged card, its size stands for its bytes.

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <unordered_map>

#include "egotrack/jobs/intake_photo.h"

namespace egotrack {
namespace {

// A photo, with a mark of its content that is read when it is first wanted.
class MarkedPhoto {
 public:
  explicit MarkedPhoto(const PhotoFacts& facts) : facts_(&facts) {}

  const PhotoFacts* operator->() const { return facts_; }
  const PhotoFacts& operator*() const { return *facts_; }

  // Nothing if the file is no longer the one that is meant.
  std::optional<std::size_t> mark() {
    if (!std::exchange(read_, true) && FileStamp::of(facts_->path).bytes == facts_->stamp.bytes)
      mark_ = content_mark(facts_->path, facts_->stamp.bytes);
    return mark_;
  }

 private:
  const PhotoFacts* facts_;
  bool read_ = false;
  std::optional<std::size_t> mark_;
};

// "a (1).jpg" and "a - Copy.jpg" after "a.jpg", but not "a1.jpg".
bool is_named_after(const PhotoFacts& copy, const PhotoFacts& original) {
  const std::string_view stem = original.name().substr(0, original.name().rfind('.'));
  return copy.name().starts_with(stem) && copy.name().find_first_of(" (", stem.size()) == stem.size();
}

class Originals {
 public:
  struct Match {
    const PhotoFacts* original = nullptr;
    bool sure = false;  // Equal bytes alone are not, as frames that were cut from a still scene have them too.
  };

  void add(const MarkedPhoto& photo) {
    const int number = photos_.size();
    photos_.push_back(photo);
    index_.add(*photo, number);
    by_path_.emplace(photo->path, &*photo);
    unmarked_[photo->stamp.bytes].push_back(number);
    if (!photo->time.local_s) untimed_sizes_.insert(photo->stamp.bytes);
  }

  Match match(MarkedPhoto& photo) {
    if (photo->stamp.bytes <= 0) return {};
    Match best;
    for (const int number : candidates(photo)) {
      MarkedPhoto& other = photos_[number];
      const std::optional<bool> together = same_moment(*photo, *other);
      if (other->stamp.bytes != photo->stamp.bytes || together == false) continue;
      if (other.mark() ? other.mark() != photo.mark() : !together && photo->name() != other->name()) continue;
      if (together || is_named_after(*photo, *other)) return {&*other, true};
      if (!best.original && photo->folder() != other->folder()) best = {&*other};
    }
    return best;
  }

  const PhotoFacts* at(const std::string& path) const {
    const auto found = by_path_.find(path);
    return found == by_path_.end() ? nullptr : found->second;
  }

 private:
  // Files are opened for their content only where a time cannot tell them apart.
  std::vector<int> candidates(MarkedPhoto& photo) {
    constexpr std::size_t kMostOfOneContent = 16;
    std::vector<int> numbers = index_.alike(*photo);
    const auto of_size = unmarked_.find(photo->stamp.bytes);
    if (of_size == unmarked_.end() || (photo->time.local_s && !untimed_sizes_.contains(of_size->first))) return numbers;
    for (const int number : std::exchange(of_size->second, {})) {
      const std::optional<std::size_t> mark = photos_[number].mark();
      if (mark && by_mark_[*mark].size() < kMostOfOneContent) by_mark_[*mark].push_back(number);
    }
    if (photo.mark()) std::ranges::copy(by_mark_[*photo.mark()], std::back_inserter(numbers));
    return numbers;
  }

  std::vector<MarkedPhoto> photos_;
  PhotoIndex index_;
  std::unordered_map<std::string_view, const PhotoFacts*> by_path_;
  std::unordered_map<std::int64_t, std::vector<int>> unmarked_;  // By size.
  std::unordered_map<std::size_t, std::vector<int>> by_mark_;
  std::set<std::int64_t> untimed_sizes_;
};

using FolderOfPhotos = std::vector<IntakePhoto*>;

// The fuller of two is the original, and of equals the one that was named first or has the shorter path.
std::vector<FolderOfPhotos> folders_by_rank(std::span<IntakePhoto> photos) {
  std::map<std::string_view, FolderOfPhotos> by_path;
  std::map<const Source*, std::ptrdiff_t> counts;
  for (IntakePhoto& photo : photos) {
    ++counts[photo.source];
    if (!photo.owner) by_path[photo.folder()].push_back(&photo);
  }
  std::vector<FolderOfPhotos> folders;
  for (auto& [path, folder] : by_path) {
    std::ranges::stable_sort(folder, {}, [](const IntakePhoto* photo) { return photo->path.size(); });
    folders.push_back(std::move(folder));
  }
  std::ranges::stable_sort(folders, {}, [&](const FolderOfPhotos& folder) {
    const Source* source = folder.front()->source;
    return std::tuple(-counts[source], source, -std::ssize(folder), folder.front()->folder().size());
  });
  return folders;
}

void mark_folder(const FolderOfPhotos& folder, Originals& originals) {
  constexpr std::size_t kFewestDistinct = 3;
  std::vector<MarkedPhoto> marked;
  std::vector<const PhotoFacts*> matches;
  for (const IntakePhoto* photo : folder) matches.push_back(originals.match(marked.emplace_back(*photo)).original);
  std::set distinct(matches.begin(), matches.end());
  distinct.erase(nullptr);
  const bool mostly_copies = 2 * std::ranges::count(matches, nullptr) <= std::ssize(matches);
  const std::string copied_from(mostly_copies ? (*std::ranges::find_if(matches, std::identity()))->folder() : "");

  for (std::size_t i = 0; i < folder.size(); ++i) {
    IntakePhoto& photo = *folder[i];
    auto [original, sure] = originals.match(marked[i]);
    if (!sure && !mostly_copies && distinct.size() < kFewestDistinct) original = nullptr;
    // Copying that was stopped leaves a file cut short.
    if (const PhotoFacts* whole = originals.at(copied_from + std::string(photo.name())); !original && whole) {
      const bool shorter = photo.stamp.bytes < whole->stamp.bytes || photo.stamp.bytes == 0;
      if (shorter && content_mark(photo.path, photo.stamp.bytes) == content_mark(whole->path, photo.stamp.bytes))
        original = whole;
    }
    if (original) photo.original = original->path;
    if (!original) originals.add(marked[i]);
  }
}

}  // namespace

void mark_copied_photos(std::span<IntakePhoto> photos, std::span<const KnownFootage> known) {
  if (std::ranges::all_of(photos, &IntakePhoto::owner)) return;
  Originals originals;
  std::set<const KnownFootage*> present;
  for (const IntakePhoto& photo : photos) {
    if (!photo.owner) continue;
    originals.add(MarkedPhoto(photo));
    present.insert(photo.owner);
  }
  std::deque<PhotoFacts> elsewhere;
  for (const KnownFootage& recording : known) {
    if (present.contains(&recording) || recording.footage.recording.medium != Medium::photos) continue;
    for (int frame = 0; frame < std::ssize(recording.footage.stamps); ++frame)
      originals.add(MarkedPhoto(elsewhere.emplace_back(photo_facts(recording.footage, frame))));
  }
  for (const FolderOfPhotos& folder : folders_by_rank(photos)) mark_folder(folder, originals);
}

}  // namespace egotrack
