// Opening a study, and what it was made with.
#include "egotrack/study/study.h"

#include <sqlite3.h>

#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/study/schema.h"
#include "egotrack/study/sql.h"
#include "egotrack/study/study_frames.h"

namespace egotrack {
namespace {

namespace fs = std::filesystem;

constexpr int kWaitForOthersMs = 3000;  // Long enough for an export, and not for a run of track.

fs::path database_in(const fs::path& folder) { return folder / "study.db"; }

[[noreturn]] void refuse_foreign(const fs::path& file) {
  throw Error(std::format("{} is not an egotrack study. Choose another folder.", file.string()));
}

// An empty file has format 0: a command was stopped while making it.
int format_of(const SQLite::Database& database) {
  const int format = Sql(database, "PRAGMA user_version").value<int>();
  if (format == 0 && Sql(database, "SELECT count(*) FROM sqlite_schema").value<int>() == 0) return 0;
  if (format < 1 || Sql(database, "PRAGMA application_id").value<int>() != kApplicationId) {
    refuse_foreign(database.getFilename());
  }
  if (format > std::ssize(schema_steps())) {
    throw Error(std::format("{} has format {}, and this egotrack reads up to format {}. Install a newer egotrack.",
                            database.getFilename(), format, schema_steps().size()));
  }
  return format;
}

void upgrade(SQLite::Database& database) {
  const auto steps = schema_steps().subspan(format_of(database));
  if (steps.empty()) return;
  for (const char* step : steps) database.exec(step);
  database.exec(
      std::format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId, schema_steps().size()));
}

// Even a reader asks to write, as it may have to roll back a killed writer's transaction. It keeps SQLite's default
// journal, which works on network file systems, where a write-ahead log does not.
std::unique_ptr<SQLite::Database> connect(const fs::path& file, int flags) {
  // An absolute path is never taken for a URI.
  auto database =
      std::make_unique<SQLite::Database>(fs::absolute(file).string(), SQLite::OPEN_READWRITE | flags, kWaitForOthersMs);
  database->exec("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON");  // No face lingers in a free page.
  return database;
}

void make_private_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error) fs::permissions(folder, fs::perms::owner_all, error);
  if (error) {
    throw Error(
        std::format("{} cannot be made into a study: {}. Choose another folder.", folder.string(), error.message()));
  }
}

}  // namespace

Study::Study(std::unique_ptr<SQLite::Database> database) : database_(std::move(database)) {}
Study::Study(Study&&) noexcept = default;
Study::~Study() = default;

bool Study::exists(const fs::path& folder) {
  std::error_code error;
  const bool found = fs::exists(database_in(folder), error);
  if (error)
    throw Error(std::format("{} cannot be read: {}. Check that it is yours.", folder.string(), error.message()));
  return found;
}

void Study::check_place(const fs::path& folder) {
  if (folder.empty()) throw UsageError("The study needs a folder. Name one.");
  // In this order, because another command may be making the study just now.
  const bool free = !exists(folder) && (!fs::exists(folder) || (fs::is_directory(folder) && fs::is_empty(folder)));
  if (free || exists(folder)) return;
  throw UsageError(std::format("{} {}. Choose a new or empty folder for the study.", folder.string(),
                               fs::is_directory(folder) ? "holds other files and no study" : "is a file"));
}

void Study::rethrow_explained(const fs::path& folder) {
  try {
    throw;
  } catch (const SQLite::Exception& error) {
    const std::string file = database_in(folder).string();
    switch (error.getErrorCode()) {
      case SQLITE_NOTADB:
        refuse_foreign(file);
      case SQLITE_BUSY:
        throw Error(std::format("{} is in use by another command. Try again when that has finished.", file));
      case SQLITE_CORRUPT:
        throw Error(
            std::format("{} is damaged. Restore it from a backup, or track the photos into a new study.", file));
      default:
        throw Error(
            std::format("{}: {}. Check that it is yours and that its disk has room, then run the command again.", file,
                        error.what()));
    }
  }
}

Study Study::open_to_write(const fs::path& folder) {
  check_place(folder);
  if (!exists(folder)) make_private_folder(folder);
  try {
    auto database = connect(database_in(folder), SQLite::OPEN_CREATE);
    // The lock is taken before it is made lasting. The other way round, two commands could each block the other.
    SQLite::Transaction transaction(*database, SQLite::TransactionBehavior::EXCLUSIVE);
    database->exec("PRAGMA locking_mode = EXCLUSIVE");
    upgrade(*database);
    transaction.commit();
    return Study(std::move(database));
  } catch (...) {
    rethrow_explained(folder);
  }
}

Study Study::open_to_read(const fs::path& folder) {
  if (!exists(folder)) {
    throw Error(std::format("{0} holds no study. Make one with: egotrack track PHOTOS -o {0}", folder.string()));
  }
  try {
    auto database = connect(database_in(folder), 0);
    if (format_of(*database) < std::ssize(schema_steps())) open_to_write(folder);  // Which upgrades it.
    database->exec("BEGIN");  // From its first read on, this keeps writers out.
    Study study(std::move(database));
    if (!study.linked()) {
      throw Error(std::format("{0} is unfinished. Finish it with: egotrack track -o {0}", folder.string()));
    }
    return study;
  } catch (...) {
    rethrow_explained(folder);
  }
}

std::string Study::version() const { return Sql(*database_, "SELECT version FROM study").value<std::string>(); }

std::optional<ModelSet> Study::models() const {
  Sql set(*database_, "SELECT models_kind, models_name, models_notice FROM study WHERE models_kind NOT NULL");
  if (!set.next_row()) return {};
  ModelSet models{
      .kind = set.read<ModelSet::Kind>(), .name = set.read<std::string>(), .notice = set.read<std::string>()};
  for (Sql files(*database_, "SELECT path, sha256 FROM model_files ORDER BY rowid"); files.next_row();) {
    models.files.push_back({files.read<std::string>(), files.read<std::string>()});
  }
  return models;
}

void Study::save_models(const ModelSet& models, bool observe_again) {
  SQLite::Transaction transaction(*database_);
  if (observe_again) {
    database_->exec(dropping_observations("SELECT id FROM frames"));
    database_->exec(
        "UPDATE forgotten SET face = NULL; UPDATE recordings SET tracked = 0; "
        "UPDATE study SET linked = 0");
  }
  Sql(*database_, "UPDATE study SET models_kind = ?, models_name = ?, models_notice = ?")
      .run(models.kind, models.name, models.notice);
  database_->exec("DELETE FROM model_files");
  Sql insert(*database_, "INSERT INTO model_files (path, sha256) VALUES (?, ?)");
  for (const ModelFile& file : models.files) insert.run(file.path.string(), file.sha256);
  transaction.commit();
}

StoredSettings Study::settings() const {
  StoredSettings settings;
  for (Sql rows(*database_, "SELECT name, value FROM settings"); rows.next_row();) {
    settings.insert({rows.read<std::string>(), rows.read<std::string>()});
  }
  return settings;
}

void Study::save_settings(const StoredSettings& settings, bool track_again) {
  SQLite::Transaction transaction(*database_);
  if (track_again) database_->exec("UPDATE recordings SET tracked = 0; UPDATE study SET linked = 0");
  database_->exec("DELETE FROM settings");
  Sql insert(*database_, "INSERT INTO settings (name, value) VALUES (?, ?)");
  for (const auto& [name, value] : settings) insert.run(name, value);
  transaction.commit();
}

}  // namespace egotrack
