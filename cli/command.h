#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <nlohmann/json.hpp>
#include <string>

#include "egotrack/core/progress.h"

namespace egotrack::cli {

constexpr std::size_t kListedLines = 10;  // Of a long list in a summary. --json has all of it.

// What a command says when it is done.
struct Summary {
  std::string text;             // A few lines, each ending in a newline.
  nlohmann::ordered_json json;  // Printed in its place with --json.
  std::string failure;          // If part of the work failed: one line, and the exit status says so too.
};

// Adds a command with the options that all of them share, and returns it to be given its own. `run` is called once the
// arguments are parsed, so it holds what they are parsed into, by shared_ptr. It throws Error or UsageError to fail.
CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& description,
                      std::function<Summary(const Progress&)> run);

// An option that takes one of a few names, in any letter case.
template <typename Choices, typename Target>
CLI::Option* add_choice(CLI::App& command, const std::string& name, const Choices& choices, Target& target,
                        const std::string& help) {
  const auto choose = [choices, &target](const std::string& choice) { target = choices.at(choice); };
  return command.add_option_function<std::string>(name, choose, help)
      ->transform(CLI::IsMember(choices, CLI::ignore_case))
      ->option_text("NAME");
}

// One for each command, in the file of its name or its kind.
void add_scan(CLI::App& app);
void add_track(CLI::App& app);
void add_merge(CLI::App& app);
void add_follow(CLI::App& app);
void add_people(CLI::App& app);
void add_exclude(CLI::App& app);
void add_strip(CLI::App& app);
void add_review(CLI::App& app);
void add_report(CLI::App& app);
void add_models(CLI::App& app);
void add_render(CLI::App& app);
void add_export(CLI::App& app);
void add_redact(CLI::App& app);
void add_eval(CLI::App& app);

}  // namespace egotrack::cli
