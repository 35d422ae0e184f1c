#include "reporters/Escape.h"
#include "reporters/InspectionReport.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace tftidy {
namespace {

constexpr std::size_t shownItems = 8;

class Printer {
public:
  Printer(llvm::raw_ostream &os, bool showAll) : os(os), showAll(showAll) {}

  void printProgram(const ProgramFacts &program) {
    printSteps(program.steps);
    os << "\nResources (" << program.resources.size() << ")\n";
    for (const ResourceFacts &resource : program.resources)
      printResource(resource);
    std::vector<std::string> untraced;
    untraced.reserve(program.untraced.size());
    for (const ResourceFacts::Alias &alias : program.untraced)
      untraced.push_back(labelOf(alias.tensor));
    printList("  not traced", untraced);

    os << "\nColocation groups (" << program.groups.size() << ")\n";
    for (const GroupFacts &group : program.groups) {
      std::string device = group.device.empty() ? "any device" : group.device;
      printList("  " + (group.isInConflict ? "in conflict" : device), labelsOf(group.members));
    }
    if (program.shapes)
      printShapes(*program.shapes);
  }

private:
  /// `function` goes without saying.
  static std::string labelOf(const Mention &mention, llvm::StringRef function = "") {
    const std::string &own = mention.place.function;
    return own.empty() || own == function ? mention.label : mention.label + " in '" + own + "'";
  }

  static std::vector<std::string> labelsOf(llvm::ArrayRef<Mention> mentions) {
    std::vector<std::string> labels;
    labels.reserve(mentions.size());
    for (const Mention &mention : mentions)
      labels.push_back(labelOf(mention, labels.empty() ? "" : mentions.front().place.function));
    return labels;
  }

  void printList(const std::string &heading, llvm::ArrayRef<std::string> items) {
    if (items.empty())
      return;
    llvm::ArrayRef<std::string> shown =
        showAll || items.size() <= shownItems + 1 ? items : items.take_front(shownItems);
    os << printable(heading + ": " + llvm::join(shown, ", "));
    if (shown.size() < items.size())
      os << " and " << items.size() - shown.size() << " more";
    os << '\n';
  }

  void printSteps(llvm::ArrayRef<StepFacts> steps) {
    os << "\nSteps (" << steps.size() << ")\n";
    std::vector<std::string> functions;
    std::vector<std::string> sinks;
    for (const StepFacts &step : steps) {
      std::string name = "'" + step.name + "'";
      if (step.kind == "function")
        functions.push_back(name);
      else if (step.kind == "sink")
        sinks.push_back(labelOf(step.roots.front()));
      else
        printList("  " + step.kind.str() + (step.name.empty() ? "" : " " + name),
                  labelsOf(step.roots));
    }
    printList("  functions", functions);
    printList("  sinks", sinks);
  }

  void printShapes(llvm::ArrayRef<ShapeFacts> shapes) {
    auto print = [](std::int64_t size) { return size < 0 ? "?" : std::to_string(size); };
    os << "\nShapes (" << shapes.size() << ")\n";
    for (const ShapeFacts &shape : shapes)
      os << "  " << printable(shape.tensor) << ": "
         << (shape.sizes ? "[" + llvm::join(llvm::map_to_vector(*shape.sizes, print), ", ") + "]"
                         : "unknown")
         << '\n';
  }

  void printResource(const ResourceFacts &resource) {
    const ModelLocation &home = resource.declarations.front().place;
    std::string heading = labelOf({home, resource.label});
    for (const std::string &detail : {resource.dtype, resource.shape, resource.device})
      heading += detail.empty() ? "" : ", " + detail;
    if (!resource.sharedName.empty() && resource.sharedName != home.node)
      heading += ", shared as '" + resource.sharedName + "'";
    if (!resource.container.empty())
      heading += ", in container '" + resource.container + "'";
    os << "  " << printable(heading) << '\n';

    std::vector<std::string> certain;
    std::vector<std::string> possible;
    for (const ResourceFacts::Alias &alias : resource.aliases)
      (alias.isCertain ? certain : possible).push_back(labelOf(alias.tensor, home.function));
    std::vector<std::string> readers;
    std::vector<std::string> writers;
    for (const ResourceFacts::Access &access : resource.accesses)
      (access.isWrite ? writers : readers)
          .push_back(labelOf(access.node, home.function) +
                     (access.effect == "read" ? "" : " (" + access.effect.str() + ")"));
    if (certain.size() > 1)
      printList("    aliases", certain);
    printList("    possible aliases", possible);
    printList("    readers", readers);
    printList("    writers", writers);
  }

  llvm::raw_ostream &os;
  bool showAll;
};

} // namespace

void writeInspectionText(llvm::raw_ostream &os, const Inspection &inspection, bool showAll) {
  for (auto [index, program] : llvm::enumerate(inspection.programs)) {
    os << (index > 0 ? "\n" : "") << printable(inspection.path);
    if (!program.metaGraph.empty())
      os << ", the meta graph tagged '" << printable(program.metaGraph) << "'";
    else if (inspection.programs.size() > 1)
      os << ", part " << index + 1;
    os << '\n';
    Printer(os, showAll).printProgram(program);
  }
}

} // namespace tftidy
