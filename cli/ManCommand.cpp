#include "cli/Command.h"
#include "cli/Version.h"
#include "driver/io/Output.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy {
namespace {

/// Text that means nothing to roff, even at the start of a line.
std::string literal(llvm::StringRef text) {
  std::string escaped = text.starts_with(".") ? "\\&" : "";
  for (char c : text)
    escaped += c == '\\'   ? "\\e"
               : c == '-'  ? "\\-"
               : c == '\'' ? "\\(aq"
               : c == '`'  ? "\\(ga"
                           : std::string(1, c);
  return escaped;
}

void writeCommand(llvm::raw_ostream &os, Command &command) {
  Arguments arguments;
  command.declare(arguments);
  os << ".SS \"tf\\-tidy " << command.name() << " [OPTIONS]";
  for (const Arguments::Argument &argument : arguments.all)
    if (argument.isPositional())
      os << ' ' << argument.names << (argument.isList() ? "..." : "");
  os << "\"\n" << literal(command.summary()) << ".\n";
  for (const Arguments::Argument &argument : arguments.all) {
    os << ".TP\n\\fB" << literal(llvm::join(llvm::split(argument.names, ','), ", ")) << "\\fR";
    if (!argument.placeholder.empty())
      os << " \\fI" << literal(argument.placeholder) << "\\fR";
    os << '\n' << literal(argument.help) << ".\n";
  }
}

constexpr llvm::StringLiteral opening = R"(.SH NAME
tf\-tidy \- find and fix faults in TensorFlow graphs
.SH SYNOPSIS
.B tf\-tidy
.I COMMAND
.RI [ OPTIONS ]
.RI [ ARGUMENTS ]
.SH DESCRIPTION
.B tf\-tidy
reads GraphDefs, MetaGraphs, SavedModels and TensorFlow MLIR.
It finds colocation faults, misused refs, aliased resources and races,
and migrates ref variables to resource variables.
It needs neither TensorFlow nor the code that made the model.
.SH COMMANDS
)";

constexpr llvm::StringLiteral closing = R"(.SH "EXIT STATUS"
.TP
.B 0
The job was done, and nothing speaks against the model.
.TP
.B 1
The verdict is against the model, as with a finding at or above \fB\-\-fail\-on\fR.
.TP
.B 2
Bad usage, an input that cannot be read, or a job that could not be done.
.SH FILES
.TP
\fItf\-tidy.toml\fR, \fIpyproject.toml\fR
The configuration: the nearest in or above the working folder.
.TP
.I /usr/share/doc/tf\-tidy
The manual, and the examples.
)";

class ManCommand : public Command {
public:
  explicit ManCommand(ExtraRules extraRules) : extraRules(extraRules) {}

  llvm::StringRef name() const override { return "man"; }
  llvm::StringRef summary() const override { return "Print the man page, as roff"; }

  void declare(Arguments &) override {}

  llvm::Expected<ExitStatus> run() override {
    if (llvm::Error error = writeOutput(standardOutput, [&](llvm::raw_ostream &os) { write(os); }))
      return error;
    return ExitStatus::Success;
  }

private:
  void write(llvm::raw_ostream &os) const {
    os << R"(.TH TF\-TIDY 1 "" "tf\-tidy )" << version << "\" \"User Commands\"\n.nh\n.ad l\n"
       << opening;
    for (const std::unique_ptr<Command> &command : makeCommands(extraRules))
      writeCommand(os, *command);
    os << ".SH RULES\n";
    for (const RuleInfo *rule : ruleCatalog(extraRules))
      os << ".TP\n\\fB" << literal(rule->name) << "\\fR (" << toString(rule->severity) << ")\n"
         << literal(rule->summary) << '\n';
    os << closing;
  }

  ExtraRules extraRules;
};

} // namespace

std::unique_ptr<Command> makeManCommand(ExtraRules extraRules) {
  return std::make_unique<ManCommand>(extraRules);
}

} // namespace tftidy
