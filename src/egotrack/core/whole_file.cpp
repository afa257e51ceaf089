#include "egotrack/core/whole_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <format>
#include <fstream>
#include <system_error>

#include "egotrack/core/errors.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDraftExtension = ".egotrack-draft";

// Without this, a power cut can leave the new name on the disk but not the new contents.
bool reach_disk(const fs::path& path) {
  const int file = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (file < 0) return false;
  const bool reached = ::fsync(file) == 0;
  return ::close(file) == 0 && reached;
}

}  // namespace

void write_whole_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  const auto require = [&](bool done) {
    if (done) return;
    throw Error(std::format("{} cannot be written: {}. Check that its folder exists, is yours and has room.",
                            path.string(), std::generic_category().message(errno)));
  };
  // The process's number keeps two writers of one file apart.
  const fs::path draft =
      path.parent_path() / std::format(".{}.{}{}", path.filename().string(), ::getpid(), kDraftExtension);
  try {
    std::ofstream out(draft, std::ios::binary);
    require(out.is_open());
    write(out);
    out.close();
    require(out.good() && reach_disk(draft) && ::rename(draft.c_str(), path.c_str()) == 0);
  } catch (...) {
    ::unlink(draft.c_str());
    throw;
  }
}

void write_whole_file(const fs::path& path, std::string_view contents) {
  write_whole_file(path, [&](std::ostream& out) { out << contents; });
}

void remove_drafts(const fs::path& folder) {
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (file.extension() == kDraftExtension) fs::remove(file);
  }
}

}  // namespace egotrack
