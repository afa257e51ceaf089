#pragma once

#include "egotrack/bags/means.h"
#include "egotrack/bags/options.h"
#include "egotrack/models/model_set.h"

namespace egotrack {

// The matcher that the eBoT pipeline runs over.
enum class Method {
  faces,  // Face, hair, clothes and position.
  ebot,   // Deep matching alone, as in the paper. It recognises nobody from one event to the next.
};

// Whether the method needs embeddings in its observations, and links tracks by them.
inline bool recognises_faces(Method method) { return method == Method::faces; }

EbotOptions default_ebot_options(Method method);

// Those that measure a gain with these models.
Means default_means(const ModelSet& models);

}  // namespace egotrack
