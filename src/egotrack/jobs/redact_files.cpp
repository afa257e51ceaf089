#include "egotrack/jobs/redact_files.h"

#include <algorithm>
#include <format>
#include <iterator>
#include <ranges>
#include <set>

#include "egotrack/core/errors.h"
#include "egotrack/core/letter_case.h"
#include "egotrack/jobs/footage.h"
#include "egotrack/media/photo_format.h"
#include "egotrack/media/video.h"
#include "egotrack/media/video_writer.h"
#include "egotrack/media/whole_photo.h"
#include "egotrack/models/model_files.h"

namespace egotrack::redaction {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLedgerName = ".egotrack-redacted";

std::vector<fs::path> files_under(const fs::path& folder) {
  const Card card = list_folder(folder);
  std::vector<fs::path> files;
  files.reserve(card.files.size());
  for (const CardFile& file : card.files) files.push_back(folder / file.path);
  return files;
}

std::string fingerprint(const fs::path& file) {
  constexpr std::size_t kHeadBytes = 1 << 16;
  return sha256(std::to_string(FileStamp::of(file).bytes) + read_head(file, kHeadBytes));
}

fs::path with_writable_extension(fs::path file) {
  if (!is_video(file)) return file.replace_extension(writable_extension(file));
  if (std::set<std::string>{".mp4", ".m4v", ".mov", ".mkv"}.contains(lower_case(file.extension()))) return file;
  return file.replace_extension(".mp4");
}

void list_one_file(const RedactOptions& options, RedactFiles& files) {
  const std::string name = options.input.filename();
  files.folder = resolved(fs::absolute(options.input).parent_path());
  if (fs::is_directory(files.output) || !files.output.has_filename()) files.output /= with_writable_extension(name);
  if (is_video(options.input)) {
    check_video_name(files.output);
    files.videos = {name};
    for (const CardFile& file : list_folder(files.folder, Depth::one_folder).files) {
      if (file.role == Role::photo && file.stem() == options.input.stem().native())
        files.photos_beside.push_back(read_card(files.folder / file.path));
    }
  } else {
    files.card = read_card(options.input);
    check_photo_name(files.output);
  }
  files.outputs[name] = files.output;
}

void list_tree(const RedactOptions& options, RedactFiles& files) {
  const fs::path from = resolved(options.input), to = resolved(files.output);
  if (lies_in(to, from) || lies_in(from, to)) {
    throw UsageError(std::format("-o {}: the output would be mixed with the originals in {}. Name a folder beside it.",
                                 files.output.string(), options.input.string()));
  }
  if (fs::exists(to) && !fs::is_directory(to))
    throw UsageError(std::format("-o {}: is a file, and the input is a folder. Name a folder.", files.output.string()));

  files.card = read_card(options.input);
  files.folder = files.card.folder;
  std::set<fs::path> taken;
  for (const CardFile& file : files.card.files) {
    if (file.role == Role::photo) {
      taken.insert(file.path);
    } else {
      // Unlike `track`, this wants the video that lies beside a photo of the same name too.
      (file.role == Role::video || file.role == Role::moving_photo ? files.videos : files.skipped).push_back(file.path);
    }
  }
  taken.insert(files.videos.begin(), files.videos.end());
  for (const fs::path& input : std::set(taken)) {
    fs::path name = with_writable_extension(input);
    // IMG_1.HEIC beside IMG_1.jpg becomes IMG_1.HEIC.jpg.
    if (name != input && !taken.insert(name).second) name = input.string() + name.extension().string();
    files.outputs[input.generic_string()] = files.output / name;
  }
}

// Beside a folder and not in it: it is for the one who checks, and not for those who get the footage.
fs::path default_sheet(const RedactOptions& options, const fs::path& output) {
  fs::path sheet = (output.lexically_normal() / "").parent_path();
  if (sheet.filename() == "." || sheet.filename() == "..") sheet = resolved(output);
  if (!fs::is_directory(options.input)) sheet.replace_extension();
  return sheet += ".check.jpg";
}

// Links can make an input of any file, so every one is compared.
void refuse_to_overwrite(const RedactOptions& options, const RedactFiles& files) {
  std::set<fs::path> used;
  for (const std::string& input : files.inputs()) used.insert(resolved(files.folder / input));
  for (const std::string& input : files.skipped) used.insert(resolved(files.folder / input));
  for (const std::string& kept : options.keep) {
    std::error_code no_path;
    if (!fs::exists(kept, no_path)) continue;
    for (const fs::path& photo : fs::is_directory(kept) ? files_under(kept) : std::vector<fs::path>{kept})
      used.insert(resolved(photo));
  }
  if (!options.boxes.empty()) used.insert(resolved(options.boxes));
  const auto claim = [&](const fs::path& output, std::string_view option) {
    if (used.insert(resolved(output)).second) return;
    throw UsageError(std::format("{} would be overwritten, and this run uses it. Give another name to {}.",
                                 output.string(), option));
  };
  for (const fs::path& output : files.outputs | std::views::values) claim(output, "-o");
  claim(files.sheet, "--sheet");
}

// One file of a folder may be written again by itself, so the ledger of any folder above it counts.
Ledger ledger_of(const RedactFiles& files) {
  std::set<fs::path> folders;
  for (const fs::path& target : files.targets()) {
    fs::path folder = resolved(target).parent_path();
    while (folders.insert(folder).second) folder = folder.parent_path();
  }
  Ledger ledger(resolved(files.output).parent_path() / kLedgerName, fingerprint);
  for (const fs::path& folder : folders) ledger.trust(folder / kLedgerName);
  return ledger;
}

// Another day's originals have the same names as this one's.
void refuse_to_replace_others(const RedactFiles& files) {
  for (const fs::path& target : files.targets()) {
    if (files.ledger.may_replace(target)) continue;
    throw UsageError(
        std::format("{} exists, and is not known as a copy that redact wrote. Remove it, or give another name to {}.",
                    target.string(), target == files.sheet ? "--sheet" : "-o"));
  }
}

}  // namespace

