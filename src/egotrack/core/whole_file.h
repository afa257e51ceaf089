#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string_view>

namespace egotrack {

// Writes a file whole or not at all: until `write` has returned and the disk holds all that it wrote, `path` keeps what
// it had. Throws Error, naming the file and the cause, if it cannot be written.
void write_whole_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);
void write_whole_file(const std::filesystem::path& path, std::string_view contents);

// Removes the drafts that killed writers have left in a folder. Nobody else may be writing there.
void remove_drafts(const std::filesystem::path& folder);

}  // namespace egotrack
