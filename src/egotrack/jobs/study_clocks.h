#pragma once

#include <map>
#include <span>

#include "egotrack/jobs/footage.h"
#include "egotrack/media/photo_stream.h"

namespace egotrack {

// For commands that read photos beside a study, and must see them as it does, wherever they lie now.
class StudyClocks {
 public:
  // It refers to the footage.
  explicit StudyClocks(const std::vector<const Footage*>& known = {});

  // The photos under the settings of the recording that has most of them. Those that it has take its times and turns.
  Recording recording_of(const Card& card, const CardPhotos& photos) const;

 private:
  struct Place {
    const Footage* footage = nullptr;
    int frame = 0;
  };

  std::multimap<std::pair<std::string, std::int64_t>, Place> by_name_and_size_;
};

}  // namespace egotrack
