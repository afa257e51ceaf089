#include "egotrack/metrics/comparison.h"

#include <map>
#include <unordered_map>

namespace egotrack {
namespace {

struct FrameBoxes {
  std::vector<const TrueBox*> truth;
  std::vector<const TrackedBox*> found;
};

// Unlike iou(), this takes the areas from the corners. It rounds as TrackEval does, which decides at exactly one half.
double iou_of_corners(const Box& a, const Box& b) {
  const double shared = intersection(a, b).area();
  return shared > 0 ? shared / (intersection(a, a).area() + intersection(b, b).area() - shared) : 0;
}

FrameComparison overlaps_in(const FrameBoxes& boxes) {
  FrameComparison frame{static_cast<int>(boxes.truth.size()), static_cast<int>(boxes.found.size())};
  for (int row = 0; row < frame.true_boxes; ++row) {
    for (int column = 0; column < frame.found_boxes; ++column) {
      const double iou = iou_of_corners(boxes.truth[row]->box, boxes.found[column]->box);
      if (iou > 0) frame.overlaps.push_back({.place = {row, column}, .iou = iou});
    }
  }
  return frame;
}

void keep_what_counts(FrameBoxes& boxes) {
  const auto is_distractor = [](const TrueBox* box) { return box->role == TrueBox::Role::distractor; };
  if (std::ranges::any_of(boxes.truth, is_distractor)) {
    const auto score = [](const Overlap& overlap) { return overlap.reaches(kStandardIou) ? overlap.iou : 0; };
    for (const Overlap& pair : overlaps_in(boxes).best_pairs(score)) {
      if (is_distractor(boxes.truth[pair.place.row])) boxes.found[pair.place.column] = nullptr;
    }
    std::erase(boxes.found, nullptr);
  }
  std::erase_if(boxes.truth, [](const TrueBox* box) { return box->role != TrueBox::Role::target; });
}

// Numbers one side's ids from 0, and counts the boxes of each.
struct Ids {
  std::unordered_map<int, int> number;
  std::vector<int> lengths;

  void count(int id) {
    const auto [entry, is_new] = number.try_emplace(id, lengths.size());
    if (is_new) lengths.push_back(0);
    ++lengths[entry->second];
  }
};

}  // namespace

Comparison compare(std::span<const TrackedBox> result, std::span<const TrueBox> truth) {
  std::map<std::int64_t, FrameBoxes> frames;
  for (const TrueBox& box : truth) frames[box.frame].truth.push_back(&box);
  for (const TrackedBox& box : result) frames[box.frame].found.push_back(&box);

  Comparison comparison;
  Ids true_ids, found_ids;
  for (auto& [number, boxes] : frames) {
    keep_what_counts(boxes);
    for (const TrueBox* box : boxes.truth) true_ids.count(box->id);
    for (const TrackedBox* box : boxes.found) found_ids.count(box->id);
    comparison.true_boxes += boxes.truth.size();
    comparison.found_boxes += boxes.found.size();
    if (boxes.truth.empty() || boxes.found.empty()) continue;

    for (Overlap& overlap : comparison.frames.emplace_back(overlaps_in(boxes)).overlaps) {
      overlap.truth = true_ids.number.at(boxes.truth[overlap.place.row]->id);
      overlap.found = found_ids.number.at(boxes.found[overlap.place.column]->id);
    }
  }
  comparison.true_lengths = std::move(true_ids.lengths);
  comparison.found_lengths = std::move(found_ids.lengths);
  return comparison;
}

}  // namespace egotrack
