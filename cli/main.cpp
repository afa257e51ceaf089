#include <algorithm>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <string>

#include "command.h"
#include "egotrack/core/data_folder.h"
#include "egotrack/core/errors.h"
#include "egotrack/core/version.h"

namespace {

enum ExitStatus { done = 0, failed = 1, wrong_usage = 2 };

int complain(std::string message, ExitStatus status) {
  std::ranges::replace(message, '\n', ' ');        // A library's message may have several lines.
  constexpr std::string_view name = "egotrack: ";  // Some of CLI11's messages have it already.
  std::cerr << (message.starts_with(name) ? "" : name) << message << '\n';
  return status;
}

// The wheel's libraries are away from the conda environment in which they would find these files, so it carries them.
void use_carried_files() {
  for (const auto& [variable, name] : {std::pair("SSL_CERT_FILE", "cacert.pem"), {"FONTCONFIG_FILE", "fonts.conf"}}) {
    const auto file = egotrack::data_folder() / name;
    if (std::filesystem::exists(file)) setenv(variable, file.c_str(), /*overwrite=*/0);
  }
}

int run(int argc, char** argv) {
  CLI::App app("Who was there, when and for how long, from wearable-camera photos and video.", "egotrack");
  app.set_version_flag("--version", "egotrack " + std::string(egotrack::version()));
  app.require_subcommand(0, 1);
  egotrack::cli::add_scan(app);
  egotrack::cli::add_track(app);
  egotrack::cli::add_merge(app);
  egotrack::cli::add_render(app);
  egotrack::cli::add_follow(app);
  egotrack::cli::add_people(app);
  egotrack::cli::add_exclude(app);
  egotrack::cli::add_strip(app);
  egotrack::cli::add_review(app);
  egotrack::cli::add_report(app);
  egotrack::cli::add_redact(app);
  egotrack::cli::add_export(app);
  egotrack::cli::add_eval(app);
  egotrack::cli::add_models(app);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    const auto commands = app.get_subcommands();
    const std::string command = commands.empty() ? "" : commands.front()->get_name() + ' ';
    return complain(error.what() + (". See egotrack " + command + "--help."), wrong_usage);
  }
  if (!app.get_subcommands().empty()) return done;
  std::cerr << app.help();
  return wrong_usage;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    use_carried_files();
    return run(argc, argv);
  } catch (const egotrack::UsageError& error) {
    return complain(error.what(), wrong_usage);
  } catch (const std::exception& error) {
    return complain(error.what(), failed);
  }
}
