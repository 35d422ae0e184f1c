#pragma once

#include "support/JsonInput.h"

#include "llvm/Support/JSON.h"

namespace tftidy {

inline llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef text) {
  llvm::Expected<json::Input> root = json::parse(text);
  if (!root)
    return root.takeError();
  // LLVM's parser recurses, so the depth is bounded first.
  std::vector<std::pair<const json::Input *, int>> pending{{&*root, 1}};
  while (!pending.empty()) {
    auto [value, depth] = pending.back();
    pending.pop_back();
    if (!value->is_structured())
      continue;
    if (depth > 32)
      return llvm::createStringError("invalid JSON: it is nested too deeply");
    for (const json::Input &child : *value)
      pending.emplace_back(&child, depth + 1);
  }
  return llvm::json::parse(text);
}

inline llvm::Error checkVersion(const llvm::json::Value &root, llvm::StringRef key, int version,
                                llvm::StringRef what) {
  json::Input stated = json::Input::object();
  if (const llvm::json::Object *object = root.getAsObject())
    if (std::optional<std::int64_t> number = object->getInteger(key))
      stated[key.str()] = *number;
  return json::requireVersion(stated, key, version, what);
}

} // namespace tftidy
