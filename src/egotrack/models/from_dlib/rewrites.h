#pragma once

#include <span>

#include "egotrack/models/from_dlib/layer.h"

namespace egotrack {

// The same function without affine layers, taking RGB from 0 to 255.
Layers folded(const Layers& layers);

// The same function, for a plain stack of convolutions, with idle channels added to make multiples of eight. Only
// those run on ONNX Runtime's fast path.
Layers in_eights(Layers layers);

// Nearly the same function at a fraction of the cost: each convolution becomes a column of filters followed by a row,
// through as many channels as its rank says (Tai et al. 2016). Rank 0 leaves a convolution whole.
Layers separated(const Layers& layers, std::span<const int> ranks);

}  // namespace egotrack
