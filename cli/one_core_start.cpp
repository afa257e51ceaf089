// OpenCV brings in OpenBLAS, which on loading starts a thread for each core. They spin for longer than a few photos
// take to track, and never get any work. It reads its settings before any code of ours could change them, so the
// libraries are shown one core while they load.
#ifdef __linux__

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {

cpu_set_t cores_allowed;

// A failure leaves all cores in use, which is only slower.
void keep_to_one_core(int /*count*/, char** /*arguments*/, char** /*environment*/) {
  unsigned core = 0;
  if (sched_getaffinity(0, sizeof cores_allowed, &cores_allowed) != 0) return;
  if (syscall(SYS_getcpu, &core, nullptr, nullptr) != 0) return;  // An old glibc is not yet ready for sched_getcpu().
  cpu_set_t current{};
  CPU_SET(core, &current);
  sched_setaffinity(0, sizeof current, &current);
}

// The loader calls this before the libraries' constructors, and the program's own after them.
[[gnu::used, gnu::section(".preinit_array")]] constexpr auto kBeforeLibraries = keep_to_one_core;

[[gnu::constructor(101)]] void use_all_cores_again() { sched_setaffinity(0, sizeof cores_allowed, &cores_allowed); }

}  // namespace

#endif
