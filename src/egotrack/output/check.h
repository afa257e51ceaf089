#pragma once

#include <optional>

#include "egotrack/core/check.h"
#include "egotrack/metrics/agreement.h"
#include "egotrack/output/findings.h"

// The check on the user's own footage. The usable frames have one lasting random order, and the user codes them in
// that order. So whatever has been coded without a gap is a random sample.
namespace egotrack {

struct FrameRef {
  int recording = 0, frame = 0;
};

struct Check {
  Agreement anyone, company, group;  // Whether someone was there, a companion, and two or more.
  int cannot_tell = 0;               // Frames of the sample that are in no agreement.
  int waiting = 0;                   // Codes beyond a gap in the order, which new footage has made.
  int recordings = 0;                // The sample is of the study's first so many,
  Tally usable;                      // and of this time.

  std::optional<FrameRef> last, next;  // The frames on either side of the order's first gap: coded, and yet to code.
};

// Reads the codings of the results.
Check check_of(const Findings& findings);

}  // namespace egotrack
