#include "reporters/Escape.h"
#include "reporters/InspectionReport.h"

#include "llvm/Support/JSON.h"

namespace tftidy {
namespace {

class Writer {
public:
  explicit Writer(llvm::raw_ostream &os) : json(os, /*IndentSize=*/1) {}

  void write(const Inspection &inspection) {
    json.object([&] {
      json.attribute("schema", 1);
      text("file", inspection.path);
      list("programs", inspection.programs);
    });
  }

private:
  /// Null if it is empty.
  void text(llvm::StringRef key, llvm::StringRef value) {
    if (value.empty())
      return json.attribute(key, nullptr);
    json.attributeBegin(key);
    json.rawValue([&](llvm::raw_ostream &os) { os << JsonString{value}; });
    json.attributeEnd();
  }

  template <typename Item>
  void list(llvm::StringRef key, const std::vector<Item> &items) {
    json.attributeArray(key, [&] {
      for (const Item &item : items)
        json.object([&] { members(item); });
    });
  }

  void members(const Mention &mention) {
    auto orNull = [](std::uint32_t number) {
      return number ? std::optional(number) : std::nullopt;
    };
    text("label", mention.label);
    text("node", mention.place.node.value_or(""));
    text("function", mention.place.function);
    json.attribute("line", orNull(mention.place.position.line));
    json.attribute("column", orNull(mention.place.position.column));
  }

  void members(const StepFacts &step) {
    text("kind", step.kind);
    text("name", step.name);
    list("roots", step.roots);
  }

  void members(const ResourceFacts::Alias &alias) {
    members(alias.tensor);
    json.attribute("output", alias.port);
    json.attribute("certain", alias.isCertain);
  }

  void members(const ResourceFacts::Access &access) {
    members(access.node);
    text("effect", access.effect);
    json.attribute("write", access.isWrite);
    json.attribute("certain", access.isCertain);
  }

  void members(const ResourceFacts &resource) {
    text("label", resource.label);
    text("shared_name", resource.sharedName);
    text("container", resource.container);
    text("device", resource.device);
    text("dtype", resource.dtype);
    text("shape", resource.shape);
    list("declarations", resource.declarations);
    list("aliases", resource.aliases);
    list("accesses", resource.accesses);
  }

  void members(const GroupFacts &group) {
    text("device", group.device);
    json.attribute("conflict", group.isInConflict);
    list("members", group.members);
  }

  void members(const ProgramFacts &program) {
    text("meta_graph", program.metaGraph);
    list("steps", program.steps);
    list("resources", program.resources);
    list("untraced", program.untraced);
    list("colocation_groups", program.groups);
  }

  llvm::json::OStream json;
};

} // namespace

void writeInspectionJson(llvm::raw_ostream &os, const Inspection &inspection) {
  Writer(os).write(inspection);
  os << '\n';
}

} // namespace tftidy
