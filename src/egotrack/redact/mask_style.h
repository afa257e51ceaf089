#pragma once

namespace egotrack::redaction {

enum class MaskStyle {
  solid,  // One fixed colour. Nothing of what lay under it is left, so it cannot be undone.
  blur,
  pixels,
};

}  // namespace egotrack::redaction
