#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <string>

namespace egotrack {

// A file with a fingerprint of each file that a command wrote, by which a later run knows its own from the user's.
class Ledger {
 public:
  using Fingerprint = std::function<std::string(const std::filesystem::path&)>;

  Ledger() = default;
  Ledger(std::filesystem::path file, Fingerprint fingerprint);

  // Takes in what another ledger knows, if it exists.
  void trust(const std::filesystem::path& other);
  // Whether the file is absent, empty, or as an earlier run left it.
  bool may_replace(const std::filesystem::path& file) const;
  // Lets a later run replace or remove the file. If this fails, that run refuses to, which harms nothing.
  void note_written(const std::filesystem::path& file) const;

 private:
  std::filesystem::path file_;
  Fingerprint fingerprint_;
  std::set<std::string> known_;
};

}  // namespace egotrack
