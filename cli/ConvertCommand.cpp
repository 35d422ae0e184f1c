#include "cli/Command.h"
#include "driver/convert/Convert.h"
#include "reporters/Escape.h"
#include "reporters/Reporter.h"

namespace tftidy {
namespace {

class ConvertCommand : public Command {
public:
  llvm::StringRef name() const override { return "convert"; }
  llvm::StringRef summary() const override { return "Write a model in another format"; }

  void declare(Arguments &arguments) override {
    arguments.single(
        {"PATH", "", "A GraphDef, MetaGraphDef, SavedModel or MLIR file, or - for standard input"},
        path);
    arguments.single({"-o,--output", "OUT", "Where to write, or - for standard output"},
                     options.output);
    options.target = "as OUT ends: .pb, .pbtxt, .meta, .mlir or .mlirbc";
    arguments.choice("--to", "The format to write", convertTargets(), options.target);
    options.target.clear();
    arguments.flag("--text", "Write protobuf text, as for .pbtxt", options.isText);
    arguments.commaList(
        {"--tags", "TAG,...", "The meta graph to take from a SavedModel; else the tags to write"},
        options.tags);
  }

  llvm::Expected<ExitStatus> run() override {
    llvm::Expected<Conversion> conversion = convert(path, options);
    if (!conversion)
      return conversion.takeError();
    for (const std::string &warning : conversion->warnings)
      llvm::errs() << printable(conversion->path) << ": warning: " << printable(warning) << '\n';
    if (!conversion->failure)
      return ExitStatus::Success;
    writeFailure(llvm::errs(), *conversion->failure, /*color=*/false);
    return ExitStatus::Trouble;
  }

private:
  std::string path;
  ConvertOptions options;
};

} // namespace

std::unique_ptr<Command> makeConvertCommand() { return std::make_unique<ConvertCommand>(); }

} // namespace tftidy
