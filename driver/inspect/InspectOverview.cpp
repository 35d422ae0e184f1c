#include "analyzer/DisplayNames.h"
#include "analyzer/loading/RuntimeNeeds.h"
#include "analyzer/state/Resources.h"
#include "driver/inspect/InspectParts.h"
#include "formats/Array.h"
#include "model/MetaGraph.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy {
namespace {

std::optional<std::vector<std::int64_t>> sizesOf(PartialShapeRef shape) {
  if (!shape)
    return std::nullopt;
  std::vector<std::int64_t> sizes;
  for (std::int64_t size : *shape)
    sizes.push_back(std::max<std::int64_t>(size, -1));
  return sizes;
}

TensorSummary summarise(const model::SignatureTensor &tensor, const model::Signature &signature) {
  constexpr int firstRef = 100;
  auto name = tensor.graphTensors.find(tensor.key);
  return {.key = tensor.key,
          .tensor = name == tensor.graphTensors.end() ? "" : name->second,
          .dtype = tf_type::userNameOfDataType(tensor.dtype % firstRef).str(),
          .shape = sizesOf(tensor.hasShape ? PartialShapeRef(tensor.shape) : std::nullopt),
          .isSparse = tensor.isSparse,
          .hasDefault = signature.defaults.contains(tensor.key)};
}

void addSignatures(Overview &overview, const model::MetaGraph &model) {
  for (const auto &[name, signature] : model.signatures()) {
    if (llvm::StringRef(name).starts_with("__saved_model_"))
      continue;
    SignatureSummary &summary = overview.signatures.emplace_back(name, signature.method);
    for (const model::SignatureTensor &input : signature.inputs)
      summary.inputs.push_back(summarise(input, signature));
    for (const model::SignatureTensor &output : signature.outputs)
      summary.outputs.emplace_back(summarise(output, signature)).hasDefault = false;
    // A protobuf map has no order.
    for (std::vector<TensorSummary> *tensors : {&summary.inputs, &summary.outputs})
      std::ranges::stable_sort(*tensors, {}, &TensorSummary::key);
  }
}

void addVariables(Overview &overview, Analyses &analyses) {
  for (const Resource &resource : analyses.get<Resources>().all()) {
    const Node &node = resource.declaration();
    if (!resource.isVariable() || resource.kind == StateKind::TemporaryVariable || !node.isOp() ||
        (resource.scope != Resource::Scope::Named && node.body->kind != BodyKind::Graph))
      continue;
    HandleData contents = HandleData::declaredBy(node);
    TensorSummary &variable = overview.variables.emplace_back();
    variable = {.key = (node.hasName ? node.name : resource.name).str(),
                .dtype = contents.dtype ? displayName(contents.dtype) : "",
                .shape = sizesOf(contents.shape)};
    std::optional<int> dtype = contents.dtype ? tf_type::dataTypeOf(contents.dtype) : std::nullopt;
    std::size_t width = dtype ? storedElementBytes(static_cast<tensorflow::DataType>(*dtype)) : 0;
    if (std::optional<std::int64_t> count = numElements(contents.shape); count && width > 0)
      variable.bytes = *count * width;
  }
}

void addReleases(Overview &overview, history::ReleaseSet loading) {
  llvm::ArrayRef<history::Release> all = history::releases();
  std::vector<std::string> ranges;
  for (std::size_t index = 0, first = 0; index < all.size(); ++index) {
    if (!loading[index]) {
      first = index + 1;
      continue;
    }
    overview.releases.push_back(all[index].name.str());
    if (index + 1 == all.size())
      ranges.push_back(all[first].name.str() + " and later");
    else if (!loading[index + 1])
      ranges.push_back(all[first].name.str() +
                       (first < index ? " to " + all[index].name.str() : ""));
  }
  overview.releaseRanges = ranges.empty() ? "no release" : llvm::join(ranges, ", ");
}

} // namespace

Overview overviewOf(Analyses &analyses) {
  const model::MetaGraph &model = analyses.model();
  Overview overview{.tags = model.tags()};
  addSignatures(overview, model);
  addVariables(overview, analyses);
  for (const model::Asset &asset : model.assets())
    overview.assets.push_back(asset.fileName);

  const RuntimeNeeds &needs = analyses.get<RuntimeNeeds>();
  history::ReleaseSet loading = needs.loadedBy();
  for (const OpDef *op : llvm::make_first_range(needs.customOps())) {
    overview.customOps.push_back({op->name.str(), history::packageOf(op->name).str()});
    if (overview.customOps.back().package == history::contrib)
      for (auto [index, release] : llvm::enumerate(history::releases()))
        loading[index] = loading[index] && release.name.starts_with("1.");
  }
  addReleases(overview, loading);
  return overview;
}

} // namespace tftidy
