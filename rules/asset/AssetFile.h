#pragma once

#include "model/MetaGraph.h"

namespace tftidy::rules {

enum class AssetFile : std::uint8_t {
  Unknown, ///< The model is not in a folder.
  Outside, ///< Its name or a link leads out of the model's folder, where nothing is read.
  Missing,
  Present,
};

AssetFile fileOf(const model::Asset &asset);

} // namespace tftidy::rules
