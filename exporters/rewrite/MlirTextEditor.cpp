#include "exporters/rewrite/MlirTextEditor.h"

#include "dialects/Locations.h"
#include "dialects/tf_executor/TfExecutor.h"
#include "exporters/rewrite/MlirStatements.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "mlir/IR/AsmState.h"

namespace tftidy {
namespace {

using Span = MlirStatements::Span;

/// The op inside an island that is written with `wraps`; else null.
mlir::Operation *wrappedOp(mlir::Operation *op) {
  auto island = mlir::dyn_cast<tf_executor::IslandOp>(op);
  if (!island || !llvm::hasNItems(island.getContents().front(), 2))
    return nullptr;
  mlir::Operation *inner = &island.getContents().front().front();
  return inner->getNumRegions() == 0 ? inner : nullptr;
}

class Editor {
public:
  Editor(llvm::StringRef text, mlir::ModuleOp before, mlir::ModuleOp after)
      : text(text), newline(newlineOf(text)), statements(text, before),
        printer(after, mlir::OpPrintingFlags().assumeVerified().enableDebugInfo().useLocalScope()) {
    while (text.contains(freshPrefix))
      freshPrefix += "_";
  }

  void editBlock(mlir::Block &old, mlir::Block &now) {
    for (auto [before, after] : llvm::zip(old.getArguments(), now.getArguments()))
      spellings[after] = statements.spellingOf(before);

    std::vector<std::string> added;
    std::optional<Span> previous;
    for (mlir::Operation &op : now) {
      mlir::Operation *twin = statements.opAt(op.getLoc());
      twin = twin ? old.findAncestorOpInBlock(*twin) : nullptr;
      if (&op == &now.back() && op.mightHaveTrait<mlir::OpTrait::IsTerminator>() &&
          op.isRegistered())
        twin = &old.back();
      std::optional<Span> span = twin ? statements.spanOf(twin) : std::nullopt;
      if (!span) {
        if (!twin || !isSame(twin, &op))
          added.push_back(nameResults(&op, nullptr) + print(&op));
        continue;
      }
      for (const std::string &statement : std::exchange(added, {}))
        edits.push_back({span->begin, span->begin, layOut(statement + "\n", *span)});
      editOp(twin, *span, &op);
      previous = span;
    }
    if (previous)
      for (const std::string &statement : added)
        edits.push_back({previous->end, previous->end, layOut("\n" + statement, *previous)});
  }

  std::vector<TextEdit> edits;

private:
  std::string layOut(llvm::StringRef lines, Span beside) const {
    return reindent(lines, newline, indentAt(text, beside.begin).value_or(""));
  }

  bool hasSameHeader(mlir::Operation *old, mlir::Operation *op) const {
    return old->getName() == op->getName() && old->getAttrDictionary() == op->getAttrDictionary() &&
           llvm::equal(old->getResultTypes(), op->getResultTypes()) &&
           llvm::equal(old->getOperandTypes(), op->getOperandTypes()) &&
           nodeNameOf(old) == nodeNameOf(op) &&
           llvm::all_of_zip(old->getOperands(), op->getOperands(),
                            [&](mlir::Value before, mlir::Value after) {
                              return statements.spellingOf(before) == spellings.lookup(after);
                            });
  }

  /// As far as the ops in its regions, which are compared one by one, are left aside.
  bool isSame(mlir::Operation *old, mlir::Operation *op) const {
    if (wrappedOp(old))
      return hasSameHeader(old, op) && wrappedOp(op) &&
             hasSameHeader(wrappedOp(old), wrappedOp(op));
    return hasSameHeader(old, op);
  }

  void editOp(mlir::Operation *old, Span span, mlir::Operation *op) {
    bool keepsNames = old->getNumResults() == op->getNumResults();
    if (keepsNames)
      for (auto [before, after] : llvm::zip_equal(old->getResults(), op->getResults()))
        spellings[after] = statements.spellingOf(before);
    if (!isSame(old, op)) {
      std::string statement;
      for (llvm::StringRef comment : statements.commentsIn(span))
        statement += (comment + "\n").str();
      statement +=
          (keepsNames ? text.slice(span.begin, span.op).str() : nameResults(op, old)) + print(op);
      return edits.push_back({span.begin, span.end, layOut(statement, span)});
    }
    if (!wrappedOp(old))
      for (auto [before, after] : llvm::zip_equal(old->getRegions(), op->getRegions()))
        for (auto [oldBlock, block] : llvm::zip(before, after))
          editBlock(oldBlock, block);
  }

  /// Gives the results names, and returns "%a, %b = ". A control value keeps its name if it can.
  std::string nameResults(mlir::Operation *op, mlir::Operation *old) {
    llvm::SmallVector<std::string> names;
    for (mlir::Value result : op->getResults()) {
      std::string name;
      if (old && old->getNumResults() > 0 && mlir::isa<tf_executor::ControlType>(result.getType()))
        name = statements.spellingOf(old->getResults().back());
      if (name.empty() || llvm::StringRef(name).contains('#'))
        name = freshPrefix + std::to_string(freshCount++);
      names.push_back(spellings[result] = name);
    }
    return names.empty() ? "" : llvm::join(names, ", ") + " = ";
  }

  /// Without the names of its results, and with the text's own names for what it uses.
  std::string print(mlir::Operation *op) {
    llvm::StringMap<std::string> outerNames;
    op->walk([&](mlir::Operation *inner) {
      for (mlir::Value operand : inner->getOperands()) {
        if (auto known = spellings.find(operand); known != spellings.end()) {
          std::string printed;
          llvm::raw_string_ostream os(printed);
          operand.printAsOperand(os, printer);
          outerNames[printed] = known->second;
        }
      }
    });

    std::string printed;
    llvm::raw_string_ostream os(printed);
    op->print(os, printer);
    llvm::StringRef rest = llvm::StringRef(printed).trim();
    if (op->getNumResults() > 0)
      rest = rest.split(" = ").second;

    std::string innerPrefix =
        op->getNumRegions() > 0 ? freshPrefix + std::to_string(freshCount) + "_" : "";
    std::string result;
    while (!rest.empty()) {
      if (rest.consume_front(" loc(unknown)"))
        continue;
      llvm::StringRef token = rest.take_front(mlirTokenLength(rest));
      rest = rest.drop_front(token.size());
      if (!token.starts_with("%"))
        result += token;
      else if (auto outer = outerNames.find(token); outer != outerNames.end())
        result += outer->second;
      else
        result += innerPrefix + token.drop_front().str();
    }
    return result;
  }

  llvm::StringRef text;
  llvm::StringRef newline;
  MlirStatements statements;
  mlir::AsmState printer;
  llvm::DenseMap<mlir::Value, std::string> spellings;
  std::string freshPrefix = "%fix";
  unsigned freshCount = 0;
};

} // namespace

std::vector<TextEdit> editMlirText(llvm::StringRef text, mlir::ModuleOp before,
                                   mlir::ModuleOp after) {
  Editor editor(text, before, after);
  editor.editBlock(*before.getBody(), *after.getBody());
  return std::move(editor.edits);
}

} // namespace tftidy
