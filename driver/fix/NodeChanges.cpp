#include "driver/fix/NodeChanges.h"

#include "analyzer/DisplayNames.h"
#include "analyzer/placement/ClassAttribute.h"
#include "analyzer/view/BuildGraph.h"
#include "dialects/tfpb/Tfpb.h"
#include "exporters/rewrite/EditedModel.h"
#include "importers/ImportContent.h"

#include "llvm/ADT/StringMap.h"

namespace tftidy {
namespace {

std::string nameOf(const Node &node) {
  return node.hasName ? node.name.str()
                      : "<" + (node.isOp() ? node.op->name.str() : "argument") + ">";
}

void print(llvm::raw_ostream &os, mlir::Attribute attribute) {
  if (mlir::Type dtype = tf_type::asTypeAttr(attribute)) {
    os << displayName(dtype);
  } else if (auto list = mlir::dyn_cast<mlir::ArrayAttr>(attribute)) {
    llvm::interleaveComma(list, os << '[', [&](mlir::Attribute element) { print(os, element); });
    os << ']';
  } else if (auto function = mlir::dyn_cast<tf_type::FuncAttr>(attribute)) {
    os << function.getName();
  } else if (mlir::isa<tfpb::TensorAttr, mlir::ElementsAttr>(attribute)) {
    os << "<tensor>";
  } else {
    attribute.print(os, /*elideType=*/true);
  }
}

/// "y = Relu(x, ^ready) on '/cpu:0' {T: float32}"
std::string describe(const Node &node) {
  std::string text;
  llvm::raw_string_ostream os(text);
  llvm::ListSeparator comma;
  os << (node.hasName ? node.name.str() + " = " : "") << node.op->name << '(';
  for (const Input &input : node.inputs)
    os << comma << nameOf(*input.value->node)
       << (input.value->port > 0 ? ":" + std::to_string(input.value->port) : "");
  if (!node.runsInOrder)
    for (const Node *control : node.controls)
      os << comma << '^' << nameOf(*control);
  os << ')' << (node.hasDataAfterControl ? " with its inputs out of order" : "")
     << (node.device.empty() ? "" : " on " + quote(node.device));
  if (mlir::DictionaryAttr attributes = allAttributesOf(node); !attributes.empty()) {
    llvm::interleaveComma(attributes, os << " {", [&](mlir::NamedAttribute entry) {
      print(os << entry.getName().strref() << ": ", entry.getValue());
    });
    os << '}';
  }
  return text;
}

void compare(const Body &before, const Body &after, std::vector<NodeChange> &changes) {
  auto opsOf = [](const Body &body) {
    return llvm::make_filter_range(body.nodes, std::mem_fn(&Node::isOp));
  };
  llvm::StringMap<int> surplus; // How many more of each description there were than there are.
  for (const Node *node : opsOf(before))
    ++surplus[describe(*node)];
  std::vector<const Node *> added;
  for (const Node *node : opsOf(after))
    if (surplus[describe(*node)]-- <= 0)
      added.push_back(node);

  llvm::StringMap<std::size_t> changeByName;
  for (const Node *node : added) {
    if (node->hasName)
      changeByName[node->name] = changes.size();
    changes.push_back({after.functionName.str(), "", describe(*node)});
  }
  for (const Node *node : opsOf(before)) {
    std::string description = describe(*node);
    if (surplus[description]-- <= 0)
      continue;
    auto same = node->hasName ? changeByName.find(node->name) : changeByName.end();
    if (same != changeByName.end() && changes[same->second].before.empty())
      changes[same->second].before = std::move(description);
    else
      changes.push_back({before.functionName.str(), std::move(description), ""});
  }
}

} // namespace

llvm::Expected<std::vector<NodeChange>> listChanges(Model &model) {
  llvm::Expected<Model> original =
      importContent(model.file.path(), model.file.content(), model.options.customOps);
  if (!original)
    return original.takeError();
  std::vector<NodeChange> changes;
  for (auto [old, now] : llvm::zip_equal(original->programs, model.programs)) {
    std::unique_ptr<Graph> before = buildGraph(*old.module, *old.ops);
    std::unique_ptr<Graph> after = buildGraph(*now.module, *now.ops);
    for (auto [oldBody, body] : llvm::zip_equal(before->bodies, after->bodies))
      compare(oldBody, body, changes);
  }
  return changes;
}

} // namespace tftidy
