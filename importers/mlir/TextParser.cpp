#include "importers/mlir/TextParser.h"

#include "dialects/Locations.h"
#include "formats/ReadError.h"
#include "importers/mlir/Limits.h"
#include "importers/mlir/OldSyntax.h"
#include "importers/mlir/Scanner.h"

#include "llvm/Support/SourceMgr.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/IR/Diagnostics.h"

using namespace mlir;

namespace tftidy {
namespace {

/// Tells the locations that the parser makes from those that the text spells out.
constexpr StringLiteral bufferName = "<tf-tidy input>";

class TextParser {
public:
  TextParser(const SourceText &source, MLIRContext &context)
      : context(context), linesBefore(source.linesBefore),
        fileName(StringAttr::get(&context, bufferName)) {
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(source.text, bufferName), {});
    // An explicit location hides the parser's own. Only the costly index has both.
    if (source.text.contains("loc(") || source.text.contains("loc "))
      index.emplace();
  }

  llvm::Error parse(Block &block);

private:
  FileLineColLoc pointInFile(Location location) const;
  FileLineColLoc indexedPoint(Operation *op) const;
  Location withPoint(Location location, FileLineColLoc fallback) const;
  void addSourcePoints(Operation *op) const;

  MLIRContext &context;
  uint32_t linesBefore;
  StringAttr fileName;
  llvm::SourceMgr sources;
  std::optional<AsmParserState> index;
};

std::string explain(const Diagnostic &diagnostic) {
  std::string message = diagnostic.str();
  if (StringRef(message).contains("not found for custom op") ||
      StringRef(message).contains("' is unknown"))
    message = StringRef(message).rtrim().str() +
              "; ops of other dialects are read in generic form (--mlir-print-op-generic)";
  return message;
}

/// Whether `line` is the last of `text` with a token, and a bracket is still open after it.
bool endsEarlyAt(StringRef text, size_t line) {
  Scanner scanner(text);
  StringRef last = text;
  int open = 0;
  for (StringRef token = scanner.next(); !token.empty(); last = token, token = scanner.next())
    open += StringRef("([{").contains(token[0]) - StringRef(")]}").contains(token[0]);
  return open > 0 && line > text.take_front(last.begin() - text.begin()).count('\n');
}

} // namespace

/// Null unless the parser made `location`.
FileLineColLoc TextParser::pointInFile(Location location) const {
  auto point = dyn_cast<FileLineColLoc>(location);
  if (!point || point.getFilename() != fileName)
    return {};
  if (linesBefore == 0)
    return point;
  return FileLineColLoc::get(fileName, linesBefore + point.getLine(), point.getColumn());
}

FileLineColLoc TextParser::indexedPoint(Operation *op) const {
  const auto *definition = index ? index->getOpDef(op) : nullptr;
  if (!definition)
    return {};
  // `getLineAndColumn` would search back for the start of the line, which may be very long.
  const auto &buffer = sources.getBufferInfo(sources.getMainFileID());
  const char *start = definition->loc.Start.getPointer();
  unsigned line = buffer.getLineNumber(start);
  return FileLineColLoc::get(fileName, linesBefore + line,
                             start - buffer.getPointerForLineNumber(line) + 1);
}

Location TextParser::withPoint(Location location, FileLineColLoc fallback) const {
  if (FileLineColLoc point = pointInFile(location))
    return withSourcePoint(UnknownLoc::get(&context), point);
  return fallback ? withSourcePoint(location, fallback) : location;
}

void TextParser::addSourcePoints(Operation *op) const {
  FileLineColLoc point = indexedPoint(op);
  // A terminator that was left out stands where its parent does.
  if (!point && op->getParentOp())
    point = sourcePointOf(op->getParentOp());
  op->setLoc(withPoint(op->getLoc(), point));
  for (Region &region : op->getRegions())
    for (Block &block : region)
      for (BlockArgument argument : block.getArguments())
        argument.setLoc(withPoint(argument.getLoc(), point));
}

llvm::Error TextParser::parse(Block &block) {
  std::string cause;
  FileLineColLoc point;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (cause.empty() && diagnostic.getSeverity() == DiagnosticSeverity::Error) {
      cause = explain(diagnostic);
      point = pointInFile(diagnostic.getLocation());
    }
  });
  ParserConfig config(&context, /*verifyAfterParse=*/false);
  if (failed(parseAsmSourceFile(sources, &block, config, index ? &*index : nullptr))) {
    if (!point)
      return readError(cause.empty() ? "this is not valid MLIR" : cause);
    if (endsEarlyAt(sources.getMemoryBuffer(sources.getMainFileID())->getBuffer(),
                    point.getLine() - linesBefore))
      cause += "; the text ends with a bracket open, so it may be truncated";
    return readError(cause, point.getLine(), point.getColumn());
  }
  block.walk<WalkOrder::PreOrder>([&](Operation *op) { addSourcePoints(op); });
  return llvm::Error::success();
}

llvm::Error parseText(SourceText source, Block &block, MLIRContext &context) {
  if (llvm::Error error = checkLimits(source))
    return error;
  std::optional<std::string> modern = modernize(source.text);
  if (modern)
    source.text = *modern;
  return TextParser(source, context).parse(block);
}

Location startOf(const SourceText &source, MLIRContext &context) {
  return withSourcePoint(UnknownLoc::get(&context),
                         FileLineColLoc::get(&context, bufferName, source.linesBefore + 1, 1));
}

} // namespace tftidy
