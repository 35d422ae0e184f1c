#pragma once

namespace tftidy {

/// While one exists, a failure that cannot be returned ends the process with its cause and status
/// 2, and leaves no temporary: a lack of memory, a thread that cannot start, or a mapped file that
/// is cut short.
class FatalErrorHandlers {
public:
  FatalErrorHandlers();
  FatalErrorHandlers(const FatalErrorHandlers &) = delete;
  FatalErrorHandlers &operator=(const FatalErrorHandlers &) = delete;
  ~FatalErrorHandlers();
};

} // namespace tftidy
