#include "analyzer/placement/DeviceSpec.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy {
namespace {

// Each of these takes a whole field, and gives "" for the wildcard.

std::optional<llvm::StringRef> parseWord(llvm::StringRef text) {
  if (text == "*")
    return "";
  bool isWord = !text.empty() && llvm::isAlpha(text.front()) &&
                llvm::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '_'; });
  return isWord ? std::optional(text) : std::nullopt;
}

std::optional<llvm::StringRef> parseNumber(llvm::StringRef text) {
  if (text == "*")
    return "";
  if (text.empty() || !llvm::all_of(text, llvm::isDigit))
    return std::nullopt;
  return text.drop_front(std::min(text.find_first_not_of('0'), text.size() - 1));
}

/// Python reads these two in either case.
llvm::StringRef canonicalType(llvm::StringRef type) {
  if (type == "cpu")
    return "CPU";
  return type == "gpu" ? "GPU" : type;
}

} // namespace

std::optional<DeviceSpec> DeviceSpec::parse(llvm::StringRef text) {
  DeviceSpec spec;
  if (text.empty() || text == "/")
    return spec;
  if (!text.consume_front("/"))
    return std::nullopt;

  auto set = [&](Part part, std::optional<llvm::StringRef> value) {
    spec.parts[part] = value.value_or("");
    return value.has_value();
  };
  for (llvm::StringRef field : llvm::split(text, '/')) {
    auto [key, value] = field.split(':');
    bool isValid = false;
    if (key == "job") {
      isValid = set(Job, parseWord(value));
    } else if (key == "replica" || key == "task") {
      isValid = set(key == "task" ? Task : Replica, parseNumber(value));
    } else if (key == "device") {
      auto [type, number] = value.split(':');
      isValid = set(Type, parseWord(canonicalType(type))) &&
                set(Number, value.contains(':') ? parseNumber(number) : "");
    } else if (llvm::StringRef type = canonicalType(key); type == "CPU" || type == "GPU") {
      isValid = set(Type, type) && set(Number, parseNumber(value));
    }
    if (!isValid)
      return std::nullopt;
  }
  return spec;
}

std::optional<DeviceSpec::Part> DeviceSpec::conflictWith(const DeviceSpec &other) const {
  for (Part part : {Job, Replica, Task, Type, Number})
    if (!parts[part].empty() && !other[part].empty() && parts[part] != other[part])
      return part;
  return std::nullopt;
}

DeviceSpec DeviceSpec::addressSpace() const {
  DeviceSpec result = *this;
  result.parts[Type] = result.parts[Number] = "";
  return result;
}

std::string DeviceSpec::str() const {
  std::string text;
  for (auto [part, key] : {std::pair(Job, "/job:"), {Replica, "/replica:"}, {Task, "/task:"}})
    if (!parts[part].empty())
      text += key + parts[part].str();
  auto orWildcard = [&](Part part) { return parts[part].empty() ? "*" : parts[part].str(); };
  if (!parts[Type].empty() || !parts[Number].empty())
    text += "/device:" + orWildcard(Type) + ":" + orWildcard(Number);
  return text;
}

} // namespace tftidy
