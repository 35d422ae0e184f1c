#include "verify/Records.h"

#include "backend/executor/Executor.h"
#include "backend/tensor/Arrays.h"
#include "formats/proto/example.pb.h"
#include "verify/Inputs.h"

namespace tftidy::backend {
namespace {

constexpr std::int64_t mostValues = 1 << 20;

/// The strings of the constants that are given for one argument of the op.
std::vector<std::string> keysOf(const Node &parser, llvm::StringRef argument) {
  std::vector<std::string> keys;
  for (const Input &input : parser.inputs) {
    if (!input.wanted.argument || input.wanted.argument->name != argument)
      continue;
    Tensor names =
        decodeConstant(input.value->node->attribute("value"), [](DType dtype, const Shape &shape) {
          require(shape.count() <= mostValues, "it has too many keys");
          return Tensor(dtype, shape);
        });
    llvm::append_range(keys, names.strings());
  }
  return keys;
}

llvm::ArrayRef<mlir::Attribute> listOf(const Node &parser, llvm::StringRef key) {
  auto list = parser.attribute<mlir::ArrayAttr>(key);
  return list ? list.getValue() : llvm::ArrayRef<mlir::Attribute>();
}

void addFeature(tensorflow::Example &record, const std::string &key, mlir::Attribute type,
                std::int64_t size, std::uint64_t seed, llvm::ArrayRef<std::string> words) {
  auto &entry = *record.mutable_features()->add_feature();
  entry.set_key(key);
  tensorflow::Feature &feature = *entry.mutable_value();
  DType dtype = dtypeOf(tf_type::asTypeAttr(type));
  seed = mixIn(seed, record.features().feature_size());
  for (std::int64_t index = 0; index < std::min(size, mostValues); ++index) {
    std::uint64_t bits = mixIn(seed, index);
    if (dtype == DType::F32)
      feature.mutable_float_list()->add_value(static_cast<float>(bits >> 48) * 0x1p-16F);
    else if (dtype == DType::I64)
      feature.mutable_int64_list()->add_value(static_cast<std::int64_t>(bits % 2));
    else
      feature.mutable_bytes_list()->add_value(words.empty() ? std::to_string(bits % 10)
                                                            : words[bits % words.size()]);
  }
}

} // namespace

const Node *parserOf(const Value &value) {
  const Use *use = findUse(value, [](const Use &use) {
    return use.index == 0 && use.node->is(ops::ParseExample, ops::ParseExampleV2);
  });
  return use ? use->node : nullptr;
}

std::string makeRecord(const Node &parser, std::uint64_t seed) {
  return makeRecord(parser, seed, {});
}

std::string makeRecord(const Node &parser, std::uint64_t seed, llvm::ArrayRef<std::string> words) {
  tensorflow::Example record;
  // Where the keys are computed, the record stays short, and the parser's defaults serve.
  std::ignore = attempt([&] {
    for (auto [key, type, shape] : llvm::zip(keysOf(parser, "dense_keys"), listOf(parser, "Tdense"),
                                             listOf(parser, "dense_shapes"))) {
      tf_type::ShapeAttr declared = tf_type::asShapeAttr(shape);
      Shape sizes = declared ? declared.getShape() : llvm::ArrayRef<std::int64_t>();
      llvm::erase_if(sizes, [](std::int64_t size) { return size < 0; });
      addFeature(record, key, type, sizes.count(), seed, words);
    }
    for (auto [keys, types] :
         {std::pair("sparse_keys", "sparse_types"), {"ragged_keys", "ragged_value_types"}})
      for (auto [key, type] : llvm::zip(keysOf(parser, keys), listOf(parser, types)))
        addFeature(record, key, type, 1, seed, words);
  });
  return record.SerializeAsString();
}

} // namespace tftidy::backend
