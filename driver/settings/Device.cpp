#include "driver/settings/Device.h"

#include "support/Messages.h"

namespace tftidy {

llvm::Expected<DeviceSpec> parseDevice(llvm::StringRef name) {
  std::optional<DeviceSpec> device = DeviceSpec::parse(name);
  if (!device || (*device)[DeviceSpec::Type].empty())
    return llvm::createStringError(quote(name) +
                                   " does not name a device; write it like '/device:GPU:0' or "
                                   "'/job:worker/replica:0/task:1/device:CPU:0'");
  for (auto part : {DeviceSpec::Job, DeviceSpec::Replica, DeviceSpec::Task, DeviceSpec::Number})
    if ((*device)[part].empty())
      device->set(part, part == DeviceSpec::Job ? "localhost" : "0");
  return *device;
}

} // namespace tftidy
