#include "exporters/rewrite/MlirStatements.h"

#include "dialects/Locations.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy {

static bool isNamePart(char c) { return llvm::isAlnum(c) || llvm::StringRef("_$.-#").contains(c); }

std::size_t mlirTokenLength(llvm::StringRef text) {
  if (text.starts_with("//"))
    return text.take_until([](char c) { return c == '\r' || c == '\n'; }).size();
  if (text.starts_with("%"))
    return 1 + text.drop_front().take_while(isNamePart).size();
  std::size_t length = 1;
  if (text.starts_with("\"")) {
    while (length < text.size() && text[length] != '"')
      length += text[length] == '\\' ? 2 : 1;
    ++length;
  }
  return std::min(length, text.size());
}

MlirStatements::MlirStatements(llvm::StringRef text, mlir::ModuleOp module)
    : text(text), lineStarts{0} {
  for (auto [offset, c] : llvm::enumerate(text))
    if (c == '\n')
      lineStarts.push_back(offset + 1);
  for (mlir::Operation &top : *module.getBody())
    top.walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation *op) {
      if (std::optional<std::size_t> offset = offsetOf(op->getLoc()))
        opsByOffset.try_emplace(*offset, op);
    });
}

std::optional<std::size_t> MlirStatements::offsetOf(mlir::Location location) const {
  mlir::FileLineColLoc point = sourcePointOf(location);
  if (!point || point.getLine() == 0 || point.getLine() > lineStarts.size() ||
      point.getColumn() == 0)
    return std::nullopt;
  return std::min(lineStarts[point.getLine() - 1] + point.getColumn() - 1, text.size());
}

mlir::Operation *MlirStatements::opAt(mlir::Location location) const {
  std::optional<std::size_t> offset = offsetOf(location);
  return offset ? opsByOffset.lookup(*offset) : nullptr;
}

std::size_t MlirStatements::startOfResults(std::size_t op) const {
  std::size_t begin = op;
  llvm::StringRef before = text.take_front(op).rtrim();
  for (llvm::StringRef separator = "="; before.consume_back(separator); separator = ",") {
    std::size_t name = before.rfind('%');
    if (name == llvm::StringRef::npos)
      break;
    begin = name;
    before = before.take_front(name).rtrim();
  }
  return begin;
}

std::optional<MlirStatements::Span> MlirStatements::spanOf(mlir::Operation *op) const {
  if (!isWritten(op))
    return std::nullopt;
  std::size_t start = *offsetOf(op->getLoc());
  std::size_t limit = text.size();
  if (mlir::Operation *next = op->getNextNode(); next && isWritten(next))
    limit = next->getNumResults() > 0 ? startOfResults(*offsetOf(next->getLoc()))
                                      : *offsetOf(next->getLoc());

  // It ends before the next op, block label or alias, or the brace that closes its region.
  Span span{op->getNumResults() > 0 ? startOfResults(start) : start, start, start};
  int depth = 0;
  for (std::size_t at = start; at < limit; at += mlirTokenLength(text.substr(at))) {
    char c = text[at];
    depth += (c == '{' ? 1 : 0) - (c == '}' ? 1 : 0);
    if (depth < 0 ||
        (depth == 0 && llvm::StringRef("^#!").contains(c) && at > 0 && text[at - 1] == '\n'))
      break;
    if (!llvm::isSpace(c) && !text.substr(at).starts_with("//"))
      span.end = at + mlirTokenLength(text.substr(at));
  }
  return span;
}

std::string MlirStatements::spellingOf(mlir::Value value) const {
  auto result = mlir::dyn_cast<mlir::OpResult>(value);
  std::optional<std::size_t> offset = offsetOf(value.getLoc());
  if (!offset)
    return "";
  if (!result) {
    llvm::StringRef name = text.substr(*offset);
    return name.starts_with("%") ? name.take_front(mlirTokenLength(name)).str() : "";
  }

  unsigned index = result.getResultNumber();
  llvm::StringRef names = text.slice(startOfResults(*offset), *offset)
                              .rtrim()
                              .drop_back(startOfResults(*offset) < *offset ? 1 : 0);
  for (llvm::StringRef group : llvm::split(names, ',')) {
    auto [name, digits] = group.split(':');
    unsigned count = 1;
    digits.trim().getAsInteger(10, count);
    if (index < count)
      return name.trim().str() + (count > 1 ? "#" + std::to_string(index) : "");
    index -= count;
  }
  return "";
}

std::vector<llvm::StringRef> MlirStatements::commentsIn(Span span) const {
  std::vector<llvm::StringRef> comments;
  for (llvm::StringRef rest = text.slice(span.begin, span.end); !rest.empty();
       rest = rest.drop_front(mlirTokenLength(rest)))
    if (rest.starts_with("//"))
      comments.push_back(rest.take_front(mlirTokenLength(rest)));
  return comments;
}

} // namespace tftidy
