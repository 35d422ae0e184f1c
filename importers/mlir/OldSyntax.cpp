#include "importers/mlir/OldSyntax.h"

#include "importers/mlir/Scanner.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using llvm::StringRef;

namespace tftidy {
namespace {

bool startsOldFunction(StringRef token, const Scanner &scanner) {
  if (token != "func" && token != "builtin.func")
    return false;
  StringRef next = scanner.peek();
  return next.starts_with("@") || llvm::is_contained({"private", "public", "nested"}, next);
}

bool isOld(StringRef text) {
  Scanner scanner(text);
  for (StringRef token = scanner.next(); !token.empty(); token = scanner.next()) {
    if (token == "func.func" || token == "tfg.func")
      return false;
    if (startsOldFunction(token, scanner))
      return true;
  }
  return false;
}

/// The name that an op of the former standard dialect has today; empty for any other token.
StringRef newName(StringRef token, StringRef previous, const Scanner &scanner) {
  if (startsOldFunction(token, scanner))
    return "func.func";
  token.consume_front("std.");
  StringRef next = scanner.peek();
  if (token == "constant" && previous == "=")
    return next.starts_with("@") ? "func.constant" : "arith.constant";
  if (next == "=" || next == ",") // The key of an attribute.
    return {};
  return llvm::StringSwitch<StringRef>(token)
      .Case("return", "func.return")
      .Case("call", "func.call")
      .Case("br", "cf.br")
      .Case("cond_br", "cf.cond_br")
      .Case("\"std.constant\"", "\"arith.constant\"")
      .Case("\"std.return\"", "\"func.return\"")
      .Case("\"std.call\"", "\"func.call\"")
      .Default({});
}

} // namespace

std::optional<std::string> modernize(StringRef text) {
  if (!isOld(text))
    return std::nullopt;

  std::string result;
  const char *copiedTo = text.begin();
  auto replace = [&](StringRef first, StringRef last, StringRef replacement) {
    result.append(copiedTo, first.begin()).append(replacement);
    result.append(std::count(first.begin(), last.end(), '\n'), '\n');
    copiedTo = last.end();
  };

  Scanner scanner(text);
  StringRef previous;
  for (StringRef token = scanner.next(); !token.empty(); previous = token, token = scanner.next()) {
    if (StringRef name = newName(token, previous, scanner); !name.empty()) {
      replace(token, token, name);
    } else if (Scanner ahead = scanner; token == "opaque" && ahead.next() == "<" &&
                                        ahead.next() == "\"tf\"" && ahead.peek() == ",") {
      replace(token, ahead.next(), "#tf_type<tensor_proto :");
      scanner = ahead;
    }
  }
  return result.append(copiedTo, text.end());
}

} // namespace tftidy
