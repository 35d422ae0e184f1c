#include "analyzer/loading/FileUses.h"
#include "analyzer/state/Origins.h"
#include "formats/detect/ForeignFile.h"
#include "model/Vocabulary.h"
#include "rules/Rule.h"
#include "rules/asset/AssetFile.h"
#include "tensor/DenseElements.h"

#include "llvm/Support/FileSystem.h"

namespace tftidy::rules {

using Format = model::VocabularyFormat;

/// What makes the table that `node` fills, or null.
static const Node *tableOf(const Node &node, const Execution &execution) {
  const Value &handle = *node.inputs.front().value;
  if (handle.node->op->semantics.makes == StateKind::Table)
    return handle.node;
  auto origins = originsOf(handle, execution);
  return origins.size() == 1 && origins[0]->node->op->semantics.makes == StateKind::Table
             ? origins[0]->node
             : nullptr;
}

static Format formatOf(const Node &node, const Node *table) {
  auto column = [&](llvm::StringRef index, llvm::StringRef dtypeAttribute) {
    mlir::Type dtype = table ? table->typeAttribute(dtypeAttribute) : nullptr;
    Format::Cell number = dtype && dtype.isInteger() ? Format::Cell::Integer : Format::Cell::Real;
    return Format::Column{node.intAttribute(index).value_or(Format::lineNumber),
                          dtype && dtype.isIntOrFloat() ? number : Format::Cell::Text};
  };
  llvm::StringRef delimiter = node.stringAttribute("delimiter");
  return {column("key_index", "key_dtype"), column("value_index", "value_dtype"),
          delimiter.empty() ? '\t' : delimiter.front(),
          node.intAttribute("vocab_size").value_or(-1)};
}

static void checkFile(RuleContext &context, const Node &node, const model::Asset &asset) {
  if (fileOf(asset) != AssetFile::Present || !llvm::sys::fs::is_regular_file(asset.path))
    return;
  const Execution &execution = context.get<Execution>();
  auto file = llvm::MemoryBuffer::getFile(asset.path);
  if (!file) {
    context
        .report(node, "asset {0} was not checked: {1}", quote(asset.fileName),
                file.getError().message())
        .lowerTo(Severity::Note);
    return;
  }
  llvm::StringRef text = (*file)->getBuffer();
  std::string pointer = llvm::toString(refusePointer(text, "the vocabulary"));
  std::string fault = model::faultOfVocabulary(text, formatOf(node, tableOf(node, execution)));
  if (!pointer.empty() || !fault.empty())
    context
        .report(node, "a table cannot be filled from asset {0}: {1}", quote(asset.fileName),
                pointer.empty() ? fault : pointer)
        .about(asset.fileName)
        .lowerTo(Severity::Warning, fault.empty() || !execution.afterRestore(node).isSure);
}

static mlir::DenseElementsAttr constantAt(const Node &node, unsigned input,
                                          const Execution &execution) {
  auto origins = originsOf(*node.inputs[input].value, execution);
  // A cast would change the elements.
  return origins.size() == 1 && origins[0]->node->role() == Role::Constant &&
                 origins[0]->dtype == node.inputs[input].value->dtype
             ? asDenseElements(origins[0]->node->attribute("value"))
             : nullptr;
}

/// The bytes of one element.
static llvm::StringRef elementOf(mlir::DenseElementsAttr elements, std::int64_t index) {
  index = elements.isSplat() ? 0 : index;
  if (mlir::isa<mlir::DenseStringElementsAttr>(elements))
    return elements.getRawStringData()[index];
  std::size_t width = elements.getRawData().size() / (elements.isSplat() ? 1 : elements.size());
  return {elements.getRawData().data() + (index * width), width};
}

static void checkConstants(RuleContext &context, const Node &node) {
  const Execution &execution = context.get<Execution>();
  const Node *table = tableOf(node, execution);
  if (!table || table->has(Trait::MutableTable))
    return;
  mlir::DenseElementsAttr keys = constantAt(node, 1, execution);
  mlir::DenseElementsAttr values = keys ? constantAt(node, 2, execution) : nullptr;
  if (!values || values.isSplat() || keys.size() != values.size() ||
      values.getElementType().isInteger(1) || keys.getElementType().isInteger(1))
    return;
  llvm::DenseMap<llvm::StringRef, std::int64_t> firstAt;
  for (std::int64_t index = 0; index < keys.size(); ++index) {
    std::int64_t first = firstAt.try_emplace(elementOf(keys, index), index).first->second;
    if (elementOf(values, first) == elementOf(values, index))
      continue;
    bool isText = mlir::isa<mlir::DenseStringElementsAttr>(keys);
    context
        .report(node, "{0} cannot be filled: keys {1} and {2} are both {3}, with different values",
                *table, first, index, isText ? quote(elementOf(keys, index)) : "one number")
        .lowerTo(Severity::Warning, !execution.afterRestore(node).isSure);
    return;
  }
}

static void check(RuleContext &context) {
  for (const FileUses::FileUse &use : context.get<FileUses>().all())
    if (use.asset && use.node->op->semantics.takes == StateKind::Table)
      checkFile(context, *use.node, *use.asset);
  for (const Node *node : context.graph.nodes)
    if (const OpSchema &schema = node->op->semantics; schema.takes == StateKind::Table &&
                                                      schema.effects[0] == Effect::Assign &&
                                                      node->inputs.size() == 3)
      checkConstants(context, *node);
}

constexpr llvm::StringLiteral bad = R"(
node { name: "ids" op: "HashTableV2" attr { key: "key_dtype" value { type: DT_STRING } }
       attr { key: "value_dtype" value { type: DT_INT64 } } }
node { name: "k" op: "Const" attr { key: "dtype" value { type: DT_STRING } } attr { key: "value"
       value { tensor { dtype: DT_STRING tensor_shape { dim { size: 2 } } string_val: ["a", "a"] } } } }
node { name: "v" op: "Const" attr { key: "dtype" value { type: DT_INT64 } } attr { key: "value"
       value { tensor { dtype: DT_INT64 tensor_shape { dim { size: 2 } } int64_val: [0, 1] } } } }
node { name: "fill" op: "LookupTableImportV2" input: ["ids", "k", "v"]
       attr { key: "Tin" value { type: DT_STRING } } attr { key: "Tout" value { type: DT_INT64 } } }
)";

