#include "cli/SharedFlags.h"
#include "driver/inspect/Inspect.h"
#include "driver/io/Output.h"
#include "reporters/InspectionReport.h"

namespace tftidy {
namespace {

class InspectCommand : public Command {
public:
  explicit InspectCommand(ExtraRules extraRules) : options{.extraRules = extraRules} {}

  llvm::StringRef name() const override { return "inspect"; }
  llvm::StringRef summary() const override {
    return "Show a model's signatures, variables, steps and state, or draw a part of it";
  }

  void declare(Arguments &arguments) override {
    arguments.single({"MODEL", "", "A model, a server's base folder, or - for standard input"},
                     path);
    arguments.choice("--format", "The form of the overview", {"text", "json"}, format);
    arguments.flag("--shapes", "Add the shape of each tensor outside functions", showsShapes);
    arguments.flag("--show-all", "Cut no list short in text", showAll);
    arguments.single({"--node", "NAME", "Draw the nodes around this one, as Graphviz DOT"},
                     focus.node);
    arguments.single(
        {"--finding", "RULE", "Draw this rule's findings; with --node, those about that node"},
        focus.rule);
    arguments.single({"--radius", "N", "How many edges away a drawing goes (default: 1)"}, radius);
    criteria.declareUse(arguments, options);
    arguments.flag("--split-input-file", "Read each part of an MLIR file between '// -----' lines",
                   options.splitInputFile);
  }

  llvm::Expected<ExitStatus> run() override {
    if (llvm::StringRef(radius).getAsInteger(10, focus.radius))
      return llvm::createStringError("--radius: '" + radius + "' is not a number of edges");
    if (llvm::Error error = criteria.complete(options))
      return error;
    if (llvm::Error error = focus.node.empty() && focus.rule.empty() ? list() : draw())
      return error;
    return ExitStatus::Success;
  }

private:
  llvm::Error list() const {
    llvm::Expected<Inspection> inspection =
        showsShapes ? inspectWithShapes(path, options) : inspect(path, options);
    if (!inspection)
      return inspection.takeError();
    return writeOutput(standardOutput, [&](llvm::raw_ostream &os) {
      if (format == "json")
        writeInspectionJson(os, *inspection);
      else
        writeInspectionText(os, *inspection, showAll);
    });
  }

  llvm::Error draw() const {
    if (format == "json")
      return llvm::createStringError("--node and --finding give Graphviz DOT, not JSON");
    llvm::Expected<Neighbourhood> drawing = neighbourhoodOf(path, focus, options);
    if (!drawing)
      return drawing.takeError();
    return writeOutput(standardOutput, [&](llvm::raw_ostream &os) { writeDot(os, *drawing); });
  }

  std::string path;
  CheckOptions options;
  CriteriaFlags criteria;
  Focus focus;
  std::string radius = "1";
  std::string format = "text";
  bool showsShapes = false;
  bool showAll = false;
};

} // namespace

std::unique_ptr<Command> makeInspectCommand(ExtraRules extraRules) {
  return std::make_unique<InspectCommand>(extraRules);
}

} // namespace tftidy
