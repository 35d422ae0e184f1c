// What a model tells its user: assertions, prints and summaries.

#include "backend/ops/Families.h"
#include "formats/proto/summary.pb.h"

#include "llvm/ADT/StringSet.h"

#include <cfloat>
#include <cmath>

namespace tftidy::backend {
namespace {

using tensorflow::Summary;

void assertTrue(OpKernelContext &op) {
  if (op.intInput(0))
    return;
  std::int64_t most = op.intAttribute("summarize");
  constexpr std::int64_t mostInAMessage = 100;
  std::string shown;
  for (const Tensor &data : op.inputs(1))
    shown += " " + spellElements(data, most < 0 ? mostInAMessage : std::min(most, mostInAMessage));
  fail("the assertion is false:{0}", shown);
}

void give(OpKernelContext &op, const Summary &summary) {
  op.setOutput(Tensor::ofString(summary.SerializeAsString()));
}

void summarizeScalars(OpKernelContext &op) {
  requireShape(op.input(1), op.input(0).shape(), "the values");
  Summary summary;
  for (auto [tag, number] : llvm::zip_equal(op.input(0).strings(), op.input(1).numbers())) {
    Summary::Value &value = *summary.add_value();
    value.set_tag(tag);
    value.set_simple_value(static_cast<float>(number));
  }
  give(op, summary);
}

/// The upper ends of a histogram's buckets, which grow by a tenth on either side of zero.
std::vector<double> bucketLimits() {
  std::vector<double> positive = {1e-12};
  while (positive.back() * 1.1 < 1e20)
    positive.push_back(positive.back() * 1.1);
  positive.push_back(DBL_MAX);
  std::vector<double> limits;
  for (double limit : llvm::reverse(positive))
    limits.push_back(-limit);
  limits.push_back(0);
  llvm::append_range(limits, positive);
  return limits;
}

void summarizeHistogram(OpKernelContext &op) {
  Summary summary;
  Summary::Value &value = *summary.add_value();
  value.set_tag(op.input(0).onlyString());
  tensorflow::HistogramProto &histogram = *value.mutable_histo();
  histogram.set_min(DBL_MAX);
  histogram.set_max(-DBL_MAX);
  histogram.set_num(op.input(1).count());

  std::vector<double> limits = bucketLimits();
  std::vector<double> counts(limits.size());
  for (double number : op.input(1).numbers()) {
    require(std::isfinite(number), "the values are not all finite");
    ++counts[std::upper_bound(limits.begin(), limits.end() - 1, number) - limits.begin()];
    histogram.set_min(std::min(histogram.min(), number));
    histogram.set_max(std::max(histogram.max(), number));
    histogram.set_sum(histogram.sum() + number);
    histogram.set_sum_squares(histogram.sum_squares() + (number * number));
  }
  // A run of empty buckets becomes one.
  for (auto [index, limit, held] : llvm::enumerate(limits, counts)) {
    if (held == 0 && index + 1 < counts.size() && counts[index + 1] == 0)
      continue;
    histogram.add_bucket_limit(limit);
    histogram.add_bucket(held);
  }
  give(op, summary);
}

void encode(const Tensor &tensor, tensorflow::TensorProto &proto) {
  proto.set_dtype(static_cast<tensorflow::DataType>(tensor.dtype()));
  tensorflow::TensorShapeProto &shape = *proto.mutable_tensor_shape();
  for (std::int64_t size : tensor.shape())
    shape.add_dim()->set_size(size);
  if (tensor.dtype() == DType::String)
    proto.mutable_string_val()->Add(tensor.strings().begin(), tensor.strings().end());
  else
    proto.set_tensor_content(tensor.bytes().str());
}

void mergeSummaries(OpKernelContext &op) {
  Summary merged;
  for (const Tensor &input : op.inputs()) {
    for (const std::string &encoded : input.strings()) {
      Summary part;
      require(part.ParseFromString(encoded), "an input is not a summary");
      merged.mutable_value()->MergeFrom(part.value());
    }
  }
  llvm::StringSet<> tags;
  for (const Summary::Value &value : merged.value())
    if (!value.tag().empty() && !tags.insert(value.tag()).second)
      fail("two summaries have the tag {0}", quote(value.tag()));
  give(op, merged);
}

} // namespace

void addSummaryOps(OpLibrary &ops) {
  ops.add("Assert", assertTrue);
  // These print nothing: a model chooses neither what reaches the terminal nor a file to write.
  ops.add("Print", [](OpKernelContext &op) { op.setOutput(op.input(0)); });
  ops.add("PrintV2", [](OpKernelContext &op) { requireRank(op.input(0), 0, "the text"); });

  ops.add("ScalarSummary", summarizeScalars);
  ops.add("HistogramSummary", summarizeHistogram);
  ops.add("TensorSummary", [](OpKernelContext &op) {
    Summary summary;
    Summary::Value &value = *summary.add_value();
    value.set_node_name(op.node.name.str());
    encode(op.input(0), *value.mutable_tensor());
    give(op, summary);
  });
  ops.add("TensorSummaryV2", [](OpKernelContext &op) {
    Summary summary;
    Summary::Value &value = *summary.add_value();
    value.set_tag(op.input(0).onlyString());
    encode(op.input(1), *value.mutable_tensor());
    value.set_metadata(op.input(2).onlyString());
    give(op, summary);
  });
  ops.add("MergeSummary", mergeSummaries);
}

} // namespace tftidy::backend
