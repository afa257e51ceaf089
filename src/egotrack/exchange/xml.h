#pragma once

#include <string>
#include <string_view>

namespace egotrack {

// XML has no way to write most control characters, or bytes that are not UTF-8. Each becomes U+FFFD.
std::string fit_for_xml(std::string_view text);

}  // namespace egotrack
