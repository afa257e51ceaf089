#include <cmath>
#include <map>

#include "egotrack/metrics/track_scores.h"

namespace egotrack {
namespace {

using At = Hota::AtThreshold;
constexpr int kThresholdCount = std::tuple_size_v<decltype(Hota::thresholds)>;

// One true id and one result id, over the whole sequence.
struct IdPair {
  double meetings = 0;  // Frames together, each weighed by how far their overlap stands out from its rivals.
  std::array<int, kThresholdCount> hits{};
};
using IdPairs = std::vector<std::map<int, IdPair>>;

IdPairs count_meetings(const Comparison& comparison) {
  IdPairs pairs(comparison.true_lengths.size());
  for (const FrameComparison& frame : comparison.frames) {
    std::vector<double> row_sums(frame.true_boxes), column_sums(frame.found_boxes);
    for (const Overlap& overlap : frame.overlaps) {
      row_sums[overlap.place.row] += overlap.iou;
      column_sums[overlap.place.column] += overlap.iou;
    }
    for (const Overlap& overlap : frame.overlaps) {
      const double with_rivals = row_sums[overlap.place.row] + column_sums[overlap.place.column] - overlap.iou;
      if (with_rivals <= std::numeric_limits<double>::epsilon()) continue;
      pairs[overlap.truth][overlap.found].meetings += overlap.iou / with_rivals;
    }
  }
  return pairs;
}

template <class Measure>
double mean(const Hota& scores, const Measure& measure) {
  double sum = 0;
  for (const At& at : scores.thresholds) sum += measure(at);
  return sum / kThresholdCount;
}

double detection(const At& at) { return share(at.hits, at.hits + at.misses + at.false_positives); }
double association(const At& at) { return share(at.association, at.hits); }

}  // namespace

Hota hota(const Comparison& comparison) {
  IdPairs pairs = count_meetings(comparison);
  const auto share_of_both = [&](int truth, int found, double together) {
    return together / (comparison.true_lengths[truth] + comparison.found_lengths[found] - together);
  };
  const auto score = [&](const Overlap& overlap) {
    return share_of_both(overlap.truth, overlap.found, pairs[overlap.truth][overlap.found].meetings) * overlap.iou;
  };

  Hota scores;
  for (const FrameComparison& frame : comparison.frames) {
    for (const Overlap& pair : frame.best_pairs(score)) {
      IdPair& ids = pairs[pair.truth][pair.found];
      for (int k = 0; k < kThresholdCount && pair.reaches(0.05 + k * 0.05); ++k) {
        ++ids.hits[k];
        scores.thresholds[k].iou += pair.iou;
      }
    }
  }

  for (int k = 0; k < kThresholdCount; ++k) {
    At& at = scores.thresholds[k];
    for (int truth = 0; truth < std::ssize(pairs); ++truth) {
      for (const auto& [found, ids] : pairs[truth]) {
        const int hits = ids.hits[k];
        at.hits += hits;
        at.association += hits * share_of_both(truth, found, hits);
        at.association_recall += hits * share(hits, comparison.true_lengths[truth]);
        at.association_precision += hits * share(hits, comparison.found_lengths[found]);
      }
    }
    at.Matches::operator=(comparison.with_hits(at.hits));
  }
  return scores;
}

Hota& Hota::operator+=(const Hota& other) {
  for (int k = 0; k < kThresholdCount; ++k) {
    At& at = thresholds[k];
    const At& more = other.thresholds[k];
    at += more;
    at.association += more.association;
    at.association_recall += more.association_recall;
    at.association_precision += more.association_precision;
    at.iou += more.iou;
  }
  return *this;
}

double Hota::hota() const {
  return mean(*this, [](const At& at) { return std::sqrt(detection(at) * association(at)); });
}
double Hota::detection_accuracy() const { return mean(*this, detection); }
double Hota::detection_recall() const {
  return mean(*this, [](const At& at) { return at.recall(); });
}
double Hota::detection_precision() const {
  return mean(*this, [](const At& at) { return at.precision(); });
}
double Hota::association_accuracy() const { return mean(*this, association); }
double Hota::association_recall() const {
  return mean(*this, [](const At& at) { return share(at.association_recall, at.hits); });
}
double Hota::association_precision() const {
  return mean(*this, [](const At& at) { return share(at.association_precision, at.hits); });
}
double Hota::localisation_accuracy() const {
  return mean(*this, [](const At& at) { return at.hits > 0 ? at.iou / at.hits : 1; });
}

}  // namespace egotrack
