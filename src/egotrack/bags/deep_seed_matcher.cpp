#include "egotrack/bags/deep_seed_matcher.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <deque>
#include <mutex>

#include "egotrack/bags/photo_search.h"
#include "egotrack/core/assignment.h"

namespace egotrack {
namespace {

// Photos are searched this many at a time. Only the seeds that reach them are in memory.
constexpr int kBlockPhotos = 64;
// Every so many photos, each seed is searched for everywhere even if it has been found: that measures its background.
constexpr int kThoroughEvery = 5;
// A low quantile, because some of a seed's best places are the faces that the detector missed.
constexpr double kBackgroundQuantile = 0.15;
constexpr float kUsualBackground = 0.4F;

// One seed while it is being searched for.
struct Search {
  Tracklet* tracklet;
  Portrait portrait;
  std::vector<Finding> findings;  // For each of the tracklet's photos.

  Finding& at(int frame) { return findings[frame - tracklet->frames.begin]; }
};

// The seeds of one photo. They share their reach, and are different people.
struct Company {
  int frame;
  FrameRange reach;
  std::vector<Search> searches;
};

Company company_of(std::span<Tracklet> tracklets) {
  Company company{tracklets.front().seed.frame, tracklets.front().frames};
  for (Tracklet& tracklet : tracklets)
    company.searches.push_back({.tracklet = &tracklet, .findings = std::vector<Finding>(company.reach.size())});
  return company;
}

void cut_portraits(Company& company, const FrameSource& frames) {
  const Picture picture = frames.read(company.frame, kSearchedSide);
  for (Search& search : company.searches)
    search.portrait = cut_portrait(picture, search.tracklet->at(company.frame).box);
}

void search_frame(int frame, std::deque<Company>& companies, const FrameSource& frames, const Observation& observation,
                  const DeepMatcher& matcher, EbotOptions options) {
  std::vector<const Portrait*> portraits;
  std::vector<Finding*> answers;
  for (Company& company : companies) {
    if (company.frame == frame || !company.reach.contains(frame)) continue;
    for (Search& search : company.searches) {
      portraits.push_back(&search.portrait);
      answers.push_back(&search.at(frame));
    }
  }
  if (portraits.empty() || observation.condition != Condition::usable) return;
  if (frame % kThoroughEvery == 0) options.settled_score = 1;
  auto findings = search_photo(frames.read(frame, kSearchedSide), observation.faces, portraits, matcher, options);
  for (int index = 0; index < findings.size(); ++index) *answers[index] = std::move(findings[index]);
}

// What the seed's best window scores where its person is not: a blurred seed fits much clutter, and a sharp one little.
float background_level(const Search& search) {
  std::vector<float> scores;
  for (const Finding& finding : search.findings) {
    if (!finding.elsewhere.empty()) scores.push_back(finding.elsewhere_score);
  }
  if (scores.empty()) return kUsualBackground;
  std::ranges::sort(scores);
  return scores[kBackgroundQuantile * scores.size()];
}

float rescaled(double score, double background) {
  return score > background ? std::min((score - background) / (1 - background), 1.0) : 0;
}

// Gives each seed its best place in each photo, but no detection to two of them.
void choose_matches(Company& company, std::span<const Observation> observations, const EbotOptions& options) {
  std::vector<float> backgrounds(company.searches.size());
  std::ranges::transform(company.searches, backgrounds.begin(), background_level);
  for (int frame = company.reach.begin; frame < company.reach.end; ++frame) {
    if (frame == company.frame) continue;
    const auto& faces = observations[frame].faces;
    ScoreMatrix gains(company.searches.size(), faces.size());
    for (int seed = 0; seed < gains.rows(); ++seed) {
      const Finding& finding = company.searches[seed].at(frame);
      Match& match = company.searches[seed].tracklet->at(frame);
      match = {finding.elsewhere, rescaled(finding.elsewhere_score, backgrounds[seed])};
      for (int face = 0; face < finding.on_detections.size(); ++face) {
        if (!finding.on_detections[face]) continue;
        // The place elsewhere is the best of hundreds, and no detector saw a face there.
        const double score = *finding.on_detections[face] + options.detection_bonus * faces[face].score;
        gains(seed, face) = rescaled(score, backgrounds[seed]) - match.score;
      }
    }
    for (const auto [seed, face] : assign(gains)) {
      Match& match = company.searches[seed].tracklet->at(frame);
      match = {faces[face].box, std::min<float>(match.score + gains(seed, face), 1), face};
    }
  }
}

}  // namespace

void DeepSeedMatcher::match(std::span<Tracklet> tracklets, const Progress& progress) const {
  const int photos = observations_.size();
  const auto seeded = by_photo(tracklets);
  auto next = seeded.begin();
  std::deque<Company> companies;
  std::mutex progress_mutex;
  int searched = 0;
  for (int begin = 0; begin < photos; begin += kBlockPhotos) {
    const int end = std::min(begin + kBlockPhotos, photos);
    const std::size_t cut = companies.size();
    while (next != seeded.end() && next->front().frames.begin < end) companies.push_back(company_of(*next++));
    tbb::parallel_for(cut, companies.size(), [&](std::size_t index) { cut_portraits(companies[index], frames_); });

    tbb::parallel_for(begin, end, [&](int frame) {
      search_frame(frame, companies, frames_, observations_[frame], *matcher_, options_);
      const std::scoped_lock lock(progress_mutex);
      progress("Matching seeds", ++searched, photos);
    });

    for (; !companies.empty() && companies.front().reach.end <= end; companies.pop_front()) {
      choose_matches(companies.front(), observations_, options_);
    }
  }
}

}  // namespace egotrack
