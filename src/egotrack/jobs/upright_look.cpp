#include "egotrack/jobs/upright_look.h"

#include <memory>
#include <mutex>

#include "egotrack/media/pictures.h"
#include "egotrack/media/undamaged.h"

namespace egotrack {

TurnedLook look_into(const Recording& recording, std::function<TurnDetectors()> open_detectors) {
  struct Opened {
    std::once_flag once;
    TurnDetectors detectors;
    std::unique_ptr<FrameSource> frames;
  };
  return [&recording, open_detectors = std::move(open_detectors), opened = std::make_shared<Opened>()](int frame,
                                                                                                       int turn) {
    std::call_once(opened->once, [&] {
      opened->detectors = open_detectors();
      opened->frames = open_frames(recording);
    });
    const auto [faces, bodies] = opened->detectors;
    const std::optional<Picture> read = undamaged(*opened->frames, frame, faces->long_side());
    if (!read) return Observation{};
    const Picture picture = turned_picture(*read, turn);
    return Observation{.faces = faces->detect(picture),
                       .bodies = bodies ? bodies->detect(picture) : std::vector<Detection>()};
  };
}

}  // namespace egotrack
