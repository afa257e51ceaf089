#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace egotrack {

struct ReviewRequest {
  std::filesystem::path study;
  int port = 0;                                           // 0 takes any free one.
  std::function<void(const std::string& address)> ready;  // Called once the page can be opened.
  std::function<bool()> should_stop;                      // Asked several times a second.
};

struct ReviewSummary {
  int decisions = 0, codes = 0;  // Made in this review.
  std::filesystem::path report;
};

// Serves the review page until it is told to stop. The tables and the report follow the changes within seconds, and
// are current when it returns.
ReviewSummary review_study(const ReviewRequest& request);

}  // namespace egotrack
