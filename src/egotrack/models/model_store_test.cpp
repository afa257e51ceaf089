#include "egotrack/models/model_store.h"

#include <gtest/gtest.h>
#include <httplib.h>
#include <unistd.h>

#include <atomic>
#include <format>
#include <set>
#include <thread>

#include "egotrack/core/errors.h"
#include "egotrack/core/whole_file.h"
#include "egotrack/models/model_files.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

std::string contents_of(const std::string& file_name) { return file_name + std::string(50'000, 'w'); }

Names names_in(const fs::path& folder) {
  Names names;
  if (fs::exists(folder))
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) names.insert(entry.path().filename());
  return names;
}

std::string refusal(const auto& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was refused";
}

// A store whose files, with made-up contents, come from a server on loopback. The first part of an address says how the
// server behaves.
class Store : public testing::Test {
 protected:
  void SetUp() override {
    setenv("no_proxy", "*", 1);
    server_.Get("/:manner/:name", [this](const httplib::Request& request, httplib::Response& response) {
      ++requests;
      const std::string manner = request.path_params.at("manner"), name = request.path_params.at("name");
      const auto half = [name](std::size_t, std::size_t, httplib::DataSink& sink) {
        sink.write(contents_of(name).data(), 20'000);
        return false;
      };
      if (manner == "good") response.set_content(contents_of(name), "application/octet-stream");
      if (manner == "moved") response.set_redirect("/good/" + name);
      if (manner == "login") response.set_content("<html>Welcome to the hotel</html>", "text/html");
      if (manner == "cut") response.set_content_provider(contents_of(name).size(), "application/octet-stream", half);
      if (manner == "gone") response.status = 404;
    });
    port_ = server_.bind_to_any_port("127.0.0.1");
    listener_ = std::thread([this] { server_.listen_after_bind(); });
    server_.wait_until_ready();
    fs::create_directories(root);
  }

  void TearDown() override {
    server_.stop();
    listener_.join();
    fs::remove_all(root);
  }

  ModelStore store(const std::string& manner) const {
    ModelStore result{ModelStore::of_user().published, root / "cache"};
    for (PublishedModel& model : result.published) {
      model.address = std::format("http://127.0.0.1:{}/{}/{}", port_, manner, model.file_name);
      model.sha256 = sha256(contents_of(model.file_name));
    }
    return result;
  }

  const fs::path root = fs::temp_directory_path() / std::format("egotrack-store-{}", getpid());
  std::atomic<int> requests = 0;

 private:
  httplib::Server server_;
  std::thread listener_;
  int port_ = 0;
};

TEST(Sha256, MatchesTheStandardsExample) {
  EXPECT_EQ(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST_F(Store, DownloadsEachFileOnce) {
  const ModelSet first = store("good").open(""), second = store("good").open("standard");
  EXPECT_EQ(requests, 5);
  EXPECT_TRUE(first.finds_bodies());
  EXPECT_EQ(first.name, "standard");
  EXPECT_EQ(first.notice, "");
  EXPECT_EQ(read_model_file(first.path(kSfaceFile)), contents_of(std::string(kSfaceFile)));
  EXPECT_TRUE(second.continues(first));
}

TEST_F(Store, FollowsRedirectsAndReportsProgress) {
  std::size_t finished = 0;
  store("moved").open("standard", [&](auto, std::size_t done, std::size_t total) { finished += done == total; });
  EXPECT_GE(finished, 2);
  EXPECT_EQ(names_in(root / "cache").size(), 5);
}

TEST_F(Store, ReplacesADamagedFileInTheCache) {
  const fs::path file = store("good").open("").path(kYunetFile);
  fs::resize_file(file, 100);
  store("good").open("");
  EXPECT_EQ(requests, 6);
  EXPECT_EQ(read_model_file(file), contents_of(std::string(kYunetFile)));
}

TEST_F(Store, FallsBackWithANoticeOnlyWhenNothingWasChosen) {
  for (const auto& [manner, cause] : {std::pair{"login", "SHA-256"}, {"cut", "missing"}, {"gone", "404"}}) {
    const ModelStore broken = store(manner);
    const ModelSet set = broken.open("");
    EXPECT_EQ(set.kind, ModelSet::Kind::bundled);
    for (const std::string& message : {set.notice, refusal([&] { broken.open("standard"); })}) {
      EXPECT_NE(message.find(cause), std::string::npos) << message;
      EXPECT_NE(message.find("egotrack models --save"), std::string::npos) << message;
    }
    EXPECT_EQ(names_in(root / "cache"), Names{});
  }
}

TEST_F(Store, FallsBackWhenTheCacheCannotBeMade) {
  write_whole_file(root / "cache", "a file in the way");
  EXPECT_EQ(store("good").open("").name, "bundled");
  EXPECT_EQ(requests, 0);
}

TEST_F(Store, StopsWhenProgressThrows) {
  struct Stop {};
  EXPECT_THROW(store("good").open("", [](auto, auto, auto) { throw Stop{}; }), Stop);
  EXPECT_EQ(names_in(root / "cache"), Names{});
}

TEST_F(Store, AsksNoServerForTheBundledSet) {
  const ModelSet set = store("good").open("bundled");
  EXPECT_EQ(set.notice, "");
  EXPECT_EQ(requests, 0);
}

TEST_F(Store, SavesAFolderThatWorksOffline) {
  const ModelSet cached = store("good").open("");
  store("good").save(root / "usb/models");
  EXPECT_EQ(requests, 5);
  EXPECT_EQ(names_in(root / "usb/models").size(), 5);
  EXPECT_TRUE(store("gone").open(root / "usb/models").continues(cached));
}

TEST_F(Store, TakesOtherWeightsFromAFolderAndNeverOverwritesThem) {
  store("good").save(root / "own");
  const ModelSet published = store("good").open(root / "own");
  write_whole_file(root / "own" / kSfaceFile, "retrained");
  EXPECT_FALSE(store("good").open(root / "own").continues(published));
  EXPECT_THROW(store("good").save(root / "own"), Error);
  EXPECT_EQ(read_model_file(root / "own" / kSfaceFile), "retrained");
}

TEST_F(Store, WorksWithTheFaceFilesAloneAndSaysSo) {
  const ModelSet whole = store("good").open("");
  for (const std::string_view file : {kVittrackFile, kYoloxFile, kOsnetFile}) fs::remove(root / "cache" / file);
  for (const ModelSet& faces : {store("gone").open("standard"), store("gone").open(root / "cache")}) {
    EXPECT_FALSE(faces.finds_bodies());
    EXPECT_NE(faces.notice.find("faces alone"), std::string::npos) << faces.notice;
    EXPECT_TRUE(whole.continues(faces));
    EXPECT_FALSE(faces.continues(whole));
  }
  EXPECT_EQ(requests, 6);
}

TEST_F(Store, NeverContinuesWithAnotherBodyEmbedder) {
  store("good").save(root / "own");
  const ModelSet published = store("good").open(root / "own");
  write_whole_file(root / "own" / kVittrackFile, "retrained tracker");
  EXPECT_TRUE(store("good").open(root / "own").continues(published));
  write_whole_file(root / "own" / kOsnetFile, "retrained");
  EXPECT_FALSE(store("good").open(root / "own").continues(published));
}

TEST_F(Store, NamesWhatAFolderLacks) {
  EXPECT_THROW(store("good").open(root / "nowhere"), UsageError);
  write_whole_file(root / kYunetFile, "weights");
  EXPECT_NE(refusal([&] { store("good").open(root); }).find(kSfaceFile), std::string::npos);
  EXPECT_EQ(requests, 0);
}

}  // namespace
}  // namespace egotrack
