#pragma once

#include <span>
#include <vector>

#include "egotrack/jobs/track_inputs.h"

namespace egotrack {

// Takes out the inputs of which the study knows frames in an `unreadable` folder. Those would be taken for deleted.
void spare_hidden_footage(std::vector<Input>& inputs, const Study& study, std::span<const FailedFile> unreadable);

// Takes out the inputs of which a file has changed since it was scanned, and adds that file to `left_out`. Returns
// whether there was one.
bool drop_changed_inputs(std::vector<Input>& inputs, std::vector<FailedFile>& left_out);

}  // namespace egotrack
