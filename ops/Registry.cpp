#include "ops/Registry.h"

#include "dialects/tf_type/DataType.h"

#include "llvm/ADT/StringExtras.h"
#include "mlir/IR/Builders.h"

#include <nlohmann/json.hpp>

#include <cstdlib>

namespace tftidy::registry {
namespace {

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc23-extensions"
constexpr char tableBytes[] = {
#embed "registry.jsonl"
};
#pragma clang diagnostic pop

/// The line about the release, and the lines of the ops.
std::pair<llvm::StringRef, llvm::StringRef> splitTable() {
  return llvm::StringRef(tableBytes, sizeof(tableBytes)).split('\n');
}

llvm::StringRef nameOnLine(llvm::StringRef line) {
  return line.drop_front(llvm::StringRef(R"({"op":")").size()).split('"').first;
}

std::optional<llvm::StringRef> findLine(llvm::StringRef name) {
  llvm::StringRef lines = splitTable().second;
  while (!lines.empty()) {
    std::size_t start = lines.rfind('\n', lines.size() / 2) + 1; // 0 if there is no line before.
    auto [line, after] = lines.drop_front(start).split('\n');
    int order = name.compare(nameOnLine(line));
    if (order == 0)
      return line;
    lines = order < 0 ? lines.take_front(start) : after;
  }
  return std::nullopt;
}

using Json = nlohmann::json;

Json parseLine(llvm::StringRef line) { return Json::parse(line.begin(), line.end()); }

/// The member `key`; null, which has no elements, if there is none.
const Json &memberOf(const Json &entry, std::string_view key) {
  static const Json absent;
  auto found = entry.find(key);
  return found == entry.end() ? absent : *found;
}

llvm::StringRef textOf(const Json &value) { return value.get_ref<const std::string &>(); }

class Decoder {
public:
  explicit Decoder(mlir::MLIRContext *context) : builder(context) {}

  OpDef op(const Json &entry) {
    OpDef result{.origin = OpDef::Origin::Registry,
                 .isStateful = entry.contains("stateful"),
                 .isForTests = entry.contains("for_tests"),
                 .removedInVersion = entry.value("removed", 0)};
    for (const Json &item : memberOf(entry, "inputs"))
      result.inputs.push_back(argument(item));
    for (const Json &item : memberOf(entry, "outputs"))
      result.outputs.push_back(argument(item));
    for (const Json &item : memberOf(entry, "attributes"))
      result.attributes.push_back(attribute(item));
    for (std::string_view device : {"CPU", "GPU", "DEFAULT"})
      for (const Json &item : memberOf(memberOf(entry, "kernels"), device))
        result.kernels.push_back(kernel(device, item));
    return result;
  }

private:
  mlir::StringAttr string(const Json &entry, std::string_view key) {
    const Json &text = memberOf(entry, key);
    return text.is_null() ? nullptr : builder.getStringAttr(textOf(text));
  }

  /// `none` stands for DT_INVALID, which a few ops have as a default.
  mlir::Type dtype(llvm::StringRef name) {
    llvm::SmallString<32> fullName({"DT_", name});
    mlir::Type type = tf_type::typeOfDataTypeName(builder.getContext(), fullName);
    return type ? type : builder.getNoneType();
  }

  llvm::SmallVector<mlir::Type, 0> dtypes(llvm::StringRef names) {
    return llvm::map_to_vector<0>(llvm::split(names, ' '),
                                  [&](llvm::StringRef name) { return dtype(name); });
  }

  ArgDef argument(const Json &entry) {
    const Json &fixed = memberOf(entry, "dtype");
    return {.name = string(entry, "name"),
            .dtype = fixed.is_null() ? nullptr : dtype(textOf(fixed)),
            .typeAttribute = string(entry, "type"),
            .typeListAttribute = string(entry, "types"),
            .countAttribute = string(entry, "count"),
            .isRef = entry.contains("ref")};
  }

  mlir::Attribute element(AttrKind kind, const Json &value) {
    switch (kind) {
    case AttrKind::String:
      return builder.getStringAttr(textOf(value));
    case AttrKind::Int:
      return builder.getI64IntegerAttr(value.get<std::int64_t>());
    case AttrKind::Float: // JSON has no infinity, so that is a string.
      return builder.getF32FloatAttr(
          value.is_number() ? value.get<float>()
                            : std::strtof(std::string(textOf(value)).c_str(), nullptr));
    case AttrKind::Bool:
      return builder.getBoolAttr(value.get<bool>());
    case AttrKind::Type:
      return mlir::TypeAttr::get(dtype(textOf(value)));
    case AttrKind::Shape:
      if (!value.is_array())
        return tf_type::ShapeAttr::unknown(builder.getContext());
      return tf_type::ShapeAttr::get(builder.getContext(), value.get<std::vector<std::int64_t>>());
    default:
      return builder.getUnitAttr();
    }
  }

  llvm::SmallVector<mlir::Attribute, 0> elements(AttrKind kind, const Json &values) {
    llvm::SmallVector<mlir::Attribute, 0> result;
    for (const Json &value : values)
      result.push_back(element(kind, value));
    return result;
  }

  AttrDef attribute(const Json &entry) {
    AttrDef result{.name = string(entry, "name")};
    result.setKind(textOf(entry.at("kind")));
    if (const Json &minimum = memberOf(entry, "minimum"); !minimum.is_null())
      result.minimum = minimum.get<std::int64_t>();
    // A default shape of unknown rank is null.
    if (auto value = entry.find("default"); value != entry.end())
      result.defaultValue = result.isList ? builder.getArrayAttr(elements(result.kind, *value))
                                          : element(result.kind, *value);
    const Json &allowed = memberOf(entry, "allowed");
    if (!allowed.is_string())
      result.allowed = elements(AttrKind::String, allowed);
    else
      for (mlir::Type type : dtypes(textOf(allowed)))
        result.allowed.push_back(mlir::TypeAttr::get(type));
    return result;
  }

  Kernel kernel(llvm::StringRef device, const Json &entry) {
    Kernel result{.deviceType = builder.getStringAttr(device)};
    for (const auto &[name, names] : entry.items())
      result.constraints.emplace_back(builder.getStringAttr(name), dtypes(textOf(names)));
    return result;
  }

  mlir::Builder builder;
};

} // namespace

Release release() {
  Json entry = parseLine(splitTable().first);
  return {entry.at("tensorflow").get<std::string>(), entry.at("graph_version").get<int>()};
}

std::optional<OpDef> find(llvm::StringRef name, mlir::MLIRContext *context) {
  std::optional<llvm::StringRef> line = findLine(name);
  if (!line)
    return std::nullopt;
  return Decoder(context).op(parseLine(*line));
}

bool contains(llvm::StringRef name) { return findLine(name).has_value(); }

bool couldBeOp(llvm::StringRef name) {
  // Internal ops have one underscore in front; Python's functions have two.
  if (name.consume_front("_"))
    return !name.starts_with("_");
  return !name.empty() && llvm::isUpper(name.front());
}

std::vector<llvm::StringRef> names() {
  std::vector<llvm::StringRef> result;
  for (llvm::StringRef line : llvm::split(splitTable().second.rtrim(), '\n'))
    result.push_back(nameOnLine(line));
  return result;
}

} // namespace tftidy::registry
