#include "egotrack/output/report.h"

#include <inja/inja.hpp>

#include "egotrack/output/page.h"
#include "egotrack/output/report_parts.h"

namespace egotrack {

void write_report(const Findings& findings, std::ostream& out) {
  inja::Environment environment;
  environment.set_html_autoescape(true);
  environment.set_search_included_templates_in_files(false);
  for (const auto& [name, text] : page::kParts) environment.include_template(name, environment.parse(text));

  report::Json data;
  data["overview"] = report::overview(findings);
  data["people"] = report::people(findings);
  data["timelines"] = report::timelines(findings);
  data["events"] = report::events(findings);
  data["provenance"] = report::provenance(findings);
  environment.render_to(out, environment.parse(R"({% include "report.html" %})"), data);
}

}  // namespace egotrack
