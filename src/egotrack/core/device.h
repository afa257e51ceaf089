#pragma once

namespace egotrack {

// Where deep matching and the networks run.
enum class Device { cpu, cuda };

}  // namespace egotrack