constexpr llvm::StringLiteral good = R"(
node { name: "ids" op: "HashTableV2" attr { key: "key_dtype" value { type: DT_STRING } }
       attr { key: "value_dtype" value { type: DT_INT64 } } }
node { name: "k" op: "Const" attr { key: "dtype" value { type: DT_STRING } } attr { key: "value"
       value { tensor { dtype: DT_STRING tensor_shape { dim { size: 2 } } string_val: ["a", "b"] } } } }
node { name: "v" op: "Const" attr { key: "dtype" value { type: DT_INT64 } } attr { key: "value"
       value { tensor { dtype: DT_INT64 tensor_shape { dim { size: 2 } } int64_val: [0, 1] } } } }
node { name: "fill" op: "LookupTableImportV2" input: ["ids", "k", "v"]
       attr { key: "Tin" value { type: DT_STRING } } attr { key: "Tout" value { type: DT_INT64 } } }
)";

constexpr Rule assetInvalidVocabulary{
    {.name = "asset-invalid-vocabulary",
     .severity = Severity::Error,
     .summary = "A table cannot be filled from its vocabulary, as when a key is there twice.",
     .why = "A static table refuses a key with two values, an empty line, a missing column, text "
            "in place of a number, and a file that is shorter than its `vocab_size`. The "
            "vocabulary may be an asset or a constant. This is a warning unless the main op or a "
            "request is sure to fill the table.",
     .remedy = "Correct the vocabulary. Removing a line changes the ids of all that follow it.",
     .bad = bad,
     .good = good,
     .exampleFlags = "--fetch fill"},
    check,
};

} // namespace tftidy::rules