std::vector<CardPhotos> RedactFiles::streams() const {
  std::map<std::string_view, CardPhotos> by_folder;
  for (const CardFile* photo : photos_of(card)) by_folder[photo->folder()].push_back(photo);
  const auto streams = by_folder | std::views::values;
  return {streams.begin(), streams.end()};
}

std::vector<std::string> RedactFiles::inputs() const {
  const auto names = outputs | std::views::keys;
  return {names.begin(), names.end()};
}

std::vector<fs::path> RedactFiles::targets() const {
  std::vector<fs::path> all;
  std::ranges::copy(outputs | std::views::values, std::back_inserter(all));
  all.push_back(sheet);
  return all;
}

int RedactFiles::count_strangers() const {
  if (!fs::is_directory(output)) return 0;
  std::set<fs::path> ours;
  for (const fs::path& target : targets()) ours.insert(resolved(target));
  return std::ranges::count_if(files_under(output),
                               [&](const fs::path& file) { return !ours.contains(resolved(file)); });
}

RedactFiles list_files(const RedactOptions& options) {
  if (options.output.empty()) throw UsageError("The redacted copy needs a name. Give one with -o.");
  if (!fs::exists(options.input))
    throw Error(std::format("{} does not exist. Give a video, a photo or a folder.", options.input.string()));
  RedactFiles files{.output = options.output};
  (fs::is_directory(options.input) ? list_tree : list_one_file)(options, files);
  files.sheet = options.sheet.empty() ? default_sheet(options, files.output) : options.sheet;
  check_photo_name(files.sheet);
  refuse_to_overwrite(options, files);
  files.ledger = ledger_of(files);
  refuse_to_replace_others(files);
  return files;
}

}  // namespace egotrack::redaction
