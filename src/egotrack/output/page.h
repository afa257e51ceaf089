#pragma once

#include <string>
#include <string_view>

namespace egotrack {

// The shell of the report and of the review page: what they share of page/, and what one of them adds.
class Page {
 public:
  // `script` must call start(). `sources` says, in a content security policy's words, what the page may load.
  Page(std::string_view script, std::string_view style, std::string_view sources);

  // It allows this script, this style and those sources, and nothing else.
  const std::string& policy() const { return policy_; }

  // The script runs after whatever is written between these two.
  std::string opening() const;
  std::string closing() const;

 private:
  std::string script_, style_, policy_;
};

// The page of a report, which finds its resources in itself.
Page report_page();

std::string base64(std::string_view bytes);

}  // namespace egotrack
