#include "egotrack/jobs/report.h"

#include <format>

#include "egotrack/core/errors.h"
#include "egotrack/core/whole_file.h"
#include "egotrack/jobs/link.h"
#include "egotrack/output/report.h"

namespace egotrack {

void copy_report(const ReportRequest& request) try {
  // Which also keeps a slip from replacing a photo, a table or the study itself.
  if (const auto extension = request.file.extension(); extension != ".html" && extension != ".htm") {
    throw UsageError(
        std::format("-o {} does not end in .html. Name a file such as report.html.", request.file.string()));
  }
  const Study study = Study::open_to_read(request.study);
  const std::vector<Analysis> analyses = study.analyses();
  const Linking linking = study.linking();
  Results results = results_of(study, request.study, analyses, linking);
  if (!request.pictures) {
    results.pictures = {};
    results.models = std::filesystem::path(results.models).filename().string();  // A folder's path may name its owner.
  }
  write_whole_file(request.file, [&](std::ostream& out) { write_report(Findings(results), out); });
} catch (...) {
  Study::rethrow_explained(request.study);
}

}  // namespace egotrack
