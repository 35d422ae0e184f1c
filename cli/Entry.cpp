#include "cli/Main.h"

#include <cstdlib>
#include <unistd.h>

/// LLVM and libstdc++ call this, and nothing else that is new in glibc 2.36. With one of our own,
/// the program also runs on 2.35, which Ubuntu 22.04 has.
extern "C" std::uint32_t arc4random() noexcept {
  std::uint32_t number = 0;
  if (getentropy(&number, sizeof number) != 0)
    std::abort();
  return number;
}

int main(int argc, char **argv) { return tftidy::runMain(argc, argv); }
