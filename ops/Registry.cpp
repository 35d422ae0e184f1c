#include "ops/Registry.h"

#include "dialects/tf_type/DataType.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "mlir/IR/Builders.h"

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

class Decoder {
public:
  explicit Decoder(mlir::MLIRContext *context) : builder(context) {}

  OpDef op(const llvm::json::Object &entry) {
    OpDef result{.origin = OpDef::Origin::Registry,
                 .isStateful = entry.get("stateful") != nullptr,
                 .isForTests = entry.get("for_tests") != nullptr,
                 .removedInVersion = static_cast<int>(entry.getInteger("removed").value_or(0))};
    forEach(entry, "inputs", [&](auto &item) { result.inputs.push_back(argument(item)); });
    forEach(entry, "outputs", [&](auto &item) { result.outputs.push_back(argument(item)); });
    forEach(entry, "attributes", [&](auto &item) { result.attributes.push_back(attribute(item)); });
    if (const llvm::json::Object *kernels = entry.getObject("kernels"))
      for (llvm::StringRef device : {"CPU", "GPU", "DEFAULT"})
        forEach(*kernels, device,
                [&](auto &item) { result.kernels.push_back(kernel(device, item)); });
    return result;
  }

private:
  static void forEach(const llvm::json::Object &entry, llvm::StringRef key,
                      llvm::function_ref<void(const llvm::json::Object &)> visit) {
    if (const llvm::json::Array *items = entry.getArray(key))
      for (const llvm::json::Value &item : *items)
        visit(*item.getAsObject());
  }

  mlir::StringAttr string(const llvm::json::Object &entry, llvm::StringRef key) {
    std::optional<llvm::StringRef> text = entry.getString(key);
    return text ? builder.getStringAttr(*text) : nullptr;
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

  ArgDef argument(const llvm::json::Object &entry) {
    std::optional<llvm::StringRef> fixed = entry.getString("dtype");
    return {.name = string(entry, "name"),
            .dtype = fixed ? dtype(*fixed) : nullptr,
            .typeAttribute = string(entry, "type"),
            .typeListAttribute = string(entry, "types"),
            .countAttribute = string(entry, "count"),
            .isRef = entry.get("ref") != nullptr};
  }

  mlir::Attribute shape(const llvm::json::Array *sizes) {
    if (!sizes)
      return tf_type::ShapeAttr::unknown(builder.getContext());
    return tf_type::ShapeAttr::get(builder.getContext(),
                                   llvm::map_to_vector(*sizes, [](const llvm::json::Value &size) {
                                     return *size.getAsInteger();
                                   }));
  }

  mlir::Attribute element(AttrKind kind, const llvm::json::Value &value) {
    switch (kind) {
    case AttrKind::String:
      return builder.getStringAttr(*value.getAsString());
    case AttrKind::Int:
      return builder.getI64IntegerAttr(*value.getAsInteger());
    case AttrKind::Float: // JSON has no infinity, so that is a string.
      return builder.getF32FloatAttr(
          value.getAsNumber() ? static_cast<float>(*value.getAsNumber())
                              : std::strtof(value.getAsString()->str().c_str(), nullptr));
    case AttrKind::Bool:
      return builder.getBoolAttr(*value.getAsBoolean());
    case AttrKind::Type:
      return mlir::TypeAttr::get(dtype(*value.getAsString()));
    case AttrKind::Shape:
      return shape(value.getAsArray());
    default:
      return builder.getUnitAttr();
    }
  }

  llvm::SmallVector<mlir::Attribute, 0> elements(AttrKind kind, const llvm::json::Array &values) {
    return llvm::map_to_vector<0>(values,
                                  [&](const llvm::json::Value &v) { return element(kind, v); });
  }

  AttrDef attribute(const llvm::json::Object &entry) {
    AttrDef result{.name = string(entry, "name"), .minimum = entry.getInteger("minimum")};
    result.setKind(*entry.getString("kind"));
    if (const llvm::json::Value *value = entry.get("default"))
      result.defaultValue = result.isList
                                ? builder.getArrayAttr(elements(result.kind, *value->getAsArray()))
                                : element(result.kind, *value);
    if (const llvm::json::Array *strings = entry.getArray("allowed"))
      result.allowed = elements(AttrKind::String, *strings);
    else if (std::optional<llvm::StringRef> names = entry.getString("allowed"))
      for (mlir::Type type : dtypes(*names))
        result.allowed.push_back(mlir::TypeAttr::get(type));
    return result;
  }

  Kernel kernel(llvm::StringRef device, const llvm::json::Object &entry) {
    Kernel result{.deviceType = builder.getStringAttr(device)};
    for (const auto &[name, names] : entry)
      result.constraints.emplace_back(builder.getStringAttr(llvm::StringRef(name)),
                                      dtypes(*names.getAsString()));
    return result;
  }

  mlir::Builder builder;
};

} // namespace

Release release() {
  llvm::json::Value line = llvm::cantFail(llvm::json::parse(splitTable().first));
  const llvm::json::Object &entry = *line.getAsObject();
  return {entry.getString("tensorflow")->str(),
          static_cast<int>(*entry.getInteger("graph_version"))};
}

std::optional<OpDef> find(llvm::StringRef name, mlir::MLIRContext *context) {
  std::optional<llvm::StringRef> line = findLine(name);
  if (!line)
    return std::nullopt;
  return Decoder(context).op(*llvm::cantFail(llvm::json::parse(*line)).getAsObject());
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
