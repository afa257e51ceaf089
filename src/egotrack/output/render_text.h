#pragma once

#include <opencv2/core/mat.hpp>
#include <string_view>

namespace egotrack {

// One line of text in any script that this computer has a font for, as the share of each pixel that is ink, in 8 bits.
// Text that is wider than `max_width` ends in an ellipsis.
cv::Mat ink_of(std::string_view text, int font_pixels, int max_width);

}  // namespace egotrack
