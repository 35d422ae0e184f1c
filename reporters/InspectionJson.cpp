#include "reporters/InspectionReport.h"
#include "support/JsonOutput.h"

#include "llvm/ADT/STLExtras.h"

namespace tftidy {
namespace {

using json::arrayOf;
using json::orNull;
using json::Output;

Output mentionEntry(const Mention &mention) {
  Output entry = json::object(8);
  entry["label"] = orNull(mention.label);
  entry["node"] = orNull(mention.place.node.value_or(""));
  entry["function"] = orNull(mention.place.function);
  entry["line"] = orNull(mention.place.position.line);
  entry["column"] = orNull(mention.place.position.column);
  return entry;
}

Output stepEntry(const StepFacts &step) {
  return {{"kind", orNull(step.kind)},
          {"name", orNull(step.name)},
          {"roots", arrayOf(step.roots, mentionEntry)}};
}

Output aliasEntry(const ResourceFacts::Alias &alias) {
  Output entry = mentionEntry(alias.tensor);
  entry["output"] = alias.port;
  entry["certain"] = alias.isCertain;
  return entry;
}

Output accessEntry(const ResourceFacts::Access &access) {
  Output entry = mentionEntry(access.node);
  entry["effect"] = orNull(access.effect);
  entry["write"] = access.isWrite;
  entry["certain"] = access.isCertain;
  return entry;
}

Output resourceEntry(const ResourceFacts &resource) {
  Output entry = json::object(9);
  entry["label"] = orNull(resource.label);
  entry["shared_name"] = orNull(resource.sharedName);
  entry["container"] = orNull(resource.container);
  entry["device"] = orNull(resource.device);
  entry["dtype"] = orNull(resource.dtype);
  entry["shape"] = orNull(resource.shape);
  entry["declarations"] = arrayOf(resource.declarations, mentionEntry);
  entry["aliases"] = arrayOf(resource.aliases, aliasEntry);
  entry["accesses"] = arrayOf(resource.accesses, accessEntry);
  return entry;
}

Output groupEntry(const GroupFacts &group) {
  return {{"device", orNull(group.device)},
          {"conflict", group.isInConflict},
          {"members", arrayOf(group.members, mentionEntry)}};
}

Output shapeEntry(const std::optional<std::vector<std::int64_t>> &sizes) {
  auto sizeEntry = [](std::int64_t size) { return size < 0 ? Output() : Output(size); };
  return sizes ? arrayOf(*sizes, sizeEntry) : Output();
}

Output shapesEntry(llvm::ArrayRef<ShapeFacts> shapes) {
  Output entry = json::object(shapes.size());
  // Setting a member by its name would search all the others.
  for (const ShapeFacts &shape : shapes)
    entry.get_ref<Output::object_t &>().emplace_back(shape.tensor, shapeEntry(shape.sizes));
  return entry;
}

Output tensorEntry(const TensorSummary &tensor) {
  return {{"key", tensor.key},
          {"tensor", orNull(tensor.tensor)},
          {"dtype", orNull(tensor.dtype)},
          {"shape", shapeEntry(tensor.shape)},
          {"sparse", tensor.isSparse},
          {"default", tensor.hasDefault}};
}

Output signatureEntry(const SignatureSummary &signature) {
  return {{"name", signature.name},
          {"method", orNull(signature.method)},
          {"inputs", arrayOf(signature.inputs, tensorEntry)},
          {"outputs", arrayOf(signature.outputs, tensorEntry)}};
}

Output variableEntry(const TensorSummary &variable) {
  return {{"name", variable.key},
          {"dtype", orNull(variable.dtype)},
          {"shape", shapeEntry(variable.shape)},
          {"bytes", variable.bytes ? Output(*variable.bytes) : Output()}};
}

Output customOpEntry(const Overview::CustomOp &op) {
  return {{"name", op.name}, {"package", orNull(op.package)}};
}

Output programEntry(const ProgramFacts &program) {
  const Overview &overview = program.overview;
  Output entry = json::object(14);
  if (!program.path.empty())
    entry["file"] = program.path;
  entry["meta_graph"] = orNull(program.metaGraph);
  entry["tags"] = overview.tags;
  entry["signatures"] = arrayOf(overview.signatures, signatureEntry);
  entry["variables"] = arrayOf(overview.variables, variableEntry);
  entry["assets"] = overview.assets;
  entry["custom_ops"] = arrayOf(overview.customOps, customOpEntry);
  entry["oldest_release"] =
      overview.releases.empty() ? Output() : Output(overview.releases.front());
  entry["releases"] = overview.releases;
  entry["steps"] = arrayOf(program.steps, stepEntry);
  entry["resources"] = arrayOf(program.resources, resourceEntry);
  entry["untraced"] = arrayOf(program.untraced, aliasEntry);
  entry["colocation_groups"] = arrayOf(program.groups, groupEntry);
  return entry;
}

} // namespace

void writeInspectionJson(llvm::raw_ostream &os, const Inspection &inspection) {
  Output document = json::object(4);
  document["schema"] = 1;
  document["file"] = orNull(inspection.path);
  document["programs"] = arrayOf(inspection.programs, programEntry);
  for (auto [index, program] : llvm::enumerate(inspection.programs))
    if (program.shapes)
      (index == 0 ? document : document["programs"][index])["shapes"] =
          shapesEntry(*program.shapes);
  json::writeIndented(os, document);
}

} // namespace tftidy
