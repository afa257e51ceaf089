#pragma once

#include "egotrack/media/video_planes.h"

namespace egotrack {

// The two kernels of to_bgr().

// Undoes the coding, and leaves the transfer as it is.
cv::Mat decoded_colours(const Planes& planes);

// From HDR in BT.2020's colours to the ordinary range in BT.709's.
void tone_map(cv::Mat& bgr, Transfer transfer);

}  // namespace egotrack
