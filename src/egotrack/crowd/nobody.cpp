#include "egotrack/crowd/nobody.h"

#include <algorithm>

namespace egotrack::crowd {
namespace {

constexpr double kDoubtfulFace = 0.65;
constexpr double kDoubtfulBody = 0.35;
constexpr double kNeededSupport = 0.5;

}  // namespace

bool is_nobody(const Clip& clip, const Identity& identity) {
  double support = 0;
  for (const Hit hit : identity[kFace]) support += std::max(clip.at(kFace, hit).score - kDoubtfulFace, 0.0);
  for (const Hit hit : identity[kBody]) support += std::max(clip.at(kBody, hit).score - kDoubtfulBody, 0.0);
  return support < kNeededSupport;
}

}  // namespace egotrack::crowd
