#include "egotrack/models/model_set.h"

#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <format>
#include <fstream>

#include "egotrack/core/errors.h"
#include "egotrack/models/model_files.h"

namespace egotrack {

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  std::string text;
  for (const unsigned char byte : digest) text += std::format("{:02x}", byte);
  return text;
}

std::string read_model_file(const std::filesystem::path& path) {
  constexpr std::uintmax_t largest = 1U << 30;
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(path, failure);
  if (!failure && size > largest)
    throw Error(std::format("{}: over 1 GB, so not one of egotrack's models. {}", path.string(), kHowToGetModels));
  std::string bytes(failure ? 0 : size, '\0');
  if (failure || !std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    const std::string cause = failure ? failure.message() : "cannot be read";
    throw Error(std::format("{}: {}. {}", path.string(), cause, kHowToGetModels));
  }
  return bytes;
}

ModelFile ModelFile::at(const std::filesystem::path& path) { return {path, egotrack::sha256(read_model_file(path))}; }

bool ModelSet::has(std::string_view file_name) const {
  return std::ranges::any_of(files, [&](const ModelFile& file) { return file.path.filename() == file_name; });
}

bool ModelSet::finds_bodies() const { return has(kYoloxFile) && has(kOsnetFile); }

const std::filesystem::path& ModelSet::path(std::string_view file_name) const {
  const auto file = std::ranges::find_if(files, [&](const ModelFile& one) { return one.path.filename() == file_name; });
  if (file == files.end()) throw std::invalid_argument(std::format("the {} models have no {}", name, file_name));
  return file->path;
}

bool ModelSet::continues(const ModelSet& earlier) const {
  return std::ranges::all_of(earlier.files, [&](const ModelFile& file) {
    // VitTrack leaves no observations.
    return file.path.filename() == kVittrackFile || std::ranges::count(files, file.sha256, &ModelFile::sha256) > 0;
  });
}

}  // namespace egotrack
