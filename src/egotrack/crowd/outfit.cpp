#include "egotrack/crowd/outfit.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "egotrack/crowd/evidence.h"

namespace egotrack::crowd {
namespace {

// Strangers' cosine with a mean body, until some have been seen, and how many of them this guess is worth.
constexpr double kUsualStrangersOutfits = 0.6, kUsualOutfitPairs = 3;
// A cosine must go this far from the strangers' to 1, and this far from the strangers' to that of their own bodies.
constexpr double kShareOfPerfect = 0.3, kShareOfOwn = 0.75;
// Of their usual size. Whoever is much smaller stands farther off, among the passers-by.
constexpr double kLeastSize = 0.65;

double cosine(const cv::Mat& sum, const Detection& body) { return sum.dot(cv::Mat(body.embedding)) / cv::norm(sum); }

}  // namespace

bool holds(const Box& body, const Box& face) { return intersection(body, face).area() > face.area() / 2; }

void Outfit::learn(const Box& face, std::span<const Detection> bodies) {
  const auto fit = [&](const Detection& body) { return head_fit(face, body.box) * body.score; };
  const auto own = std::ranges::max_element(bodies, {}, fit);
  if (own == bodies.end() || fit(*own) == 0) return;
  own_.push_back(*own);
  for (const Detection& body : bodies) {
    if (!holds(body.box, face) && !holds(own->box, body.box)) others_.push_back(body);
  }
}

std::optional<double> Outfit::likeness(const Detection& body) const {
  if (own_.size() < 2) return {};
  cv::Mat sum = cv::Mat::zeros(std::ssize(body.embedding), 1, CV_32F);
  for (const Detection& known : own_) sum += cv::Mat(known.embedding);

  double usual_side = 0, usual_cosine = 0, strangers = kUsualOutfitPairs * kUsualStrangersOutfits;
  for (const Detection& known : own_) {
    usual_side += known.box.side() / own_.size();
    usual_cosine += cosine(sum - cv::Mat(known.embedding), known) / own_.size();
  }
  for (const Detection& other : others_) strangers += cosine(sum, other);
  strangers /= kUsualOutfitPairs + others_.size();

  const double needed =
      std::max(std::lerp(strangers, 1.0, kShareOfPerfect), std::lerp(strangers, usual_cosine, kShareOfOwn));
  const double found = cosine(sum, body);
  if (found < needed || body.box.side() < kLeastSize * usual_side) return {};
  return (found - strangers) / (1 - strangers);
}

}  // namespace egotrack::crowd
