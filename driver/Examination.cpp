#include "driver/Examination.h"

#include "analyzer/view/BuildGraph.h"
#include "driver/Assumptions.h"
#include "formats/ReadError.h"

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

} // namespace

Examination::Examination(Program &program, const Criteria &criteria)
    : graph(buildGraph(*program.module, *program.ops)), analyses(*graph, criteria.assumptions),
      fixer(analyses, *program.ops, program.module->getContext()) {
  criteria.selection.run(analyses, findings);
  for (Finding &finding : findings) {
    if (!finding.repair)
      continue;
    auto [verdict, description] = fixer.plan(*finding.repair);
    if (verdict.level == Verdict::Level::Safe)
      finding.fix = {Safety::Safe, std::move(description)};
    else if (verdict.level == Verdict::Level::Unsafe)
      finding.fix = {Safety::Unsafe, description + ", but " + verdict.reason};
    else
      finding.obstacle = std::move(verdict.reason);
  }
}

llvm::Expected<FileReport> checkModel(Model &model, const Criteria &criteria) {
  FileReport report{.path = model.file.path()};
  for (const Remark &remark : model.remarks)
    if (const rules::Rule &rule = ruleFor(remark.kind); criteria.selection.contains(rule))
      report.findings.push_back({.rule = rule.info.name,
                                 .severity = rule.info.severity,
                                 .message = remark.message,
                                 .place = {.position = remark.position},
                                 .subject = remark.fingerprintKey});

  FetchTracker names(criteria);
  for (auto [index, program] : llvm::enumerate(model.programs)) {
    Examination examination(program, criteria);
    names.add(examination.analyses);
    if (model.programs.size() > 1) {
      for (Finding &finding : examination.findings) {
        finding.metaGraph = program.tags;
        finding.program = index;
      }
    }
    if (report.findings.empty())
      report.findings = std::move(examination.findings);
    else
      llvm::move(examination.findings, std::back_inserter(report.findings));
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

Failure failureOf(llvm::StringRef path, llvm::Error error) {
  Failure failure{.path = path.str()};
  llvm::handleAllErrors(
      std::move(error),
      [&](const ReadError &unreadable) {
        failure = {failure.path, {unreadable.line, unreadable.column}, unreadable.cause};
      },
      [&](const llvm::ErrorInfoBase &other) { failure.cause = other.message(); });
  return failure;
}

} // namespace tftidy
