#include "egotrack/bags/options.h"

#include "egotrack/core/setting_range.h"

namespace egotrack {
namespace {

constexpr EbotConstant kConstants[] = {
    {"trackable-share", "Track an event only if more than this share of its photos has a seed (the paper: 0.5)",
     &EbotOptions::trackable_share, 0, 1},
    {"seed-score", "The detector score from which a face is a seed", &EbotOptions::seed_score, 0, 1},
    {"reach", "Search for a seed this many photos before and after its own (the paper: the whole event)",
     &EbotOptions::reach, 1, 1000},
    {"scale-steps", "Also search this many steps of 1.41 above and below a seed's size (the paper: 0)",
     &EbotOptions::scale_steps, 0, 4},
    {"colour-gate", "Skip places whose colours are less like the seed's than this; 0 searches everywhere",
     &EbotOptions::colour_gate, 0, 1},
    {"detection-bonus", "Add this much of a detection's score to its deep-matching score (the paper: 0)",
     &EbotOptions::detection_bonus, 0, 1},
    {"settled-score", "Search no further for a seed in a photo if it fits a seed there better than this (the paper: 1)",
     &EbotOptions::settled_score, 0, 1},
    {"confident-score", "Compare tracklets only where they score above this", &EbotOptions::confident_score, 0, 1},
    {"bag-similarity", "A tracklet joins a bag at this mean similarity (the paper: 0.2)", &EbotOptions::bag_similarity,
     0, 1},
    {"regroup-rounds", "How often each photo's seeds choose their bags again (the paper: 0)",
     &EbotOptions::regroup_rounds, 0, 100},
    {"bag-density", "Drop a bag with fewer seeds for each photo than this (the paper: 0.2)", &EbotOptions::bag_density,
     0, 1},
    {"bag-seeds", "Drop a bag with fewer seeds than this", &EbotOptions::bag_seeds, 1, 1000},
    {"occlusion-level", "L: below this frame confidence a person is hidden or gone (the paper: 0.12)",
     &EbotOptions::occlusion_level, 0, 1},
    {"occlusion-penalty", "Beta: how much occluded frames lower a track's confidence (the paper: 1)",
     &EbotOptions::occlusion_penalty, 0, 100},
    {"closest-first", "1 joins the two most similar bags each time; 0 grows one bag at a time, as in the paper",
     &EbotOptions::closest_first, 0, 1},
    {"sure-score", "Keep any bag that has a seed with a detector score above this", &EbotOptions::sure_score, 0, 1},
    {"vote-fading", "A seed n photos away has the weight 1 / (1 + n times this) in a photo's confidence",
     &EbotOptions::vote_fading, 0, 100},
    {"vote-doubt", "The weight of an extra vote that finds nobody", &EbotOptions::vote_doubt, 0, 100},
    {"vote-agreement",
     "1 counts a vote by its overlap with the winning box; 0 counts it wherever it is, as in the paper",
     &EbotOptions::vote_agreement, 0, 1},
    {"short-gap", "Halve L in a gap of up to this many photos between two of a bag's seeds (the paper: 0)",
     &EbotOptions::short_gap, 0, 1000},
};

}  // namespace

double EbotConstant::get(const EbotOptions& options) const {
  return std::visit([&](auto member) -> double { return options.*member; }, field);
}

void EbotConstant::set(EbotOptions& options, double value) const {
  std::visit([&](auto member) { set_in_range(options.*member, name, value, lowest, highest); }, field);
}

std::span<const EbotConstant> ebot_constants() { return kConstants; }

}  // namespace egotrack
