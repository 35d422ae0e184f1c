#include "fixer/patch/ChangeOp.h"

namespace tftidy {

void changeOp(NodeEdit &edit, const OpDef &op) {
  const Node &node = *edit.anchor;
  edit.op = op.name;
  for (const AttrDef &old : node.op->attributes) {
    const AttrDef *same = op.findAttribute(old.name);
    if (same && same->defaultValue == old.defaultValue)
      continue;
    mlir::Attribute value = node.attribute(old.name);
    edit.attributes.erase(old.name);
    if (!same && (old.name == "T" || old.name == "Tparams"))
      same = op.findAttribute("dtype");
    if (!same && old.name == "dtype")
      same = op.findAttribute("T");
    // An older runtime may not know an attribute, so a default is never spelt out.
    if (same && value && value != same->defaultValue)
      edit.attributes.set(same->name, value);
  }
}

} // namespace tftidy
