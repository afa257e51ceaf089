#include "egotrack/study/study_exclusions.h"

#include "egotrack/study/sql.h"

namespace egotrack {
namespace {

void insert_rules(SQLite::Database& database, std::span<const Exclusion> rules, std::optional<int> order) {
  Sql insert(database, "INSERT INTO exclusions VALUES (?, ?, ?, ?, ?, ?, ?)");
  for (const Exclusion& rule : rules) {
    insert.run(order.value_or(rule.order), rule.kind, rule.from_s, rule.to_s, rule.file_name, rule.head_hash,
               rule.bytes);
  }
}

}  // namespace

std::vector<Exclusion> exclusions_of(const Study& study) {
  std::vector<Exclusion> all;
  Sql rows(study.database(),
           "SELECT number, kind, from_s, to_s, file_name, head_hash, file_bytes FROM exclusions ORDER BY rowid");
  while (rows.next_row()) {
    all.push_back({rows.read<int>(), rows.read<Exclusion::Kind>(), rows.read<double>(), rows.read<double>(),
                   rows.read<std::string>(), rows.read<std::string>(), rows.read<std::int64_t>()});
  }
  return all;
}

int save_exclusions(Study& study, std::span<const Exclusion> exclusions) {
  SQLite::Database& database = study.database();
  SQLite::Transaction transaction(database);
  const int order = Sql(database, "SELECT max(number) FROM exclusions").value<int>() + 1;
  insert_rules(database, exclusions, order);
  database.exec("UPDATE study SET linked = 0");  // Until they are applied, no other command may read the study.
  transaction.commit();
  return order;
}

void replace_exclusions(Study& study, std::span<const Exclusion> all) {
  SQLite::Transaction transaction(study.database());
  study.database().exec("DELETE FROM exclusions");
  insert_rules(study.database(), all, std::nullopt);
  transaction.commit();
}

void lift_exclusions(Study& study, int order) {
  Sql(study.database(), "DELETE FROM exclusions WHERE number = ?").run(order);
}

}  // namespace egotrack
