#include "driver/lint/LintSession.h"

#include "analyzer/view/BuildGraph.h"
#include "driver/lint/FetchTracker.h"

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
  case Remark::Kind::RepeatedField:
    return rules::graphRepeatedField;
  }
  llvm_unreachable("unknown kind of remark");
}

} // namespace

LintSession::LintSession(ImportedModule &program, const ResolvedSettings &settings)
    : graph(buildGraph(*program.module, *program.ops)),
      analyses(*graph, settings.assumptions, program.metaGraph.get()),
      fixer(analyses, *program.ops, program.module->getContext()) {
  settings.selection.run(analyses, findings);
  for (Finding &finding : findings) {
    if (!finding.repair)
      continue;
    auto [verdict, description] = fixer.plan(*finding.repair);
    if (verdict.level == FixVerdict::Level::Safe)
      finding.fix = {Safety::Safe, std::move(description)};
    else if (verdict.level == FixVerdict::Level::Unsafe)
      finding.fix = {Safety::Unsafe, description + ", but " + verdict.reason};
    else
      finding.obstacle = std::move(verdict.reason);
  }
}

llvm::Expected<FileReport> checkModel(Model &model, const ResolvedSettings &settings) {
  return checkModel(model, settings, [](std::unique_ptr<LintSession>) {});
}

llvm::Expected<FileReport> checkModel(Model &model, const ResolvedSettings &settings,
                                      llvm::function_ref<void(std::unique_ptr<LintSession>)> keep) {
  FileReport report{.path = model.file.path()};
  for (const Remark &remark : model.remarks)
    if (const rules::Rule &rule = ruleFor(remark.kind); settings.selection.contains(rule))
      report.findings.push_back({.rule = rule.info.name,
                                 .severity = rule.info.severity,
                                 .message = remark.message,
                                 .place = {.position = remark.position},
                                 .subject = remark.fingerprintKey});

  FetchTracker names(settings);
  for (auto [index, program] : llvm::enumerate(model.programs)) {
    auto owner = std::make_unique<LintSession>(program, settings);
    LintSession &session = *owner;
    names.add(session.analyses);
    if (model.programs.size() > 1) {
      for (Finding &finding : session.findings) {
        finding.metaGraph = program.tags;
        finding.program = index;
      }
    }
    if (report.findings.empty())
      report.findings = std::move(session.findings);
    else
      llvm::move(session.findings, std::back_inserter(report.findings));
    keep(std::move(owner));
  }
  if (!model.programs.empty())
    if (llvm::Error error = names.finish())
      return error;
  return report;
}

void placeInText(FileReport &report, llvm::StringRef text) {
  if (text.empty())
    return;
  llvm::stable_sort(report.findings, [](const Finding &a, const Finding &b) {
    return a.place.position < b.place.position;
  });
  for (const Finding &finding : report.findings) {
    report.sourceLines.try_emplace(finding.place.position.line);
    for (const RelatedLocation &related : finding.related)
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

} // namespace tftidy
