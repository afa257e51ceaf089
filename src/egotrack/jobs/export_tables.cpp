#include "egotrack/jobs/export_tables.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <utility>

#include "egotrack/core/errors.h"
#include "egotrack/core/letter_case.h"
#include "egotrack/core/whole_file.h"
#include "egotrack/jobs/export_folder.h"
#include "egotrack/jobs/link.h"
#include "egotrack/output/tables.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

std::vector<const Table*> chosen_tables(const std::vector<std::string>& names) {
  std::vector<const Table*> tables;
  std::ranges::copy(tidy_tables(), std::back_inserter(tables));
  for (const std::string& name : names) {
    if (std::ranges::count(tables, lower_case(name), &Table::name) > 0) continue;
    throw UsageError(std::format("--tables {}: there is no such table. Choose from: {}.", name, export_table_names()));
  }
  std::erase_if(tables, [&](const Table* table) {
    return !names.empty() && !std::ranges::count(names, table->name, lower_case);
  });
  return tables;
}

int checked_epoch_s(double epoch_s) {
  if (epoch_s >= 1 && epoch_s == std::round(epoch_s) && std::fmod(86400, epoch_s) == 0) return epoch_s;
  throw UsageError(
      std::format("--epoch: {} s is not a whole number of seconds that divides a day. Try 60s or 5min.", epoch_s));
}

// Each is its folder's name, with as many of the folders above it as set it apart.
std::vector<std::string> study_names(const std::vector<fs::path>& studies) {
  std::map<fs::path, fs::path> by_place;
  std::vector<fs::path> above, names(studies.size());
  for (const fs::path& study : studies) {
    if (const auto [first, is_new] = by_place.emplace(weakly_canonical(absolute(study) / "x"), study); !is_new) {
      throw UsageError(std::format("{} and {} are one study. Name it once.", first->second.string(), study.string()));
    }
    above.push_back((absolute(study) / "").lexically_normal().parent_path());
  }
  for (bool grown = true; std::exchange(grown, false);) {
    std::map<fs::path, int> uses;
    for (const fs::path& name : names) ++uses[name];
    for (std::size_t index = 0; index < names.size(); ++index) {
      fs::path &name = names[index], &rest = above[index];
      if ((!name.empty() && uses[name] == 1) || !rest.has_filename()) continue;
      name = name.empty() ? rest.filename() : rest.filename() / name;
      rest = rest.parent_path();
      grown = true;
    }
  }
  return {names.begin(), names.end()};
}

// Keeps the drafts of all the files open while `write` runs, so that its failure replaces none.
void write_together(std::span<const fs::path> files, std::vector<std::ostream*>& streams,
                    const std::function<void()>& write) {
  if (files.empty()) return write();
  write_whole_file(files.front(), [&](std::ostream& out) {
    streams.push_back(&out);
    write_together(files.subspan(1), streams, write);
  });
}

void with_findings(const fs::path& folder, const std::function<void(const Findings&)>& use) try {
  const Study study = Study::open_to_read(folder);
  const std::vector<Analysis> analyses = study.analyses();
  const Linking linking = study.linking();
  use(Findings(results_of(study, folder, analyses, linking)));
} catch (...) {
  Study::rethrow_explained(folder);
}

}  // namespace

std::string export_table_names() {
  std::string names;
  for (const Table* table : tidy_tables()) names.append(names.empty() ? "" : ", ").append(table->name);
  return names;
}

std::vector<fs::path> export_tables(const ExportRequest& request, const Progress& progress) {
  const std::vector<const Table*> tables = chosen_tables(request.tables);
  const int epoch_s = checked_epoch_s(request.epoch_s.value_or(kDefaultEpochS));
  const std::vector<std::string> names = study_names(request.studies);
  if (Study::exists(request.folder)) {
    throw UsageError(std::format("-o {}: is a study, whose own tables would be replaced. Name another folder.",
                                 request.folder.string()));
  }
  for (const fs::path& study : request.studies) Study::open_to_read(study);  // So that a slip costs no wait.

  std::vector<fs::path> files;
  files.reserve(tables.size() + 1);
  for (const Table* table : tables) files.push_back(request.folder / std::format("{}.csv", table->name));
  files.push_back(request.folder / "dictionary.csv");
  const Ledger ledger = export_ledger(request.folder);
  for (const fs::path& file : files) check_replaceable(file, ledger);

  make_export_folder(request.folder);
  std::vector<std::ostream*> out;
  write_together(files, out, [&] {
    write_dictionary(tidy_tables(), *out.back());  // The folder may hold the others from an earlier export.
    for (std::size_t table = 0; table < tables.size(); ++table) write_tidy_header(*tables[table], *out[table]);
    for (std::size_t study = 0; study < names.size(); ++study) {
      progress("Exporting", study, names.size());
      with_findings(request.studies[study], [&](const Findings& findings) {
        for (std::size_t table = 0; table < tables.size(); ++table) {
          write_tidy_rows(*tables[table], findings, names[study], epoch_s, *out[table]);
        }
      });
    }
  });
  for (const fs::path& file : files) ledger.note_written(file);
  return files;
}

}  // namespace egotrack
