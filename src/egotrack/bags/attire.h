#pragma once

#include <optional>
#include <span>
#include <vector>

#include "egotrack/core/observation.h"
#include "egotrack/media/frame_source.h"

namespace egotrack {

// The height of a face, even where the picture's edge has cut its box short.
double face_height(const Box& face);

// The colours of the skin, hair and clothes about a face, and a coarse picture of the head. Unlike an embedding it
// costs next to nothing, and it outlasts blur, shadow and a hand before the face. It holds for a day at most.
// Given landmarks, it also holds the backdrop.
std::vector<float> measure_attire(const Picture& picture, const Box& face,
                                  const std::optional<Landmarks>& landmarks = {});

// The log-odds that two attires in one event add to their being one person's. 0 if either is empty.
double attire_evidence(std::span<const float> a, std::span<const float> b);

// The clothes' hue beside the skin's, which is what holds from one light to another. Empty if they are out of view.
std::optional<Point> clothes_hue(std::span<const float> attire);

// How alike two coarse pictures of a head and its background are, from -1 to 1.
double head_correlation(std::span<const float> a, std::span<const float> b);

// How alike the backgrounds of two heads are, from -1 to 1, once both heads are upright and of one size. It stays high
// as the camera moves, and falls when the head does. 0 if either attire has no backdrop.
double backdrop_correlation(std::span<const float> a, std::span<const float> b);

}  // namespace egotrack
