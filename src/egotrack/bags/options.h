#pragma once

#include <span>
#include <string_view>
#include <variant>

namespace egotrack {

// eBoT's constants, near the paper's values. Each matcher has its own scale of scores, and so its own defaults.
struct EbotOptions {
  double trackable_share = 0;     // The paper's 0.5 drops a short chat inside a long walk.
  double seed_score = 0.7;        // Lower finds more people, and more things that only look like faces.
  int reach = 15;                 // Bounds the work for each seed, which keeps time linear in an event's length.
  int scale_steps = 1;            // Higher finds missed faces further from their seed's size, and is slower.
  double colour_gate = 0.7;       // Higher is faster, but loses faces when the light changes.
  double confident_score = 0.12;  // Lower lets noise into the comparison of tracklets.
  double bag_similarity = 0.2;    // Higher splits one person; lower merges neighbours.
  double bag_density = 0.2;       // Higher drops people who seldom face the camera.
  int bag_seeds = 3;              // Lower keeps passers-by, and stray detections.
  double occlusion_level = 0.12;  // Higher misses hidden faces; lower puts boxes where nobody is.
  double occlusion_penalty = 1;

  // Steps beyond the paper. These values switch them off.
  double detection_bonus = 0;  // Higher takes more weak detections for faces.
  double settled_score = 1;    // Lower is faster, but misses more faces beside a look-alike.
  int regroup_rounds = 0;      // More leave fewer seeds in a neighbour's bag.
  int closest_first = 0;       // 1 keeps one wrong tracklet from leading a bag astray.
  double sure_score = 1;       // Lower keeps more people who were seen only once.
  double vote_fading = 0;      // Higher follows people who move, on the word of fewer seeds.
  double vote_doubt = 0;       // Higher adds fewer stray boxes to a small bag.
  double vote_agreement = 0;   // Higher tells a faint face, on which a bag agrees, from scattered clutter.
  int short_gap = 0;           // Higher fills in more faint faces between a person's seeds.
};

// One field of EbotOptions, as users name and set it.
struct EbotConstant {
  std::string_view name, help;
  std::variant<int EbotOptions::*, double EbotOptions::*> field;
  double lowest, highest;

  double get(const EbotOptions& options) const;
  void set(EbotOptions& options, double value) const;  // Throws UsageError outside the range.
};

std::span<const EbotConstant> ebot_constants();

}  // namespace egotrack
