#include "dialects/Locations.h"

#include "mlir/IR/BuiltinAttributes.h"

#include <bit>
#include <cstdint>

using namespace mlir;

namespace tftidy {
namespace {

std::optional<StringRef> nameInAttribute(Operation *op, StringRef key) {
  auto name = op->getAttrOfType<StringAttr>(key);
  if (!name || name.empty())
    return std::nullopt;
  return name.getValue();
}

} // namespace

std::optional<StringRef> nodeNameOf(Operation *op) {
  if (auto name = nameInAttribute(op, "_mlir_name"))
    return name;
  if (auto name = nodeNameOf(op->getLoc()))
    return name;
  return nameInAttribute(op, "name");
}

std::optional<StringRef> nodeNameOf(Location location) {
  // Aliases can make a location a deep graph with shared parts.
  SmallVector<Location, 4> pending{location};
  SmallPtrSet<Attribute, 8> seen;
  while (!pending.empty()) {
    LocationAttr next = pending.pop_back_val();
    if (!seen.insert(next).second)
      continue;
    if (auto named = dyn_cast<NameLoc>(next)) {
      // TensorFlow writes "node@function", and fuses it with "OpType:".
      StringRef name = named.getName().getValue().split('@').first;
      if (!name.empty() && !name.ends_with(":"))
        return name;
    } else if (auto opaque = dyn_cast<OpaqueLoc>(next)) {
      pending.push_back(opaque.getFallbackLocation());
    } else if (auto call = dyn_cast<CallSiteLoc>(next)) {
      pending.push_back(call.getCallee());
    } else if (auto fused = dyn_cast<FusedLoc>(next)) {
      llvm::append_range(pending, llvm::reverse(fused.getLocations()));
    }
  }
  return std::nullopt;
}

FileLineColLoc sourcePointOf(Operation *op) { return sourcePointOf(op->getLoc()); }

FileLineColLoc sourcePointOf(Location location) {
  auto opaque = dyn_cast<OpaqueLoc>(location);
  if (!opaque || opaque.getUnderlyingTypeID() != TypeID::get<FileLineColLoc>())
    return {};
  return cast<FileLineColLoc>(
      Attribute::getFromOpaquePointer(std::bit_cast<const void *>(opaque.getUnderlyingLocation())));
}

// MLIR writes an opaque location as its fallback, so the point never reaches an output file.
Location withSourcePoint(Location written, FileLineColLoc point) {
  return OpaqueLoc::get(std::bit_cast<std::uintptr_t>(point.getAsOpaquePointer()),
                        TypeID::get<FileLineColLoc>(), written);
}

Location withoutSourcePoint(Location location) {
  return sourcePointOf(location) ? cast<OpaqueLoc>(location).getFallbackLocation() : location;
}

} // namespace tftidy
