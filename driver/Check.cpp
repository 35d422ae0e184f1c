#include "driver/Check.h"

#include "analyzer/view/BuildGraph.h"
#include "driver/Assumptions.h"
#include "formats/ModelSearch.h"
#include "formats/ReadError.h"
#include "importers/Model.h"
#include "rules/Engine.h"

namespace tftidy {
namespace {

const rules::Rule &ruleFor(Remark::Kind kind) {
  switch (kind) {
  case Remark::Kind::InvalidMlir:
    return rules::graphInvalidMlir;
  case Remark::Kind::UnknownDialect:
    return rules::graphUnknownDialect;
  case Remark::Kind::UnknownField:
    return rules::graphUnknownField;
  }
  llvm_unreachable("unknown kind of remark");
}

void addSourceLines(FileReport &report, llvm::StringRef text) {
  for (const Finding &finding : report.findings) {
    report.sourceLines.try_emplace(finding.place.position.line);
    for (const Related &related : finding.related)
      report.sourceLines.try_emplace(related.place.position.line);
  }
  report.sourceLines.erase(0);

  std::uint32_t current = 1;
  for (auto &[line, content] : report.sourceLines) {
    for (; current < line; ++current)
      text = text.split('\n').second;
    content = text.split('\n').first.rtrim('\r');
  }
}

llvm::Expected<FileReport> checkFile(ModelFile file, bool splitInputFile,
                                     const rules::Selection &selection,
                                     const Assumptions &assumptions) {
  llvm::Expected<Model> model = importModel(std::move(file), splitInputFile);
  if (!model)
    return model.takeError();

  FileReport report{.path = model->file.path()};
  for (const Remark &remark : model->remarks)
    if (const rules::Rule &rule = ruleFor(remark.kind); selection.contains(rule))
      report.findings.push_back({.rule = rule.info.name,
                                 .severity = rule.info.severity,
                                 .message = remark.message,
                                 .place = {.position = remark.position}});

  FetchTracker fetches(assumptions);
  for (Program &program : model->programs) {
    std::unique_ptr<Graph> graph = buildGraph(*program.module, *program.ops);
    Analyses analyses(*graph, assumptions);
    fetches.add(analyses);
    std::size_t first = report.findings.size();
    selection.run(analyses, report.findings);
    if (model->programs.size() > 1)
      for (Finding &finding : llvm::drop_begin(report.findings, first))
        finding.metaGraph = program.tags;
  }
  if (!model->programs.empty())
    if (llvm::Error error = fetches.finish())
      return error;

  if (model->file.isText()) {
    llvm::stable_sort(report.findings, [](const Finding &a, const Finding &b) {
      return a.place.position < b.place.position;
    });
    addSourceLines(report, model->file.text());
  }
  return report;
}

} // namespace

llvm::Expected<Report> check(llvm::ArrayRef<std::string> paths, const CheckOptions &options) {
  llvm::Expected<rules::Selection> selection =
      rules::Selection::make(options.select, options.ignore);
  if (!selection)
    return selection.takeError();
  llvm::Expected<Assumptions> assumptions = assumptionsOf(options);
  if (!assumptions)
    return assumptions.takeError();

  Report report;
  forEachModel(paths, [&](llvm::StringRef path, llvm::Expected<ModelFile> file) {
    llvm::Expected<FileReport> checked =
        file ? checkFile(std::move(*file), options.splitInputFile, *selection, *assumptions)
             : file.takeError();
    if (checked)
      return report.files.push_back(std::move(*checked));
    llvm::handleAllErrors(checked.takeError(), [&](const ReadError &error) {
      report.failures.push_back({path.str(), {error.line, error.column}, error.cause});
    });
  });
  return report;
}

std::vector<const RuleInfo *> ruleCatalog() {
  std::vector<const RuleInfo *> catalog;
  for (const rules::Rule *rule : rules::allRules())
    catalog.push_back(&rule->info);
  return catalog;
}

} // namespace tftidy
