// The table of cameras. Each has its function in a file camera_<name>.cpp.

#include "egotrack/media/card.h"

#define EGOTRACK_CAMERA(claim) \
  void claim(Card&);           \
  claim(card)

namespace egotrack {

void show_to_cameras(Card& card) {
  EGOTRACK_CAMERA(claim_phone);
  EGOTRACK_CAMERA(claim_narrative_clip);
  EGOTRACK_CAMERA(claim_autographer);
  EGOTRACK_CAMERA(claim_sensecam);
  EGOTRACK_CAMERA(claim_gopro_chapters);
  EGOTRACK_CAMERA(claim_pupil);
  EGOTRACK_CAMERA(claim_tobii);
}

}  // namespace egotrack
