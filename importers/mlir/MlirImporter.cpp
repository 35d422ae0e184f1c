#include "importers/mlir/MlirImporter.h"

#include "dialects/Bytecode.h"
#include "dialects/ForeignDialect.h"
#include "dialects/Locations.h"
#include "dialects/Verify.h"
#include "dialects/common/Properties.h"
#include "dialects/tf/Tf.h"
#include "formats/ReadError.h"
#include "importers/mlir/TextParser.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/Diagnostics.h"

using namespace mlir;

namespace tftidy {
namespace {

Position positionOf(Location location) {
  FileLineColLoc point = sourcePointOf(location);
  return point ? Position{point.getLine(), point.getColumn()} : Position();
}

OwningOpRef<ModuleOp> takeModule(Block &block, Location implicitLocation) {
  if (llvm::hasSingleElement(block)) {
    if (auto module = dyn_cast<ModuleOp>(block.front())) {
      module->remove();
      return module;
    }
  }
  ModuleOp module = ModuleOp::create(implicitLocation);
  module.getBody()->getOperations().splice(module.end(), block.getOperations());
  return module;
}

void normalizeAttributes(Operation *op) {
  mergeProperties(op);
  if (!op->hasTrait<OpTrait::AttrSizedOperandSegments>())
    return;
  StringRef key = "operandSegmentSizes";
  if (Attribute sizes = op->removeDiscardableAttr("operand_segment_sizes"))
    op->setAttr(key, sizes);
  // To TensorFlow, sizes that are left out are zero. Its other ops that may lack operands have two.
  if (!op->hasAttr(key) && op->getNumOperands() == 0) {
    SmallVector<int32_t> zeros(isa<tf::GeneratorDatasetRegionOp>(op) ? 3 : 2, 0);
    op->setAttr(key, DenseI32ArrayAttr::get(op->getContext(), zeros));
  }
}

/// Normalizes and verifies what was parsed into `block`.
MlirChunk finish(Block &block, Location implicitLocation) {
  MLIRContext &context = *implicitLocation.getContext();
  MlirChunk chunk{.module = takeModule(block, implicitLocation)};

  llvm::StringSet<> noted;
  chunk.module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    normalizeAttributes(op);
    Dialect *dialect = op->getDialect();
    StringRef name = op->getName().getDialectNamespace();
    if ((dialect && dialect->getTypeID() != TypeID::get<ForeignDialect>()) ||
        !noted.insert(name).second)
      return;
    if (!context.getOrLoadDialect(name))
      ForeignDialect::load(context, name);
    chunk.unknownDialects.push_back(
        {("the dialect '" + name + "' is not known, so its ops are not checked").str(),
         positionOf(op->getLoc()), name.str()});
  });

  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
      chunk.verifierErrors.push_back({diagnostic.str(), positionOf(diagnostic.getLocation())});
  });
  if (failed(verifyModule(*chunk.module))) {
    if (chunk.verifierErrors.empty())
      chunk.verifierErrors.push_back(
          {"the module is not valid", positionOf(chunk.module->getLoc())});
    chunk.module = nullptr;
  }
  return chunk;
}

llvm::Error parseBytecode(StringRef bytes, Block &block, MLIRContext &context) {
  switch (checkSeal(bytes)) {
  case Seal::Absent:
    return readError("this MLIR bytecode is from another tool; have that tool print it as text");
  case Seal::Broken:
    return readError("this MLIR bytecode is damaged or truncated");
  case Seal::Intact:
    break;
  }
  // The reader needs the data of each resource to be aligned in memory.
  auto aligned =
      llvm::WritableMemoryBuffer::getNewUninitMemBuffer(bytes.size(), "", llvm::Align(4096));
  llvm::copy(bytes, aligned->getBufferStart());

  std::string cause;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (cause.empty())
      cause = diagnostic.str();
  });
  if (failed(
          readBytecodeFile(*aligned, &block, ParserConfig(&context, /*verifyAfterParse=*/false))))
    return readError("this MLIR bytecode cannot be read: " + cause);
  return llvm::Error::success();
}

} // namespace

llvm::Expected<std::vector<MlirChunk>> importMlir(StringRef bytes, MLIRContext &context,
                                                  bool splitInputFile) {
  context.allowUnregisteredDialects();
  std::vector<MlirChunk> chunks;
  if (isBytecode(llvm::MemoryBufferRef(bytes, ""))) {
    Block block;
    if (llvm::Error error = parseBytecode(bytes, block, context))
      return error;
    chunks.push_back(finish(block, UnknownLoc::get(&context)));
    return chunks;
  }
  for (SourceText source :
       splitInputFile ? splitAtMarkers(bytes) : std::vector<SourceText>{{bytes}}) {
    Block block;
    if (llvm::Error error = parseText(source, block, context))
      return error;
    chunks.push_back(finish(block, startOf(source, context)));
  }
  return chunks;
}

} // namespace tftidy
