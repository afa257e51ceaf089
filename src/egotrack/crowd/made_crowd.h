#pragma once

#include <cmath>
#include <functional>
#include <opencv2/core.hpp>
#include <vector>

#include "egotrack/crowd/crop_chooser.h"
#include "egotrack/crowd/crowd.h"

// Observations of videos whose truth is known, for tests and benchmarks.
namespace egotrack::crowd {

// What the detectors would find of someone in one frame. Boxes are in the scene, which the camera pans over.
struct Figure {
  int person = 0;
  Box body, face;
  float score = 0.85F;
  int clothes = person;
};

// Figures of one `who` are alike, and those of two have a cosine of about `strangers`.
inline std::vector<float> made_embedding(int who, int size, double strangers, cv::RNG& random) {
  cv::RNG own(0x9E3779B97F4A7C15 * (who + 1));
  std::vector<float> embedding(size);
  for (float& value : embedding)
    value = std::sqrt(strangers) + own.gaussian(std::sqrt(0.85 - strangers)) + random.gaussian(std::sqrt(0.15));
  cv::normalize(embedding, embedding);
  return embedding;
}

// At 30 frames a second, of which the detectors see every third.
struct MadeVideo {
  static constexpr int kWidth = 640, kHeight = 480;
  static constexpr double kRate = 30;

  struct Script {
    double length_s = 10;
    std::function<std::vector<Figure>(double time_s)> figures;
    std::function<double(double time_s)> pan = [](double) { return 0.0; };
    double strangers = 0.45;
    int seed = 1;
  };

  explicit MadeVideo(const Script& script) {
    cv::RNG random(script.seed);
    CropChooser choosers[2] = {CropChooser(kFace), CropChooser(kBody)};
    for (int frame = 0; frame < script.length_s * kRate; ++frame) {
      const double time_s = frame / kRate, pan = script.pan(time_s);
      recording.frames.push_back({.time_s = time_s});
      Observation& seen = observations.emplace_back(Observation{.width = kWidth, .height = kHeight});
      seen.faces_sought = seen.bodies_sought = frame % 3 == 0;
      seen.motion.shift.x = script.pan(time_s - 1 / kRate) - pan;
      for (const BodyPart part : {kFace, kBody}) {
        std::vector<Detection>& detections = part == kFace ? seen.faces : seen.bodies;
        std::vector<int> whose;
        for (const Figure& figure : seen.bodies_sought ? script.figures(time_s) : std::vector<Figure>()) {
          Box box = part == kFace ? figure.face : figure.body;
          box.left += random.gaussian(0.02 * box.width) - pan;
          const Box in_view = intersection(box, picture_of(seen));
          if (in_view.area() <= box.area() / 2) continue;
          detections.push_back({.box = in_view, .score = figure.score});
          whose.push_back(part == kFace ? figure.person : figure.clothes);
        }
        for (const auto [index, shown, first] : choosers[part].add(seen, time_s)) {
          detections[index].embedding = part == kFace ? made_embedding(whose[index], 128, 0, random)
                                                      : made_embedding(whose[index], 512, script.strangers, random);
          detections[index].quality = 1;
          ++crops;
        }
      }
    }
  }

  std::vector<Track> tracks() const {
    const Event whole(0, observations.size());
    return track_crowd(recording, observations, {&whole, 1});
  }

  Recording recording{.medium = Medium::video};
  std::vector<Observation> observations;
  int crops = 0;
};

inline Figure standing(int person, double left) { return {person, {left, 100, 80, 240}}; }

inline Figure facing(Figure figure) {
  figure.face = {figure.body.centre().x - 15, figure.body.top + 10, 30, 36};
  return figure;
}

}  // namespace egotrack::crowd
