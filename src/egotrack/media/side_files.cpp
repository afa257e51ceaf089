#include "egotrack/media/side_files.h"

#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/core/letter_case.h"
#include "egotrack/media/photo_format.h"

namespace egotrack {

std::map<std::string, std::string> names_in_any_case(const std::filesystem::path& folder) {
  std::map<std::string, std::string> names;
  std::error_code closed;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder, closed)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.')) names.emplace(lower_case(name), name);
  }
  return names;
}

std::string read_side_file(const std::filesystem::path& file, int most_mb) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (!error && size > std::uintmax_t{1'000'000} * most_mb)
    throw Error(std::format("{} is over the limit of {} MB. Is it the camera's?", file.string(), most_mb));
  std::string bytes = error ? "" : read_head(file, size);
  if (bytes.size() != size) throw Error(std::format("{} cannot be read. Check its permissions.", file.string()));
  return bytes;
}

}  // namespace egotrack
