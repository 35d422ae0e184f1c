#include "dialects/common/Properties.h"

#include "mlir/IR/BuiltinAttributes.h"

using namespace mlir;

namespace tftidy {

LogicalResult setPropertiesFromAttribute(WrittenProperties &properties, Attribute value,
                                         function_ref<InFlightDiagnostic()> emitError) {
  if (value && !isa<DictionaryAttr>(value))
    return emitError() << "properties must be a dictionary";
  properties.value = value;
  return success();
}

void mergeProperties(Operation *op) {
  if (op->isRegistered() && !op->hasTrait<KeepsProperties>())
    return;
  auto properties = dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute());
  if (!properties)
    return;
  (void)op->setPropertiesFromAttribute({}, {});
  NamedAttrList attributes(op->getRawDictionaryAttrs());
  for (NamedAttribute property : properties)
    attributes.set(property.getName(), property.getValue());
  op->setDiscardableAttrs(attributes.getDictionary(op->getContext()));
}

} // namespace tftidy
