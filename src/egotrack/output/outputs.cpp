#include "egotrack/output/outputs.h"

#include "egotrack/core/whole_file.h"
#include "egotrack/output/findings.h"
#include "egotrack/output/report.h"
#include "egotrack/output/tables.h"

namespace egotrack {

OutputSummary write_outputs(const Results& results, const std::filesystem::path& folder) {
  const Findings findings(results);
  for (const Table* table : study_tables()) {
    write_whole_file(folder / (std::string(table->name) + ".csv"),
                     [&](std::ostream& out) { write_table(*table, findings, out); });
  }
  const std::filesystem::path report = folder / "report.html";
  write_whole_file(report, [&](std::ostream& out) { write_report(findings, out); });

  const TimeUse use = findings.time_use();
  OutputSummary summary{.recorded_s = use.recorded.seconds(),
                        .usable_s = use.recorded.seconds() ? use.usable.seconds() : Seconds{},
                        .report = report};
  for (const Profile& profile : findings.profiles()) {
    summary.things += profile.presence.kind == Kind::thing;
    if (!is_company(profile.presence.kind)) continue;
    ++(profile.presence.kind == Kind::companion ? summary.companions : summary.passers_by);
    summary.encounters += profile.presence.encounters.size();
  }
  return summary;
}

}  // namespace egotrack
