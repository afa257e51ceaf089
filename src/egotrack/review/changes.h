#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include "egotrack/core/analysis.h"
#include "egotrack/output/check.h"
#include "egotrack/people/edit.h"
#include "egotrack/review/server.h"

// What the review page posts, and what it is told in return.
namespace egotrack::review {

struct Answer {
  std::string question;
  bool yes = false;
};

struct CodedFrame {
  FrameRef where;
  std::optional<Code> code;  // Empty takes a code back.
};

// The page showed another revision of the study, so its numbers may mean someone else.
struct Stale {};

using Change = std::variant<Edit, Answer, CodedFrame, Stale>;

// Throws UsageError for anything that the page would not send.
Change change_of(const Request& request, std::span<const Analysis> analyses, std::int64_t revision);

Reply receipt_of(const DecisionEntry& decision);

}  // namespace egotrack::review
