#include "egotrack/output/check.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace egotrack {
namespace {

// A number between 0 and 1 that looks random, and is the same for ever: SplitMix64's output at that step.
double lot_of(std::int64_t frame_id) {
  std::uint64_t bits = frame_id * 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return std::ldexp(((bits ^ (bits >> 31)) >> 12) + 0.5, -52);
}

struct Draw {
  double turn = std::numeric_limits<double>::infinity();  // The lowest comes first.
  FrameRef frame;
  Code code{};
};

struct Draws {
  std::vector<Draw> coded;
  std::vector<Draw> first_uncoded;  // Of the first recording, of the first two, and so on.
};

// A frame's chance to come next is in proportion to the time that it stands for (Efraimidis and Spirakis, 2006). So a
// share of the sample is a share of time, whatever the cameras' paces.
Draws draw(const Findings& findings) {
  const bool timed = findings.time_use().usable.timed_s > 0;
  Draws draws;
  Draw uncoded;
  for (int recording = 0; const auto& [frame_ids, codes] : findings.results().codings) {
    for (int frame = 0; frame < frame_ids.size(); ++frame) {
      const double weight = timed ? findings.timeline(recording).tally(frame).timed_s : 1;
      if (weight <= 0 || findings.analysis(recording).observations[frame].condition != Condition::usable) continue;
      const double turn = -std::log(lot_of(frame_ids[frame])) / weight;
      if (const auto code = codes.find(frame); code != codes.end()) {
        draws.coded.push_back({turn, {recording, frame}, code->second});
      } else if (turn < uncoded.turn) {
        uncoded = {turn, {recording, frame}};
      }
    }
    draws.first_uncoded.push_back(uncoded);
    ++recording;
  }
  std::ranges::sort(draws.coded, {}, &Draw::turn);
  return draws;
}

std::vector<Draw> sample_of_first(int recordings, const Draws& draws) {
  std::vector<Draw> sample;
  std::ranges::copy_if(draws.coded, std::back_inserter(sample), [&](const Draw& draw) {
    return draw.frame.recording < recordings && draw.turn < draws.first_uncoded[recordings - 1].turn;
  });
  return sample;
}

Code found_in(const Findings& findings, FrameRef where) {
  const TimeUse use = findings.time_use(where.recording, {where.frame, where.frame + 1});
  if (use.group.photos > 0) return Code::group;
  if (use.one_companion.photos > 0) return Code::one_companion;
  return use.passers_by.photos > 0 ? Code::passers_by : Code::nobody;
}

}  // namespace

Check check_of(const Findings& findings) {
  const Draws draws = draw(findings);
  Check check;
  // A day that is added later leaves gaps in the order. Until they are coded, the earlier days' sample still holds.
  std::vector<Draw> sample;
  for (int recordings = 1; recordings <= draws.first_uncoded.size(); ++recordings) {
    std::vector<Draw> candidate = sample_of_first(recordings, draws);
    if (candidate.size() < sample.size()) continue;
    sample = std::move(candidate);
    check.recordings = recordings;
  }
  if (check.recordings == 0) return check;

  for (const auto& [turn, frame, code] : sample) {
    if (code == Code::cannot_tell) {
      ++check.cannot_tell;
      continue;
    }
    const Code found = found_in(findings, frame);
    check.anyone.add(found >= Code::passers_by, code >= Code::passers_by);
    check.company.add(found >= Code::one_companion, code >= Code::one_companion);
    check.group.add(found == Code::group, code == Code::group);
  }
  check.waiting = draws.coded.size() - sample.size();
  for (int recording = 0; recording < check.recordings; ++recording)
    check.usable += findings.time_use(recording).usable;

  const Draw& next = draws.first_uncoded.back();
  if (std::isfinite(next.turn)) check.next = next.frame;
  const auto beyond = std::ranges::lower_bound(draws.coded, next.turn, {}, &Draw::turn);
  if (beyond != draws.coded.begin()) check.last = std::prev(beyond)->frame;
  return check;
}

}  // namespace egotrack
