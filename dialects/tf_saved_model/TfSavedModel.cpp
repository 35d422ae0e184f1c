#include "dialects/tf_saved_model/TfSavedModel.h"

#include "dialects/tf_saved_model/TfSavedModelDialect.cpp.inc"

#include "mlir/IR/DialectImplementation.h"

#define GET_OP_CLASSES
#include "dialects/tf_saved_model/TfSavedModelOps.cpp.inc"

using namespace mlir;

namespace tftidy::tf_saved_model {

void TfSavedModelDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "dialects/tf_saved_model/TfSavedModelOps.cpp.inc"
      >();
}

SmallVector<StringAttr> exportedNamesOf(Operation *op) {
  SmallVector<StringAttr> names;
  if (auto list = op->getAttrOfType<ArrayAttr>(exportedNamesKey))
    for (Attribute entry : list)
      if (auto name = dyn_cast<StringAttr>(entry))
        names.push_back(name);
  return names;
}

} // namespace tftidy::tf_saved_model
