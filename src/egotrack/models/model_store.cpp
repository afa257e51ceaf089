#include "egotrack/models/model_store.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <format>
#include <span>

#include "egotrack/core/data_folder.h"
#include "egotrack/core/errors.h"
#include "egotrack/core/whole_file.h"
#include "egotrack/models/bundled.h"
#include "egotrack/models/download.h"
#include "egotrack/models/model_files.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

constexpr std::array kStandardFaceFiles{kYunetFile, kSfaceFile};
constexpr std::array kFurtherFiles{kVittrackFile, kYoloxFile, kOsnetFile};
constexpr std::array kBundledFiles{kMmodFile, kAlignerFile, kResnetFile};

std::vector<PublishedModel> standard_set() {
  const auto published = [](std::string_view name, const char* job, const char* licence, const std::string& folder,
                            const char* hash) {
    return PublishedModel{std::string(name), job, licence, std::format("{}/{}", folder, name), hash};
  };
  const auto hub = [](const char* project) { return std::format("https://huggingface.co/{}/resolve/main", project); };
  return {
      published(kYunetFile, "faces", "MIT", hub("opencv/face_detection_yunet"),
                "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4"),
      published(kSfaceFile, "face identity", "Apache-2.0", hub("opencv/face_recognition_sface"),
                "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee"),
      published(kVittrackFile, "one target", "Apache-2.0", hub("opencv/object_tracking_vittrack"),
                "2990f0b7cd44d92afa48cd97db6de7be113fc1d9594fddb74e2725c10478e91d"),
      published(kYoloxFile, "bodies", "Apache-2.0",
                "https://github.com/Megvii-BaseDetection/YOLOX/releases/download/0.1.1rc0",
                "c789161ed43c8269fcd4e67c67eeeb4e80c622da2eb296a20bc6007bd18a0b7d"),
      published(kOsnetFile, "body identity", "MIT", hub("kornia/osnet"),
                "e78604f4ccda49b8f41cd0f8f7303800ce75d2361895ebb0729513c1bf53d277"),
  };
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

fs::path user_cache() {
  if (const fs::path cache = environment("XDG_CACHE_HOME"); cache.is_absolute()) return cache / "egotrack/models";
  if (const fs::path home = environment("HOME"); !home.empty()) return home / ".cache/egotrack/models";
  return {};
}

void make_folder(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) throw Error(std::format("the folder {} cannot be made ({}).", folder.string(), failure.message()));
}

std::string verified_download(const PublishedModel& model, const Progress& progress) {
  std::string bytes = download(model.address, "Downloading " + model.file_name, progress);
  if (sha256(bytes) != model.sha256)
    throw Error(std::format("{} sent a file that does not have the published SHA-256.", model.address));
  return bytes;
}

ModelSet in_folder(ModelSet::Kind kind, std::string name, const fs::path& folder,
                   std::span<const std::string_view> file_names) {
  ModelSet set{.kind = kind, .name = std::move(name)};
  for (const std::string_view file_name : file_names) set.files.push_back(ModelFile::at(folder / file_name));
  return set;
}

ModelSet bundled() { return in_folder(ModelSet::Kind::bundled, "bundled", data_folder(), kBundledFiles); }

ModelSet users_own(const fs::path& folder) {
  std::error_code failure;
  if (!fs::is_directory(folder, failure))
    throw UsageError(
        std::format("{}: no such model folder. Set --models or EGOTRACK_MODELS to standard, bundled or a "
                    "folder made by `egotrack models --save DIR`",
                    folder.string()));
  const fs::path whole = fs::canonical(folder);
  ModelSet set = in_folder(ModelSet::Kind::standard, whole.string(), whole, kStandardFaceFiles);
  for (const std::string_view file_name : kFurtherFiles)
    if (fs::exists(whole / file_name, failure)) set.files.push_back(ModelFile::at(whole / file_name));
  if (!set.finds_bodies())
    set.notice = std::format("{} has no {}, so people were found by their faces alone. {}.", whole.string(),
                             set.has(kYoloxFile) ? kOsnetFile : kYoloxFile, kHowToGetModels);
  return set;
}

