#include "egotrack/jobs/ledger.h"

#include <fstream>
#include <iterator>
#include <utility>

namespace egotrack {

Ledger::Ledger(std::filesystem::path file, Fingerprint fingerprint)
    : file_(std::move(file)), fingerprint_(std::move(fingerprint)) {
  trust(file_);
}

void Ledger::trust(const std::filesystem::path& other) {
  std::ifstream lines(other);
  known_.insert(std::istream_iterator<std::string>(lines), std::istream_iterator<std::string>());
}

bool Ledger::may_replace(const std::filesystem::path& file) const {
  std::error_code absent;
  return !is_regular_file(file, absent) || std::filesystem::is_empty(file, absent) ||
         known_.contains(fingerprint_(file));
}

void Ledger::note_written(const std::filesystem::path& file) const {
  std::ofstream(file_, std::ios::app) << fingerprint_(file) + '\n';
}

}  // namespace egotrack
