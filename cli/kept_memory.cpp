#include <cstdlib>

namespace {

// glibc gives freed memory back to the system once there is twice as much of it as the largest block yet freed. Without
// a large one, each photo would be worked on in fresh pages, which adds 3 % to the time of `track`.
[[gnu::constructor]] void keep_freed_memory() {
  void* volatile block = std::malloc(8 << 20);  // Volatile, or the compiler would leave both calls out.
  std::free(block);
}

}  // namespace
