#include "backend/gpu/cuda/Api.h"

#include <dlfcn.h>

namespace tftidy::backend::cuda {

std::string Api::load(Library library, const char *file) {
  void *loaded = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
  if (!loaded)
    return dlerror();
  std::string failure;
  auto bind = [&]<typename Function>(Library owner, Function &function, const char *symbol) {
    if (owner != library)
      return;
    function = reinterpret_cast<Function>(dlsym(loaded, symbol));
    if (!function)
      failure = std::string(file) + " is too old: it has no " + symbol;
  };
#define FUNCTION(owner, name, symbol, ...) bind(Library::owner, name, #symbol);
#include "backend/gpu/cuda/Api.def"
  return failure;
}

} // namespace tftidy::backend::cuda
