#pragma once

#include <optional>
#include <string>

namespace egotrack {

// In lower case, without spaces, and with a keyboard's minus.
std::string plain_words(const std::string& text);

// As in -1h30m, 90 or 0:01:30. Nothing for 1:30, 1h30 or 1,500, which mean one thing to some and another to others.
std::optional<double> signed_duration_s(const std::string& text);

}  // namespace egotrack
