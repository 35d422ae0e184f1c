#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace tftidy {

/// A device name, any part of which may be left open.
class DeviceSpec {
public:
  enum Part : std::uint8_t { Job, Replica, Task, Type, Number, PartCount };

  /// Reads every spelling that TensorFlow's placer does: "/job:ps/task:1/device:GPU:0", "/cpu:0",
  /// "/device:GPU:*". The result points into `text`.
  static std::optional<DeviceSpec> parse(llvm::StringRef text);

  /// Empty if the part is open. Numbers have no leading zeros.
  llvm::StringRef operator[](Part part) const { return parts[part]; }
  void set(Part part, llvm::StringRef value) { parts[part] = value; }
  bool isOpen() const { return *this == DeviceSpec(); }

  /// The first part that both give, with different values.
  std::optional<Part> conflictWith(const DeviceSpec &other) const;
  /// What is left when soft placement gives up the type and the number.
  DeviceSpec addressSpace() const;

  std::string str() const;

  bool operator==(const DeviceSpec &) const = default;

private:
  std::array<llvm::StringRef, PartCount> parts;
};

} // namespace tftidy
