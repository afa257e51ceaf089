#include "egotrack/core/data_folder.h"

#include <dlfcn.h>

namespace egotrack {

const std::filesystem::path& data_folder() {
  static const std::filesystem::path folder = [] {
    static const char anchor = 0;
    Dl_info holder{};
    dladdr(&anchor, &holder);
    return std::filesystem::weakly_canonical(holder.dli_fname).parent_path().parent_path() / "share/egotrack";
  }();
  return folder;
}

}  // namespace egotrack