ModelFile cached(const ModelStore& store, const PublishedModel& model, const Progress& progress) {
  if (!ModelStore::holds(store.cache, model)) {
    make_folder(store.cache);
    write_whole_file(store.cache / model.file_name, verified_download(model, progress));
  }
  return {store.cache / model.file_name, model.sha256};
}

// A cache that holds the face files is enough to work offline.
ModelSet cached_standard(const ModelStore& store, const Progress& progress) {
  if (store.cache.empty()) throw Error("neither HOME nor XDG_CACHE_HOME says where to keep them.");
  ModelSet set{.name = "standard"};
  std::string trouble;
  for (const PublishedModel& model : store.published) {
    if (!trouble.empty() && !ModelStore::holds(store.cache, model)) continue;  // Each failure can take seconds.
    try {
      set.files.push_back(cached(store, model, progress));
    } catch (const Error& error) {
      if (std::ranges::count(kStandardFaceFiles, model.file_name) > 0) throw;
      trouble = error.what();
    }
  }
  if (!set.finds_bodies())
    set.notice = std::format("The body models could not be downloaded: {} People were found by their faces alone. {}.",
                             trouble, kHowToGetModels);
  return set;
}

}  // namespace

ModelStore ModelStore::of_user() {
  ModelStore store{standard_set(), user_cache()};
  if (const std::string mirror = environment("EGOTRACK_MODEL_MIRROR"); !mirror.empty())
    for (PublishedModel& model : store.published)
      model.address = mirror + (mirror.ends_with('/') ? "" : "/") + model.file_name;
  return store;
}

ModelSet ModelStore::open(const std::string& choice, const Progress& progress) const {
  if (choice == "bundled") return bundled();
  if (!choice.empty() && choice != "standard") return users_own(choice);
  try {
    return cached_standard(*this, progress);
  } catch (const Error& error) {
    const std::string trouble = std::format("The standard models could not be downloaded: {}", error.what());
    constexpr std::string_view way_out =
        "run `egotrack models --save DIR` on a machine that is online, then use `--models DIR`";
    if (!choice.empty()) throw Error(std::format("{} Use `--models bundled`, or {}", trouble, way_out));
    ModelSet set = bundled();
    set.notice = std::format(
        "{} The bundled ones, which miss and confuse more faces, were used. For the better set, {}.", trouble, way_out);
    return set;
  }
}

bool ModelStore::holds(const fs::path& folder, const PublishedModel& model) {
  std::error_code failure;
  const fs::path path = folder / model.file_name;
  return !folder.empty() && fs::is_regular_file(path, failure) && ModelFile::at(path).sha256 == model.sha256;
}

void ModelStore::save(const fs::path& folder, const Progress& progress) const {
  std::vector<PublishedModel> wanted;
  for (const PublishedModel& model : published) {
    if (holds(folder, model)) continue;
    std::error_code failure;
    if (const fs::path path = folder / model.file_name; fs::exists(path, failure))
      throw Error(std::format(
          "{} is not the published file, and is not overwritten. Remove it or choose another folder", path.string()));
    wanted.push_back(model);
  }
  try {
    make_folder(folder);
    for (const PublishedModel& model : wanted)
      write_whole_file(folder / model.file_name, holds(cache, model) ? read_model_file(cache / model.file_name)
                                                                     : verified_download(model, progress));
  } catch (const Error& error) {
    throw Error(
        std::format("The models could not be saved: {} Running this again fetches only what is missing", error.what()));
  }
}

std::string chosen_models(const std::string& choice) {
  return choice.empty() ? environment("EGOTRACK_MODELS") : choice;
}

ModelSet open_models(const std::string& choice, const Progress& progress) {
  return ModelStore::of_user().open(chosen_models(choice), progress);
}

}  // namespace egotrack
