#include "egotrack/bags/evidence.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "egotrack/bags/attire.h"
#include "egotrack/bags/mean_face.h"
#include "egotrack/models/face_detector.h"

// The weights here and in attire.cpp come from a logistic regression on labelled pairs of faces (docs/people.md).
namespace egotrack {
namespace {

constexpr double kUsualQuality = 0.66;

struct Place {
  double across = 0;  // In picture widths.
  double log_height = 0;
  int on_left = 0, on_right = 0;  // Clear faces. They outlast a turn of the camera, which moves everyone alike.
};

std::vector<Place> places_in(const Observation& photo) {
  std::vector<Place> places;
  for (const Detection& face : photo.faces) {
    const double x = face.box.centre().x, height = face_height(face.box);
    Place& place = places.emplace_back(x / photo.width, std::log(height));
    for (const Detection& other : photo.faces) {
      if (other.score < FaceDetector::kClearScore) continue;
      place.on_left += other.box.centre().x < x - 0.3 * height;
      place.on_right += other.box.centre().x > x + 0.3 * height;
    }
  }
  return places;
}

double position_evidence(const Place& a, const Place& b) {
  const int new_neighbours = (a.on_left != b.on_left) + (a.on_right != b.on_right);
  return -1.7 * std::log((std::abs(a.across - b.across) + 0.1) / 0.34) -
         2.5 * (std::abs(a.log_height - b.log_height) - 0.23) - 1.1 * (new_neighbours - 1.2);
}

double face_evidence(const Detection& a, const Detection& b, const Means& means) {
  // Without embeddings, the question is whether the weaker is a face at all.
  if (a.embedding.empty() || b.embedding.empty()) return 4.6 * (std::min({a.score, b.score, 0.75F}) - 0.8);
  const double cosine = dot(a.embedding, b.embedding);
  const double quality = means.quality ? std::sqrt(a.quality * b.quality) : kUsualQuality;
  return 17.7 * quality * (cosine - 0.315) + 1.5;
}

double probability(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

}  // namespace

std::vector<Evidence> compare_photos(const Observation& a, const Observation& b, int photos_apart, const Means& means) {
  const std::vector<Place> places_a = places_in(a), places_b = places_in(b);
  std::vector<Evidence> evidence;
  for (int i = 0; i < a.faces.size(); ++i) {
    for (int j = 0; j < b.faces.size(); ++j) {
      evidence.push_back({.face = face_evidence(a.faces[i], b.faces[j], means),
                          .attire = means.attire ? attire_evidence(a.faces[i].attire, b.faces[j].attire) : 0,
                          .position = means.position ? position_evidence(places_a[i], places_b[j]) : 0,
                          .apart = std::log(photos_apart) - 1.5});
    }
  }
  return evidence;
}

double Seating::log_odds(const Evidence& evidence) const {
  return evidence.face + evidence.attire + position_weight * evidence.position + prior - turnover * evidence.apart;
}

// Expectation-maximisation: the faces say how likely each pair is to be one person, and a Newton step of a logistic
// regression moves the seating towards saying the same without them.
Seating fit_seating(std::span<const Evidence> pairs_of_seeds, int seeds) {
  constexpr int kSteps = 12;
  // Two seeds are surely faces, so they are likelier a pair than any two detections.
  constexpr double kSeedsBonus = 0.3;
  const auto as_vector = [](const Seating& seating) {
    return cv::Vec3d(seating.position_weight, seating.prior, seating.turnover);
  };
  const cv::Matx33d stiffness = cv::Matx33d::diag({5, 4, 1});
  // Pairs that share a seed are not independent, so together they weigh as much as the seeds.
  const double weight = static_cast<double>(seeds) / std::max<std::size_t>(pairs_of_seeds.size(), 1);

  Seating seating;
  for (int step = 0; step < kSteps; ++step) {
    cv::Vec3d gradient = stiffness * (as_vector({}) - as_vector(seating));
    cv::Matx33d curvature = stiffness;
    for (const Evidence& pair : pairs_of_seeds) {
      const double log_odds = seating.log_odds(pair);
      const double taught = probability(log_odds + kSeedsBonus), expected = probability(log_odds - pair.face);
      const cv::Vec3d slope(pair.position, 1, -pair.apart);
      gradient += weight * (taught - expected) * slope;
      curvature += weight * expected * (1 - expected) * slope * slope.t();
    }
    const cv::Vec3d next = as_vector(seating) + curvature.solve(gradient, cv::DECOMP_CHOLESKY);
    seating = {std::max(next[0], 0.0), next[1], std::max(next[2], 0.0)};
  }
  return seating;
}

}  // namespace egotrack
