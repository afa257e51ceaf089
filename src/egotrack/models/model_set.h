#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace egotrack {

struct ModelFile {
  std::filesystem::path path;
  std::string sha256;

  // Reads the file to hash it.
  static ModelFile at(const std::filesystem::path& path);
};

// The networks that find and recognise people. open_models() in model_store.h makes one.
struct ModelSet {
  // A user's folder holds networks of the standard kind, perhaps with other weights.
  enum class Kind { standard, bundled };

  Kind kind = Kind::standard;
  std::string name;              // "standard", "bundled" or the folder's absolute path. Choosing it gives this set.
  std::vector<ModelFile> files;  // Those in use.
  std::string notice;            // One line for the user when this is not the set that was wanted. Else empty.

  // Only the files for faces are always there.
  bool has(std::string_view file_name) const;
  bool finds_bodies() const;
  const std::filesystem::path& path(std::string_view file_name) const;

  // Whether what this set observes can be compared with what `earlier` did: it has each of that set's detectors and
  // embedders, with the same weights, wherever they lie. It may have more, and must then be recorded before it is used.
  bool continues(const ModelSet& earlier) const;
};

}  // namespace egotrack
