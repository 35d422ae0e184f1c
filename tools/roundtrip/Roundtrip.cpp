// For tests: reads MLIR and writes it again.
//   tftidy-roundtrip [--split-input-file] [--generic | --bytecode] [FILE]
// Problems go to standard error as `LINE:COLUMN: KIND: MESSAGE`, and any but a note give status 1.

#include "dialects/Context.h"
#include "exporters/mlir/MlirExporter.h"
#include "formats/ReadError.h"
#include "importers/mlir/MlirImporter.h"
#include "importers/mlir/SourceText.h"

#include "llvm/Support/MemoryBuffer.h"

using namespace tftidy;
using llvm::StringRef;

namespace {

bool roundtrip(const SourceText &source, MlirForm form) {
  auto report = [&](StringRef kind, const MlirProblem &problem) {
    llvm::errs() << source.linesBefore + problem.position.line << ':' << problem.position.column
                 << ": " << kind << ": " << problem.message << '\n';
  };
  auto context = makeContext();
  auto chunks = importMlir(source.text, *context, /*splitInputFile=*/false);
  if (!chunks) {
    llvm::handleAllErrors(chunks.takeError(), [&](const ReadError &error) {
      report("unreadable", {error.cause, {error.line, error.column}});
    });
    return false;
  }
  MlirChunk &chunk = chunks->front();
  for (const MlirProblem &problem : chunk.unknownDialects)
    report("note", problem);
  for (const MlirProblem &problem : chunk.verifierErrors)
    report("invalid", problem);
  if (!chunk.module)
    return false;
  llvm::ExitOnError()(exportMlir(*chunk.module, llvm::outs(), form));
  return true;
}

} // namespace

int main(int argc, char **argv) {
  StringRef path = "-";
  MlirForm form = MlirForm::Custom;
  bool split = false;
  for (StringRef argument : llvm::ArrayRef(argv + 1, argv + argc)) {
    if (argument == "--split-input-file")
      split = true;
    else if (argument == "--generic")
      form = MlirForm::Generic;
    else if (argument == "--bytecode")
      form = MlirForm::Bytecode;
    else
      path = argument;
  }

  auto file = llvm::ExitOnError(path.str() + ": ")(
      llvm::errorOrToExpected(llvm::MemoryBuffer::getFileOrSTDIN(path)));
  StringRef bytes = file->getBuffer();
  // Each part is read by itself, so that one file can hold many that do not parse.
  bool succeeded = true;
  StringRef separator;
  for (const SourceText &source :
       split ? splitAtMarkers(bytes) : std::vector<SourceText>{{bytes}}) {
    llvm::outs() << std::exchange(separator, "// -----\n");
    succeeded &= roundtrip(source, form);
  }
  return succeeded ? 0 : 1;
}
