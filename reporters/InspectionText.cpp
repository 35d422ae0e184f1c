#include "reporters/Escape.h"
#include "reporters/InspectionReport.h"
#include "support/Messages.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace tftidy {
namespace {

constexpr std::size_t shownItems = 8;
constexpr std::size_t shownVariables = 40;

std::string formatBytes(std::uint64_t bytes) {
  constexpr llvm::StringLiteral units[] = {"kB", "MB", "GB", "TB"};
  if (bytes < 1000)
    return pluralize(bytes, "byte");
  double size = static_cast<double>(bytes) / 1000;
  std::size_t unit = 0;
  for (; size >= 1000 && unit + 1 < std::size(units); ++unit)
    size /= 1000;
  return llvm::formatv("{0:f1} {1}", size, units[unit]);
}

class Printer {
public:
  Printer(llvm::raw_ostream &os, bool showAll) : os(os), showAll(showAll) {}

  void printProgram(const ProgramFacts &program) {
    printOverview(program.overview);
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

  void printOverview(const Overview &overview) {
    os << "Loads in TensorFlow: " << overview.releaseRanges << '\n';
    printList("Custom ops", llvm::map_to_vector(overview.customOps, [](const auto &op) {
                return quote(op.name) + (op.package.empty() ? "" : " (" + op.package + ")");
              }));
    printList("Assets", llvm::map_to_vector(overview.assets, quote));

    for (const SignatureSummary &signature : overview.signatures) {
      os << "\nSignature " << printable(quote(signature.name))
         << (signature.method.empty() ? "" : ", " + printable(signature.method)) << '\n';
      for (const TensorSummary &input : signature.inputs)
        printTensor("input ", input);
      for (const TensorSummary &output : signature.outputs)
        printTensor("output ", output);
    }
    printVariables(overview.variables);
  }

  void printTensor(llvm::StringRef kind, const TensorSummary &tensor) {
    os << "  " << kind << printable(quote(tensor.key)) << ": " << formatType(tensor);
    if (tensor.bytes)
      os << ", " << formatBytes(*tensor.bytes);
    if (!tensor.tensor.empty())
      os << ", at " << printable(quote(tensor.tensor));
    os << (tensor.hasDefault ? ", optional\n" : "\n");
  }

  void printVariables(llvm::ArrayRef<TensorSummary> variables) {
    if (variables.empty())
      return;
    std::uint64_t total = 0;
    for (const TensorSummary &variable : variables)
      total = llvm::SaturatingAdd(total, variable.bytes.value_or(0));
    os << "\nVariables (" << variables.size() << ", " << formatBytes(total) << ")\n";
    llvm::ArrayRef<TensorSummary> shown =
        showAll ? variables : variables.take_front(shownVariables);
    for (const TensorSummary &variable : shown)
      printTensor("", variable);
    if (shown.size() < variables.size())
      os << "  and " << variables.size() - shown.size() << " more\n";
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
    os << "\nShapes (" << shapes.size() << ")\n";
    for (const ShapeFacts &shape : shapes)
      os << "  " << printable(shape.tensor) << ": " << formatShape(shape.sizes) << '\n';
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
    os << (index > 0 ? "\n" : "")
       << printable(program.path.empty() ? inspection.path : program.path);
    if (!program.metaGraph.empty())
      os << ", the meta graph tagged '" << printable(program.metaGraph) << "'";
    else if (inspection.programs.size() > 1 && program.path.empty())
      os << ", part " << index + 1;
    os << '\n';
    Printer(os, showAll).printProgram(program);
  }
}

} // namespace tftidy
