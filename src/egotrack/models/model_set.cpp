#include "egotrack/models/model_set.h"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <format>
#include <fstream>
#include <memory>

#include "egotrack/core/errors.h"
#include "egotrack/models/model_files.h"

namespace egotrack {

namespace {

using Digest = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

std::string in_hexadecimal(const Digest& digest) {
  std::string text;
  for (const unsigned char byte : digest) text += std::format("{:02x}", byte);
  return text;
}

Error unreadable_model(const std::filesystem::path& path, const std::string& cause = "cannot be read") {
  return Error(std::format("{}: {}. {}", path.string(), cause, kHowToGetModels));
}

// In pieces, since fresh pages for a whole file would take longer than hashing it.
void read_pieces(const std::filesystem::path& path, const auto& take) {
  std::ifstream file = open_model_file(path);
  std::string piece(1 << 16, '\0');
  while (file.read(piece.data(), std::ssize(piece)).gcount() > 0)
    take(std::string_view(piece).substr(0, file.gcount()));
  if (file.bad()) throw unreadable_model(path);
}

}  // namespace

std::string sha256(std::string_view bytes) {
  Digest digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return in_hexadecimal(digest);
}

std::ifstream open_model_file(const std::filesystem::path& path) {
  constexpr std::uintmax_t kLargest = 1U << 30;
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(path, failure);
  if (failure) throw unreadable_model(path, failure.message());
  if (size > kLargest) throw unreadable_model(path, "over 1 GB, so not one of egotrack's models");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw unreadable_model(path);
  return file;
}

std::string read_model_file(const std::filesystem::path& path) {
  std::string bytes;
  read_pieces(path, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

ModelFile ModelFile::at(const std::filesystem::path& path) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  if (!hash || !EVP_DigestInit(hash.get(), EVP_sha256())) throw std::runtime_error("OpenSSL offers no SHA-256.");
  read_pieces(path, [&](std::string_view piece) { EVP_DigestUpdate(hash.get(), piece.data(), piece.size()); });
  Digest digest{};
  EVP_DigestFinal(hash.get(), digest.data(), nullptr);
  return {path, in_hexadecimal(digest)};
}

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
