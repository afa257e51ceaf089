#pragma once

#include <string>

namespace egotrack {

// A file or folder that a batch went on without, or used only in part.
struct FailedFile {
  std::string file;
  std::string cause;  // With the way out. It does not name the file again.

  // From an Error's message, which may begin with the file.
  static FailedFile from_message(const std::string& file, const std::string& message) {
    return {file, message.starts_with(file + ' ') ? "it" + message.substr(file.size()) : message};
  }
};

}  // namespace egotrack
