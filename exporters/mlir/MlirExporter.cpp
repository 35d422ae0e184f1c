#include "exporters/mlir/MlirExporter.h"

#include "dialects/Bytecode.h"
#include "dialects/Locations.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace tftidy {
namespace {

/// The last version that keeps properties in the attribute dictionary, as our ops do.
constexpr int64_t bytecodeVersion = 4;

bool hasLocations(ModuleOp module) {
  auto visit = [](Operation *op) {
    return isa<UnknownLoc>(withoutSourcePoint(op->getLoc())) ? WalkResult::advance()
                                                             : WalkResult::interrupt();
  };
  return module->walk(visit).wasInterrupted();
}

bool hasResources(ModuleOp module) {
  AttrTypeWalker walker;
  walker.addWalk([](DenseResourceElementsAttr elements) {
    return elements.getRawHandle().getBlob() ? WalkResult::interrupt() : WalkResult::advance();
  });
  return module->walk([&](Operation *op) { return walker.walk(op->getAttrDictionary()); })
      .wasInterrupted();
}

/// Each source point makes a location distinct, and so would get an alias or an entry of its own.
OwningOpRef<ModuleOp> withoutSourcePoints(ModuleOp module) {
  ModuleOp copy = module.clone();
  copy->walk([](Operation *op) {
    op->setLoc(withoutSourcePoint(op->getLoc()));
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments())
          argument.setLoc(withoutSourcePoint(argument.getLoc()));
  });
  return copy;
}

void print(ModuleOp module, raw_ostream &os, MlirForm form) {
  OpPrintingFlags flags;
  flags.assumeVerified()
      .printGenericOpForm(form == MlirForm::Generic)
      .enableDebugInfo(hasLocations(module));
  // A local scope puts each name beside its op and not in an alias, but it leaves resources out.
  if (hasResources(module)) {
    withoutSourcePoints(module)->print(os, flags);
    return;
  }
  module->print(os, flags.useLocalScope());
  os << '\n';
}

LogicalResult writeBytecode(ModuleOp module, raw_ostream &os) {
  BytecodeWriterConfig config(unsealedProducer);
  config.setDesiredBytecodeVersion(bytecodeVersion);
  std::string bytecode;
  llvm::raw_string_ostream buffer(bytecode);
  if (failed(writeBytecodeToFile(*withoutSourcePoints(module), buffer, config)))
    return failure();
  sealBytecode(bytecode);
  os << bytecode;
  return success();
}

} // namespace

llvm::Error exportMlir(ModuleOp module, raw_ostream &os, MlirForm form) {
  std::string cause;
  ScopedDiagnosticHandler handler(module.getContext(), [&](Diagnostic &diagnostic) {
    if (cause.empty())
      cause = diagnostic.str();
  });
  if (failed(verify(module)) || (form == MlirForm::Bytecode && failed(writeBytecode(module, os))))
    return llvm::createStringError("the model cannot be written as MLIR: " + cause);
  if (form != MlirForm::Bytecode)
    print(module, os, form);
  return llvm::Error::success();
}

} // namespace tftidy
