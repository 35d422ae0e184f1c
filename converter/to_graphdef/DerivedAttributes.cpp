#include "converter/to_graphdef/DerivedAttributes.h"

#include "dialects/tf_type/DataType.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace tftidy::to_graphdef {
namespace {

using Counts = SmallVector<std::uint64_t>;

/// Null if the type does not say.
Attribute dtypeOf(Type type) {
  Type dtype = tf_type::dropSubtypes(tf_type::dropRef(getElementTypeOrSelf(type)));
  return tf_type::dataTypeOf(dtype) ? TypeAttr::get(dtype) : nullptr;
}

class Deriver {
public:
  Deriver(const OpDef &op, NamedAttrList &attributes, MLIRContext *context)
      : op(op), attributes(attributes), builder(context), given(attributes.getDictionary(context)) {
  }

  /// Returns how many of `types` each argument stands for; nothing if they do not suit.
  std::optional<Counts> bind(ArrayRef<ArgDef> arguments, TypeRange types, StringRef segmentsKey) {
    std::optional<Counts> counts = split(arguments, types.size(), segmentsKey);
    if (!counts)
      return std::nullopt;
    for (auto [argument, count] : llvm::zip_equal(arguments, *counts)) {
      SmallVector<Attribute> dtypes = llvm::map_to_vector(types.take_front(count), dtypeOf);
      types = types.drop_front(count);
      if (argument.countAttribute)
        set(argument.countAttribute, builder.getI64IntegerAttr(count));
      if (argument.typeAttribute && count > 0)
        set(argument.typeAttribute, dtypes.front());
      if (argument.typeListAttribute && !llvm::is_contained(dtypes, Attribute()))
        set(argument.typeListAttribute, builder.getArrayAttr(dtypes));
    }
    return counts;
  }

  /// The attributes that describe the results, or what a handle holds, though no signature says so.
  void describe(TypeRange outputs) {
    if (outputs.empty())
      return;
    ArrayRef<TensorType> subtypes = tf_type::subtypesOf(outputs.front());
    bool isHolder = subtypes.size() == 1 && op.semantics.role != Role::Placeholder;
    Type described = isHolder ? Type(subtypes.front()) : outputs.front();
    bool typeWins = op.name == ops::VarHandleOp ||
                    (op.semantics.role == Role::Placeholder && shapeOf(described).hasRank());
    auto shapes = [&] {
      return builder.getArrayAttr(
          llvm::map_to_vector(outputs, [](Type type) -> Attribute { return shapeOf(type); }));
    };

    if (given.contains("shape_invariant"))
      set(builder.getStringAttr("output_shapes"), shapes());
    for (const AttrDef &definition : op.attributes) {
      if (!typeWins && op.valueOf(given, definition.name))
        continue;
      if (definition.kind == AttrKind::Shape)
        set(definition.name, definition.isList ? Attribute(shapes()) : shapeOf(described));
      else if (definition.kind == AttrKind::Type && !definition.isList && isHolder)
        set(definition.name, dtypeOf(described));
    }
  }

private:
  /// The first word on an attribute stands, so operands count for more than results.
  void set(StringAttr key, Attribute value) {
    if (value && derived.insert(key).second && op.valueOf(given, key) != value)
      attributes.set(key, value);
  }

  static StringAttr lengthKeyOf(const ArgDef &argument) {
    return argument.countAttribute ? argument.countAttribute : argument.typeListAttribute;
  }

  static bool addsUpTo(ArrayRef<std::uint64_t> counts, std::uint64_t total) {
    return llvm::all_of(counts, [&](std::uint64_t count) { return count <= total; }) &&
           llvm::sum_of(counts) == total;
  }

  std::optional<Counts> split(ArrayRef<ArgDef> arguments, std::uint64_t total,
                              StringRef segmentsKey) const {
    if (auto segments = given.getAs<DenseI32ArrayAttr>(segmentsKey)) {
      Counts counts(segments.asArrayRef().begin(), segments.asArrayRef().end());
      if (counts.size() == arguments.size() && addsUpTo(counts, total))
        return counts;
    }

    // Lists whose length the attributes do not give share out what is left. If what they give is
    // stale, all lists do.
    DictionaryAttr known = attributes.getDictionary(builder.getContext());
    for (bool trustsAttributes : {true, false}) {
      Counts counts;
      SmallVector<std::size_t> open;
      for (auto [index, argument] : llvm::enumerate(arguments)) {
        std::optional<std::uint64_t> count = op.countPorts(argument, known);
        if (argument.isList() && (!count || !trustsAttributes))
          open.push_back(index);
        counts.push_back(llvm::is_contained(open, index) ? 0 : std::min(*count, total + 1));
      }
      std::uint64_t rest = total - std::min(total, llvm::sum_of(counts));
      bool areEquallyLong = llvm::all_equal(
          llvm::map_range(open, [&](std::size_t index) { return lengthKeyOf(arguments[index]); }));
      for (std::size_t index : open)
        counts[index] = areEquallyLong ? rest / open.size() : 0;
      if (addsUpTo(counts, total))
        return counts;
    }
    return std::nullopt;
  }

  const OpDef &op;
  NamedAttrList &attributes;
  Builder builder;
  DictionaryAttr given;
  llvm::SmallPtrSet<Attribute, 8> derived;
};

} // namespace

tf_type::ShapeAttr shapeOf(Type type) {
  auto ranked = dyn_cast<RankedTensorType>(type);
  return ranked ? tf_type::ShapeAttr::get(type.getContext(), ranked.getShape())
                : tf_type::ShapeAttr::unknown(type.getContext());
}

std::vector<std::string> deriveAttributes(const OpDef &op, TypeRange inputs, TypeRange outputs,
                                          NamedAttrList &attributes, MLIRContext *context) {
  std::vector<std::string> names;
  if (!op.hasSignature())
    return names;
  Deriver deriver(op, attributes, context);
  deriver.bind(op.inputs, inputs, "operandSegmentSizes");
  if (std::optional<Counts> counts = deriver.bind(op.outputs, outputs, "resultSegmentSizes"))
    for (auto [argument, count] : llvm::zip_equal(op.outputs, *counts))
      for (std::uint64_t k : llvm::seq(count))
        names.push_back(argument.name.str() + ":" + std::to_string(k));
  deriver.describe(outputs);
  return names;
}

} // namespace tftidy::to_graphdef
