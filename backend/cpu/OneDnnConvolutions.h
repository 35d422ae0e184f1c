#pragma once

#include "backend/executor/Device.h"

#include <memory>

namespace tftidy::backend {

class OneDnnConvolutions {
public:
  virtual ~OneDnnConvolutions() = default;
  /// False if oneDNN has no direct kernel for it.
  virtual bool run(const Convolution &convolution) = 0;
};

/// Null unless `library` and the headers of this build are both of oneDNN 2, as version 3 describes
/// convolutions in another way. They then reach oneDNN as matrix products.
std::unique_ptr<OneDnnConvolutions> loadOneDnnConvolutions(void *library);

} // namespace tftidy::backend
