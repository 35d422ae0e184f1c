#include "diagnostics/JsonInput.h"

namespace tftidy {

static bool isTooDeep(llvm::StringRef text) {
  constexpr int deepest = 32;
  int depth = 0;
  bool isInString = false;
  for (std::size_t at = 0; at < text.size() && depth <= deepest; ++at) {
    char c = text[at];
    if (c == '"')
      isInString = !isInString;
    else if (isInString)
      at += c == '\\' ? 1 : 0;
    else
      depth += (c == '[' || c == '{') - (c == ']' || c == '}');
  }
  return depth > deepest;
}

llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef text) {
  if (isTooDeep(text))
    return llvm::createStringError("invalid JSON: it is nested too deeply");
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(text);
  if (value)
    return value;
  std::string cause = llvm::toString(value.takeError());
  if (text.contains("\n<<<<<<< "))
    cause = "it has the marks of a merge conflict";
  return llvm::createStringError("invalid JSON: " + cause);
}

llvm::Error checkVersion(const llvm::json::Value &root, llvm::StringRef key, int version,
                         llvm::StringRef what) {
  const llvm::json::Object *object = root.getAsObject();
  std::optional<std::int64_t> stated = object ? object->getInteger(key) : std::nullopt;
  if (!stated)
    return llvm::createStringError("this is not " + what + ": it has no number \"" + key + "\"");
  if (*stated != version)
    return llvm::createStringError("this is " + what + " of version " + llvm::Twine(*stated) +
                                   ", and this tf-tidy reads only version " + llvm::Twine(version));
  return llvm::Error::success();
}

} // namespace tftidy
