#include "converter/ConversionWarnings.h"

#include "dialects/Locations.h"
#include "formats/ReadError.h"

namespace tftidy {

void ConversionWarnings::add(const llvm::Twine &message) {
  constexpr std::size_t mostWarnings = 50;
  if (ordered.size() > mostWarnings || !seen.insert(message.str()).second)
    return;
  ordered.push_back(ordered.size() < mostWarnings ? message.str() : "more is lost than is listed");
}

llvm::Error refuse(mlir::Operation *source, const llvm::Twine &cause) {
  mlir::FileLineColLoc point = sourcePointOf(source);
  return point ? readError(cause, point.getLine(), point.getColumn()) : readError(cause);
}

llvm::Error refuse(const Node &node, const llvm::Twine &cause) {
  llvm::StringRef function = node.body->functionName;
  if (function.empty())
    return refuse(node.source, cause);
  return refuse(node.source, "in function " + quote(function) + ", " + cause);
}

} // namespace tftidy
