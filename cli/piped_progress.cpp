#include "piped_progress.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <format>
#include <nlohmann/json.hpp>
#include <string>
#include <thread>

#include "egotrack/core/errors.h"

namespace egotrack::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kBetweenLines{100};

void terminate_without_reader(int descriptor) {
  pollfd hang_up{.fd = descriptor, .events = POLLHUP};
  while (::poll(&hang_up, 1, -1) < 0 && errno == EINTR) continue;
  ::kill(::getpid(), SIGTERM);
}

}  // namespace

Progress piped_progress(int descriptor) {
  const int flags = ::fcntl(descriptor, F_GETFL);
  if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) {
    throw UsageError(std::format("--progress-fd {} is not open for writing. Name one that is, such as 2.", descriptor));
  }
  std::signal(SIGPIPE, SIG_IGN);  // It would end the process before a draft is removed.
  std::thread(terminate_without_reader, descriptor).detach();
  return [descriptor, last_stage = std::string(), due = Clock::time_point()](std::string_view stage, std::size_t done,
                                                                             std::size_t total) mutable {
    if (stage == last_stage && done < total && Clock::now() < due) return;
    last_stage = stage;
    due = Clock::now() + kBetweenLines;
    const nlohmann::ordered_json line{{"stage", stage}, {"done", done}, {"total", total}};
    ::dprintf(descriptor, "%s\n", line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace).c_str());
  };
}

}  // namespace egotrack::cli
