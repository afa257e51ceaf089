// Runs one command through the public interface on one thread, for bench/speed.py to time.
//   commands_bench scan|track|follow|redact|export INPUT OUTPUT [METHOD|LEARNER|FORMAT [LEFT TOP WIDTH HEIGHT]]
#include <iostream>

#include "egotrack/api/commands.h"

int main(int argc, char** argv) try {
  namespace api = egotrack::api;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const std::string &command = words.at(0), &input = words.at(1), &output = words.at(2);
  if (command == "scan") {
    api::scan({.inputs = {input}, .threads = 1});
  } else if (command == "track") {
    api::track({.inputs = {input}, .study = output, .method = words.at(3), .threads = 1});
  } else if (command == "follow") {
    const auto number = [&](int at) { return std::stod(words.at(at)); };
    const egotrack::Box box{number(4), number(5), number(6), number(7)};
    api::follow({.video = input, .study = output, .box = box, .learner = words.at(3), .threads = 1});
  } else if (command == "redact") {
    api::redact({.input = input, .output = output, .threads = 1});
  } else if (command == "export") {
    api::export_to({.studies = {input}, .to = words.at(3), .output = output, .threads = 1});
  } else {
    throw std::invalid_argument("There is no command called " + command);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
