#include "egotrack/jobs/export_folder.h"

#include <format>
#include <fstream>

#include "egotrack/core/errors.h"

namespace egotrack {

void make_export_folder(const std::filesystem::path& folder) {
  std::error_code failure;
  create_directories(folder, failure);
  if (!failure) return;
  throw Error(std::format("{}: cannot be made a folder ({}). Give another to -o.", folder.string(), failure.message()));
}

void check_replaceable(const std::filesystem::path& file, std::string_view signature) {
  if (std::error_code absent; !is_regular_file(file, absent)) return;
  std::string opening(200, '\0');
  std::ifstream(file, std::ios::binary).read(opening.data(), std::ssize(opening));
  if (opening.find(signature) != std::string::npos) return;
  throw Error(
      std::format("{}: was saved by another program, and may hold your work. Move it, or give another folder to -o.",
                  file.string()));
}

}  // namespace egotrack
