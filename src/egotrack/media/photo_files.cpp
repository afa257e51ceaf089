#include "egotrack/media/photo_files.h"

#include <algorithm>
#include <format>
#include <set>

#include "egotrack/core/errors.h"
#include "egotrack/media/video.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string_view>;

constexpr int kMaxFolderDepth = 64;

const Names photo_extensions{".avif", ".bmp", ".heic", ".heif", ".jfif", ".jpe",  ".jpeg",
                             ".jpg",  ".pgm", ".png",  ".ppm",  ".tif",  ".tiff", ".webp"};
const Names unread_picture_extensions{".arw", ".cr2", ".cr3", ".dng", ".gif", ".gpr", ".insp",
                                      ".jp2", ".jxl", ".nef", ".orf", ".raf", ".raw", ".rw2"};
// The two sizes are an Autographer's small copies. A card's own folders are often closed to its user.
const Names thumbnail_folders{
    "lost+found", "system volume information", "256_192", "640_480", "@eadir", "__macosx", "$recycle.bin", "thumbnails",
    "thumbs"};

std::string lower_case(std::string text) {
  for (char& letter : text)
    if ('A' <= letter && letter <= 'Z') letter += 'a' - 'A';
  return text;
}

bool has_extension(const fs::path& file, const Names& extensions) {
  return extensions.contains(lower_case(file.extension().string()));
}

bool is_thumbnail(const fs::path& file) {
  const std::string stem = lower_case(file.stem().string());
  return stem.ends_with("thumb") || stem.ends_with("thumbnail") || stem.starts_with("thumb_");
}

// Pads every number, so that text order is numeric order.
std::string sort_key(const std::string& name) {
  constexpr std::size_t width = 20;
  std::string key;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
    if (digits > 0) key.append(width - std::min(digits, width), '0');
    const std::size_t length = std::max<std::size_t>(digits, 1);
    key.append(name, at, length);
    at += length;
  }
  return lower_case(key);
}

struct Listing {
  std::set<std::pair<std::string, std::string>> photos, videos;  // Each after its sort key.
  std::set<fs::path> visited;                                    // Links can lead to a folder twice.
  std::vector<fs::path> unread;
  std::vector<FailedFile>* unreadable = nullptr;
};

void list(const fs::path& root, const fs::path& sub_folder, Listing& listing) {
  if (std::ranges::distance(sub_folder) > kMaxFolderDepth) {
    throw Error(std::format("{} lies over the limit of {} folders deep: move it higher up",
                            (root / sub_folder).string(), kMaxFolderDepth));
  }
  if (!listing.visited.insert(fs::canonical(root / sub_folder)).second) return;
  std::set<fs::path> deeper;
  std::error_code closed;
  const fs::directory_iterator entries(root / sub_folder, closed);
  if (closed) {
    throw Error(
        std::format("{} cannot be read ({}): check its permissions", (root / sub_folder).string(), closed.message()));
  }
  for (const fs::directory_entry& entry : entries) {
    const std::string name = entry.path().filename().string();
    const fs::path relative = sub_folder / name;
    std::error_code broken_link;  // It is listed, and then reported as a photo that cannot be read.
    if (name.starts_with('.') || entry.is_other(broken_link)) continue;
    if (entry.is_directory(broken_link)) {
      if (!thumbnail_folders.contains(lower_case(name))) deeper.insert(relative);
    } else if (has_extension(relative, photo_extensions) && !is_thumbnail(relative)) {
      listing.photos.emplace(sort_key(relative.generic_string()), relative.generic_string());
    } else if (is_video(entry.path())) {
      listing.videos.emplace(sort_key(relative.generic_string()), relative.generic_string());
    } else if (has_extension(relative, unread_picture_extensions)) {
      listing.unread.push_back(relative);
    }
  }
  for (const fs::path& folder : deeper) {
    try {
      list(root, folder, listing);
    } catch (const std::runtime_error& error) {
      if (!listing.unreadable) throw;
      listing.unreadable->push_back(FailedFile::from_message(root / folder, error.what()));
    }
  }
}

PhotoFiles single_file(const fs::path& file) {
  if (!(has_extension(file, photo_extensions) || is_video(file)) || !fs::is_regular_file(file))
    throw Error(std::format("{} is not a photo or a video: give one, or a folder of them", file.string()));
  PhotoFiles found{file.stem().string(), fs::canonical(fs::absolute(file).parent_path())};
  (is_video(file) ? found.videos : found.files).push_back(file.filename().string());
  return found;
}

PhotoFiles files_under(const fs::path& folder, std::vector<FailedFile>* unreadable) {
  Listing listing{.unreadable = unreadable};
  list(folder, {}, listing);
  if (listing.photos.empty() && listing.videos.empty())
    throw Error(
        std::format("{} holds no photos or videos: give a folder of JPEG, PNG, HEIC, WebP, TIFF, BMP or video files",
                    folder.string()));
  const fs::path place = fs::canonical(folder);
  PhotoFiles found{.name = place.filename().string(), .folder = place};
  for (const auto& [key, file] : listing.photos) found.files.push_back(file);
  if (listing.videos.empty() && listing.unread.empty()) return found;

  std::set<fs::path> stems;
  for (fs::path file : found.files) stems.insert(file.replace_extension());
  const auto lacks_photo = [&](fs::path file) { return !stems.contains(file.replace_extension()); };
  for (const auto& [key, file] : listing.videos) {
    if (lacks_photo(file)) found.videos.push_back(file);
  }
  found.unread = std::ranges::count_if(listing.unread, lacks_photo);
  return found;
}

}  // namespace

PhotoFiles find_photos(const fs::path& path, std::vector<FailedFile>* unreadable) {
  try {
    if (!fs::exists(path))
      throw Error(std::format("{} does not exist: give a video or a folder of photos", path.string()));
    return fs::is_directory(path) ? files_under(path, unreadable) : single_file(path);
  } catch (const fs::filesystem_error& error) {
    throw Error(std::format("{} cannot be read ({}): check its permissions",
                            (error.path1().empty() ? path : error.path1()).string(), error.code().message()));
  }
}

}  // namespace egotrack
