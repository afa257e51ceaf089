#include "egotrack/exchange/xml.h"

#include <unicode/unistr.h>

namespace egotrack {

std::string fit_for_xml(std::string_view text) {
  auto unicode = icu::UnicodeString::fromUTF8(text);
  for (int index = 0; index < unicode.length(); ++index) {
    const char16_t unit = unicode[index];
    const bool is_control = unit < ' ' && unit != '\t' && unit != '\n' && unit != '\r';
    if (is_control || unit >= 0xFFFE) unicode.setCharAt(index, 0xFFFD);
  }
  std::string fit;
  unicode.toUTF8String(fit);
  return fit;
}

}  // namespace egotrack
