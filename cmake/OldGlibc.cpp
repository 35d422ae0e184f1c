// What Debian 12's libraries and headers call, and glibc 2.17 lacks. Only the wheel's program,
// which is linked against that release, has these.

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name, misc-use-internal-linkage)

/// Calls the function of the glibc that is running, if it has one.
template <typename Argument>
static int forward(const char *name, Argument argument) {
  auto *function = reinterpret_cast<int (*)(Argument)>(dlsym(RTLD_NEXT, name));
  return function ? function(argument) : ENOSYS;
}

extern "C" {

/// False only costs some atomic operations.
char __libc_single_threaded = 0;

/// LLVM asks only for its timers.
struct mallinfo2 mallinfo2() noexcept { return {}; }

int getentropy(void *buffer, std::size_t size) {
  std::FILE *source = std::fopen("/dev/urandom", "re");
  if (!source)
    return -1;
  bool isFilled = std::fread(buffer, 1, size, source) == size;
  return std::fclose(source) == 0 && isFilled ? 0 : -1;
}

int renameat2(int fromFolder, const char *from, int toFolder, const char *to,
              unsigned flags) noexcept {
  return static_cast<int>(syscall(SYS_renameat2, fromFolder, from, toFolder, to, flags));
}

int pthread_getattr_default_np(pthread_attr_t *attributes) noexcept {
  return forward(__func__, attributes);
}

int pthread_setattr_default_np(const pthread_attr_t *attributes) noexcept {
  return forward(__func__, attributes);
}

/// Waits by the wall clock. libstdc++ then looks at the steady one again.
int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock,
                           const timespec *deadline) {
  using namespace std::chrono;
  auto lengthOf = [](timespec time) { return seconds(time.tv_sec) + nanoseconds(time.tv_nsec); };
  timespec now{};
  clock_gettime(clock, &now);
  nanoseconds end = system_clock::now().time_since_epoch() + (lengthOf(*deadline) - lengthOf(now));
  timespec converted{floor<seconds>(end).count(), (end % seconds(1)).count()};
  return pthread_cond_timedwait(condition, mutex, &converted);
}

} // extern "C"

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name, misc-use-internal-linkage)
