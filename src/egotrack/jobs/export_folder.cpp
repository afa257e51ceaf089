#include "egotrack/jobs/export_folder.h"

#include <format>
#include <fstream>

#include "egotrack/core/errors.h"
#include "egotrack/models/model_files.h"

namespace egotrack {

void make_export_folder(const std::filesystem::path& folder) {
  std::error_code failure;
  create_directories(folder, failure);
  if (!failure) return;
  throw Error(std::format("{}: cannot be made a folder ({}). Give another to -o.", folder.string(), failure.message()));
}

Ledger export_ledger(const std::filesystem::path& folder, const std::string& owner) {
  // Of all its bytes, since a correction may change one digit anywhere.
  const auto fingerprint = [owner](const std::filesystem::path& file) {
    constexpr std::size_t kPieceBytes = 1 << 20;
    std::string digests = owner, piece(kPieceBytes, ' ');
    for (std::ifstream in(file, std::ios::binary); in.read(piece.data(), std::ssize(piece)).gcount() > 0;) {
      digests += sha256(std::string_view(piece).substr(0, in.gcount()));
    }
    return sha256(digests);
  };
  return {folder / ".egotrack-exported", fingerprint};
}

void check_replaceable(const std::filesystem::path& file, const Ledger& ledger) {
  if (ledger.may_replace(file)) return;
  throw Error(
      std::format("{}: was changed since its export, or comes from elsewhere, and may hold your work. Move it, or give "
                  "another folder to -o.",
                  file.string()));
}

}  // namespace egotrack
