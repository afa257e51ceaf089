#include "command.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <iostream>
#include <memory>
#include <optional>
#include <utility>

#include "egotrack/core/errors.h"
#include "piped_progress.h"
#include "terminal_progress.h"

namespace egotrack::cli {
namespace {

struct SharedOptions {
  bool json = false;
  int threads = tbb::info::default_concurrency();
  std::optional<int> progress_fd;

  Progress progress() const { return progress_fd ? piped_progress(*progress_fd) : terminal_progress(); }
};

// CLI11 reads "1,5" as 15. A validator returns its complaint.
std::string only_digits(const std::string& text) {
  const bool plain = !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
  return plain ? "" : "must be a whole number, got '" + text + "'";
}

void print(const Summary& summary, bool as_json) {
  // A file's name need not be UTF-8, but JSON must be.
  constexpr auto replace_bad_text = nlohmann::ordered_json::error_handler_t::replace;
  std::cout << (as_json ? summary.json.dump(2, ' ', false, replace_bad_text) + '\n' : summary.text);
}

}  // namespace

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& description,
                      std::function<Summary(const Progress&)> run) {
  const auto shared = std::make_shared<SharedOptions>();
  CLI::App& command = *app.add_subcommand(name, description);
  command.add_flag("--json", shared->json, "Print the summary as JSON");
  command.add_option("--threads", shared->threads, "How many threads work (default: one a core). It changes no result")
      ->check(only_digits)
      ->check(CLI::Range(1, 1024).description(""))
      ->type_name("N");
  command.add_option("--progress-fd", shared->progress_fd, "For programs: write progress here, as lines of JSON")
      ->check(only_digits)
      ->type_name("N");
  command.callback([shared, run = std::move(run)] {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, shared->threads);
    Summary summary = tbb::task_arena(shared->threads).execute([&] { return run(shared->progress()); });
    if (!summary.failure.empty()) summary.json["failure"] = summary.failure;
    print(summary, shared->json);
    if (!summary.failure.empty()) throw Error(summary.failure);
  });
  return command;
}

}  // namespace egotrack::cli
