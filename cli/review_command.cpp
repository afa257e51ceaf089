#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <format>
#include <iostream>
#include <memory>
#include <optional>

#include "command.h"
#include "egotrack/core/whole_file.h"
#include "egotrack/jobs/review.h"
#include "egotrack/output/wording.h"

#ifdef __APPLE__
extern char** environ;
#endif

namespace egotrack::cli {
namespace {

#ifdef __APPLE__
constexpr const char* kOpener = "open";
bool has_screen() { return !std::getenv("SSH_CONNECTION"); }
#else
constexpr const char* kOpener = "xdg-open";
bool has_screen() { return std::getenv("DISPLAY") || std::getenv("WAYLAND_DISPLAY"); }
#endif

std::atomic<bool> interrupted = false;

// Every user of a machine can read a program's arguments. So the browser is given a file in the study, which only its
// owner can read, and that leads on to the secret address.
class Launcher {
 public:
  Launcher(const std::filesystem::path& study, const std::string& address)
      : file_(std::filesystem::absolute(study) / "open-review.html") {
    write_whole_file(file_, std::format(R"(<meta http-equiv="refresh" content="0; url={}">)", address));
    std::string program = kOpener, argument = file_.string();
    char* const arguments[] = {program.data(), argument.data(), nullptr};
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);  // Or Ctrl-C would end the browser too.
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
      posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    }
    posix_spawnp(nullptr, program.c_str(), &actions, &attributes, arguments,
                 environ);  // If it fails, there is the address.
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  }
  Launcher(const Launcher&) = delete;
  ~Launcher() { ::unlink(file_.c_str()); }

 private:
  std::filesystem::path file_;
};

struct ReviewOptions {
  ReviewRequest request;
  bool no_browser = false;
};

Summary run_review(ReviewOptions options) {
  std::optional<Launcher> launcher;
  options.request.should_stop = [] { return interrupted.load(); };
  options.request.ready = [&](const std::string& address) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, [](int) { interrupted = true; });
    std::cerr << std::format("Review: {}\nEach change is saved as you make it. Press Ctrl-C to stop.\n", address);
    if (has_screen() && !options.no_browser) launcher.emplace(options.request.study, address);
  };
  const auto [decisions, codes, report] = review_study(options.request);
  return {std::format("{} and {}. The tables and the report are up to date.\nReport: {}\n",
                      counted(decisions, "decision"), counted(codes, "coded frame"), report.string()),
          {{"decisions", decisions}, {"coded_frames", codes}, {"report", report}}};
}

}  // namespace

void add_review(CLI::App& app) {
  const auto options = std::make_shared<ReviewOptions>();
  CLI::App& command = add_command(app, "review", "Look at a study, name people and correct it, in a browser",
                                  [options](const Progress&) { return run_review(*options); });
  command.add_option("study", options->request.study, "The study's folder")->required()->type_name("STUDY");
  command.add_option("--port", options->request.port, "The port on 127.0.0.1 (default: any that is free)")
      ->check(CLI::Range(1, 65535).description(""))
      ->type_name("N");
  command.add_flag("--no-browser", options->no_browser, "Only print the address");
  command.footer("Example: egotrack review study");
}

}  // namespace egotrack::cli
