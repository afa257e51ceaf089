// The one walk through a tree of folders, and the roles that names alone give to files.

#include <algorithm>
#include <format>
#include <set>

#include "egotrack/core/errors.h"
#include "egotrack/core/letter_case.h"
#include "egotrack/media/card.h"
#include "egotrack/media/video.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string_view>;

constexpr int kMaxFolderDepth = 64;

const Names kPhotoExtensions{".avif", ".bmp", ".heic", ".heif", ".hif", ".jfif", ".jpe", ".jpeg",
                             ".jpg",  ".pgm", ".png",  ".ppm",  ".tif", ".tiff", ".webp"};
const Names kUnreadExtensions{".arw", ".cr2", ".cr3", ".dng", ".gif", ".gpr", ".insp",
                              ".jp2", ".jxl", ".nef", ".orf", ".raf", ".raw", ".rw2"};
const Names kSystemFolders{"$recycle.bin", "@eadir", "__macosx", "lost+found", "system volume information"};
// The two sizes are an Autographer's.
const Names kThumbnailFolders{"256_192", "640_480", "thumbnails", "thumbs"};

// What a folder makes of all that lies in it.
enum class Shelf { footage, thumbnails, hidden };

Shelf shelf_of(const std::string& name, Shelf above) {
  const std::string plain = lower_case(name);
  if (name.starts_with('.') || kSystemFolders.contains(plain)) return Shelf::hidden;
  return std::max(above, kThumbnailFolders.contains(plain) ? Shelf::thumbnails : Shelf::footage);
}

Role role_on(Shelf shelf, const fs::path& file) {
  if (shelf == Shelf::hidden || file.filename().native().starts_with('.')) return Role::hidden;
  const Role role = role_by_extension(file);
  if (shelf == Shelf::thumbnails) return role == Role::video ? Role::proxy : Role::thumbnail;
  const std::string stem = lower_case(file.stem());
  const bool thumbnail = stem.ends_with("thumb") || stem.ends_with("thumbnail") || stem.starts_with("thumb_");
  return role == Role::photo && thumbnail ? Role::thumbnail : role;
}

// Pads every number, so that text order is numeric order.
std::string sort_key(const std::string& name) {
  constexpr std::size_t kWidth = 20;
  std::string key;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
    if (digits > 0) key.append(kWidth - std::min(digits, kWidth), '0');
    const std::size_t length = std::max<std::size_t>(digits, 1);
    key.append(name, at, length);
    at += length;
  }
  return lower_case(key);
}

class FolderWalk {
 public:
  explicit FolderWalk(fs::path root) : root_(std::move(root)) {}

  Card list(Depth depth) {
    visit({}, Shelf::footage);
    // Folders of footage come first, so that one which is also linked from a hidden place is read.
    while (depth == Depth::tree && !waiting_.empty()) {
      const auto [shelf, folder] = waiting_.extract(waiting_.begin()).value();
      try {
        visit(folder, shelf);
      } catch (const std::runtime_error& error) {
        if (shelf == Shelf::footage) card_.unreadable.push_back(FailedFile::from_message(root_ / folder, error.what()));
      }
    }
    std::ranges::sort(found_);
    card_.folder = fs::canonical(root_);
    card_.files.reserve(found_.size());
    for (auto& [key, path, role] : found_) card_.files.push_back({std::move(path), role});
    return std::move(card_);
  }

 private:
  void visit(const fs::path& folder, Shelf shelf) {
    const fs::path place = folder.empty() ? root_ : root_ / folder;
    if (std::ranges::distance(folder) > kMaxFolderDepth) {
      throw Error(
          std::format("{} lies over the limit of {} folders deep: move it higher up", place.string(), kMaxFolderDepth));
    }
    std::error_code closed;
    const fs::directory_iterator entries(place, closed);
    if (closed)
      throw Error(std::format("{} cannot be read ({}): check its permissions", place.string(), closed.message()));
    if (!visited_.insert(fs::canonical(place)).second) return;

    for (const fs::directory_entry& entry : entries) {
      const fs::path name = entry.path().filename();
      std::error_code broken_link;  // It is listed, and then reported as a photo that cannot be read.
      const bool hidden_link = name.native().starts_with('.') && entry.is_symlink(broken_link);
      if (entry.is_directory(broken_link) && !hidden_link) {
        waiting_.emplace(shelf_of(name, shelf), folder / name);
      } else {
        const std::string path = (folder / name).generic_string();
        found_.emplace_back(sort_key(path), path,
                            entry.is_other(broken_link) ? Role::other : role_on(shelf, entry.path()));
      }
    }
  }

  fs::path root_;
  Card card_;
  std::set<std::pair<Shelf, fs::path>> waiting_;
  std::set<fs::path> visited_;                                     // Links can lead to a folder twice.
  std::vector<std::tuple<std::string, std::string, Role>> found_;  // Each after its sort key.
};

}  // namespace

Role role_by_extension(const fs::path& file) {
  const std::string extension = lower_case(file.extension());
  if (kPhotoExtensions.contains(extension)) return Role::photo;
  if (kUnreadExtensions.contains(extension)) return Role::unread;
  if (extension == ".thm") return Role::thumbnail;
  if (extension == ".lrv" || extension == ".lrf") return Role::proxy;
  return is_video(file) ? Role::video : Role::other;
}

Card list_folder(const fs::path& folder, Depth depth) { return FolderWalk(folder).list(depth); }

}  // namespace egotrack
