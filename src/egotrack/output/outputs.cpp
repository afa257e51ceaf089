#include "egotrack/output/outputs.h"

#include "egotrack/core/whole_file.h"
#include "egotrack/output/findings.h"
#include "egotrack/output/report.h"
#include "egotrack/output/tables.h"

namespace egotrack {

OutputSummary write_outputs(const Results& results, const std::filesystem::path& folder) {
  const Findings findings(results);
  const auto write = [&](const char* name, void (*writer)(const Findings&, std::ostream&)) {
    write_whole_file(folder / name, [&](std::ostream& out) { writer(findings, out); });
    return folder / name;
  };
  write("people.csv", write_people);
  write("encounters.csv", write_encounters);
  write("events.csv", write_events);
  write("sightings.csv", write_sightings);

  const TimeUse use = findings.time_use();
  OutputSummary summary{.recorded_s = use.recorded.seconds(),
                        .usable_s = use.recorded.seconds() ? use.usable.seconds() : Seconds{},
                        .report = write("report.html", write_report)};
  for (const Profile& profile : findings.profiles()) {
    summary.things += profile.presence.kind == Kind::thing;
    if (!is_company(profile.presence.kind)) continue;
    ++(profile.presence.kind == Kind::companion ? summary.companions : summary.passers_by);
    summary.encounters += profile.presence.encounters.size();
  }
  return summary;
}

}  // namespace egotrack
