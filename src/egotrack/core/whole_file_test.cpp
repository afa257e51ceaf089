#include "egotrack/core/whole_file.h"

#include <gtest/gtest.h>

#include <fstream>

#include "egotrack/core/errors.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

TEST(WholeFile, AFailedWriteLeavesTheOldFileAndNothingElse) {
  const fs::path folder = fs::temp_directory_path() / ("egotrack-whole-file-" + std::to_string(::getpid()));
  EXPECT_THROW(write_whole_file(folder / "a.txt", "no such folder"), Error);

  fs::create_directory(folder);
  write_whole_file(folder / "a.txt", "old");
  const auto run_out_of_room = [](std::ostream& out) { (out << "new").setstate(std::ios::badbit); };
  EXPECT_THROW(write_whole_file(folder / "a.txt", run_out_of_room), Error);

  std::string kept;
  std::ifstream(folder / "a.txt") >> kept;
  EXPECT_EQ(kept, "old");
  EXPECT_EQ(fs::remove_all(folder), 2);
}

}  // namespace
}  // namespace egotrack
