// The table of cameras. Each has its function in a file camera_<name>.cpp.

#include "egotrack/media/card.h"

#define EGOTRACK_CAMERA(claim) \
  void claim(Card&);           \
  claim(card)

namespace egotrack {

void show_to_cameras([[maybe_unused]] Card& card) {
  // EGOTRACK_CAMERA(claim_name);
}

}  // namespace egotrack
