#include "exporters/rewrite/MlirTextEditor.h"

#include "dialects/Locations.h"
#include "dialects/tf_executor/TfExecutor.h"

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
  Editor(llvm::StringRef text, const MlirStatements &statements, FreshValueNames &fresh,
         mlir::ModuleOp after)
      : text(text), newline(newlineOf(text)), statements(statements), fresh(fresh), module(after) {}

  void editBlock(mlir::Block &old, mlir::Block &now) {
    for (auto [before, after] : llvm::zip(old.getArguments(), now.getArguments()))
      namesakes[after] = before;

    std::vector<std::string> added;
    mlir::Operation *previous = nullptr;
    for (mlir::Operation &op : now) {
      mlir::Operation *twin = statements.opAt(op.getLoc());
      twin = twin ? old.findAncestorOpInBlock(*twin) : nullptr;
      if (&op == &now.back() && op.mightHaveTrait<mlir::OpTrait::IsTerminator>() &&
          op.isRegistered())
        twin = &old.back();
      if (!twin || !statements.isWritten(twin)) {
        if (!twin || !isSame(twin, &op))
          added.push_back(nameResults(&op, nullptr) + print(&op));
        continue;
      }
      if (!added.empty()) {
        Span span = locate(twin);
        edits.push_back({span.begin, span.begin, layOut(llvm::join(added, "\n") + "\n", span)});
        added.clear();
      }
      editOp(twin, &op);
      previous = twin;
    }
    if (previous && !added.empty()) {
      Span span = locate(previous);
      edits.push_back({span.end, span.end, layOut("\n" + llvm::join(added, "\n"), span)});
    }
  }

  std::vector<TextEdit> edits;
  /// The old ops whose text is replaced.
  std::vector<mlir::Operation *> replaced;
  /// True if each op that an edit is placed by has its lines to itself, and each value has a name.
  bool isPlain = true;

private:
  Span locate(mlir::Operation *old) {
    Span span = *statements.spanOf(old);
    llvm::StringRef rest = text.substr(span.end).ltrim(" \t");
    isPlain &= indentAt(text, span.begin) && (rest.starts_with(newline) || rest.starts_with("//"));
    return span;
  }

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
                              return before == after || before == namesakes.lookup(after);
                            });
  }

  /// As far as the ops in its regions, which are compared one by one, are left aside.
  bool isSame(mlir::Operation *old, mlir::Operation *op) const {
    if (wrappedOp(old))
      return hasSameHeader(old, op) && wrappedOp(op) &&
             hasSameHeader(wrappedOp(old), wrappedOp(op));
    return hasSameHeader(old, op);
  }

  void editOp(mlir::Operation *old, mlir::Operation *op) {
    bool keepsNames = old->getNumResults() == op->getNumResults();
    if (keepsNames)
      for (auto [before, after] : llvm::zip_equal(old->getResults(), op->getResults()))
        namesakes[after] = before;
    if (!isSame(old, op)) {
      Span span = locate(old);
      replaced.push_back(old);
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
        name = freshNames[result] = fresh.prefix + std::to_string(fresh.count++);
      else
        namesakes[result] = old->getResults().back();
      names.push_back(name);
    }
    return names.empty() ? "" : llvm::join(names, ", ") + " = ";
  }

  /// The printer names only what is in the module, so each value that an excerpt takes from its
  /// original becomes an argument.
  void preparePrinter(mlir::Operation *op) {
    op->walk([&](mlir::Operation *inner) {
      for (mlir::OpOperand &operand : inner->getOpOperands()) {
        mlir::Value value = operand.get();
        if (module->isAncestor(value.getParentRegion()->getParentOp()))
          continue;
        operand.set(module.getBody()->addArgument(value.getType(), value.getLoc()));
        namesakes[operand.get()] = value;
        printer.reset();
      }
    });
    if (!printer)
      printer.emplace(module,
                      mlir::OpPrintingFlags().assumeVerified().enableDebugInfo().useLocalScope());
  }

  /// The text's names for the values that `op` uses, by the printer's names for them.
  llvm::StringMap<std::string> namesUsedBy(mlir::Operation *op) {
    llvm::StringMap<std::string> names;
    op->walk([&](mlir::Operation *inner) {
      for (mlir::Value operand : inner->getOperands()) {
        mlir::Value namesake = namesakes.lookup(operand);
        if (!namesake && !freshNames.contains(operand))
          continue;
        std::string printed;
        llvm::raw_string_ostream os(printed);
        operand.printAsOperand(os, *printer);
        names[printed] = namesake ? statements.spellingOf(namesake) : freshNames.at(operand);
        isPlain &= !names[printed].empty();
      }
    });
    return names;
  }

  /// Without the names of its results, and with the text's own names for what it uses.
  std::string print(mlir::Operation *op) {
    preparePrinter(op);
    llvm::StringMap<std::string> outerNames = namesUsedBy(op);
    std::string printed;
    llvm::raw_string_ostream os(printed);
    op->print(os, *printer);
    llvm::StringRef rest = llvm::StringRef(printed).trim();
    if (op->getNumResults() > 0)
      rest = rest.split(" = ").second;

    std::string innerPrefix =
        op->getNumRegions() > 0 ? fresh.prefix + std::to_string(fresh.count) + "_" : "";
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
  const MlirStatements &statements;
  FreshValueNames &fresh;
  mlir::ModuleOp module;
  std::optional<mlir::AsmState> printer;
  /// A value has the name of an old one, or a fresh name.
  llvm::DenseMap<mlir::Value, mlir::Value> namesakes;
  llvm::DenseMap<mlir::Value, std::string> freshNames;
};

} // namespace

FreshValueNames::FreshValueNames(llvm::StringRef text) {
  while (text.contains(prefix))
    prefix += "_";
}

std::vector<TextEdit> editMlirText(llvm::StringRef text, mlir::ModuleOp before,
                                   mlir::ModuleOp after) {
  MlirStatements statements(text, before);
  FreshValueNames fresh(text);
  Editor editor(text, statements, fresh, after);
  editor.editBlock(*before.getBody(), *after.getBody());
  return std::move(editor.edits);
}

std::optional<std::vector<TextEdit>>
MlirExcerptEditor::editsFor(mlir::ModuleOp excerpt,
                            const llvm::DenseSet<mlir::Operation *> &abridged) {
  Editor editor(text, statements, fresh, excerpt);
  editor.editBlock(*module.getBody(), *excerpt.getBody());
  if (!editor.isPlain ||
      llvm::any_of(editor.replaced, [&](mlir::Operation *op) { return abridged.contains(op); }))
    return std::nullopt;
  return std::move(editor.edits);
}

} // namespace tftidy
