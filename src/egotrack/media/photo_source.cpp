#include "egotrack/media/photo_source.h"

#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/media/photo_format.h"
#include "egotrack/media/pictures.h"

namespace egotrack {
namespace {

constexpr std::uintmax_t kMaxFileBytes = 256'000'000;

std::string read_bytes(const std::filesystem::path& file) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error) throw Error(std::format("the file cannot be read ({}); check that it is still there", error.message()));
  if (size == 0) throw Error("the file is empty; copy it from the camera again");
  if (size > kMaxFileBytes)
    throw Error(std::format("the file is over the limit of {} MB; use a smaller copy", kMaxFileBytes / 1'000'000));
  std::string bytes = read_head(file, size);
  if (bytes.size() < size) throw Error("the file cannot be read; check its permissions and its disk");
  return bytes;
}

}  // namespace

Picture read_photo(const std::filesystem::path& file, int long_side) {
  const std::string bytes = read_bytes(file);
  return format_of(bytes).decode(bytes, long_side);
}

PhotoSource::PhotoSource(const Recording& recording) {
  for (const Frame& frame : recording.frames) photos_.push_back({recording.folder / frame.file, frame.turn});
}

Picture PhotoSource::read(int frame, int long_side) const {
  const auto& [file, turn] = photos_.at(frame);
  return turned_picture(read_photo(file, long_side), turn);
}

}  // namespace egotrack
