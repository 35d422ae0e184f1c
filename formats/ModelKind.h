#pragma once

#include <cstdint>

namespace tftidy {

enum class ModelKind : std::uint8_t { GraphDef, MetaGraph, SavedModel, Mlir };

} // namespace tftidy
