#include "terminal_progress.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <indicators/progress_bar.hpp>
#include <iostream>
#include <memory>
#include <string>

#include "egotrack/core/errors.h"

namespace egotrack::cli {
namespace {

class StageBar {
 public:
  ~StageBar() { wipe(); }

  void show(std::string_view stage, std::size_t done, std::size_t total) {
    namespace option = indicators::option;
    if (done >= total) return wipe();
    if (!bar_ || stage != stage_) {
      wipe();
      stage_ = stage;
      bar_ = std::make_unique<indicators::ProgressBar>(option::PrefixText{stage_ + ' '}, option::BarWidth{24},
                                                       option::MaxProgress{total}, option::ShowPercentage{true},
                                                       option::ShowRemainingTime{true}, option::PostfixText{"left"},
                                                       option::Stream{std::cerr});
    }
    bar_->set_progress(done);
  }

 private:
  void wipe() {
    if (bar_) std::cerr << "\r\033[K";
    bar_.reset();
  }

  std::string stage_;
  std::unique_ptr<indicators::ProgressBar> bar_;
};

std::atomic<bool> asked_to_stop = false;

}  // namespace

Progress terminal_progress() {
  if (!::isatty(STDERR_FILENO)) return no_progress;
  // The bar switches the whole process to the environment's locale, which could put commas in our numbers.
  ::setenv("LC_ALL", "C", 1);
  return [bar = std::make_shared<StageBar>()](auto... state) { bar->show(state...); };
}

Progress stoppable(Progress progress) {
  struct sigaction once{};
  once.sa_handler = [](int) { asked_to_stop = true; };
  once.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &once, nullptr);
  return [progress = std::move(progress)](auto... state) {
    if (asked_to_stop) throw Error("Stopped. The unfinished file was removed.");
    progress(state...);
  };
}

}  // namespace egotrack::cli
