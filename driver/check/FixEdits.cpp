#include "driver/check/FixEdits.h"

#include "driver/lint/LintSession.h"
#include "exporters/rewrite/EditedModel.h"
#include "importers/ImportContent.h"

#include "llvm/Support/JSON.h"

namespace tftidy {
namespace {

constexpr std::size_t bytesToSpend = std::size_t{32} << 20;

/// Widens the edits to whole lines, whose numbers mean the same in every encoding.
std::vector<LineEdit> byLines(llvm::StringRef text, llvm::ArrayRef<TextEdit> edits) {
  std::vector<LineEdit> result;
  std::size_t counted = 0;
  std::uint32_t line = 1;
  auto lineAt = [&](std::size_t offset) {
    return line += text.slice(std::exchange(counted, offset), offset).count('\n');
  };
  auto endOfLine = [&](std::size_t offset) {
    return std::min(text.find('\n', offset), text.size() - 1) + 1;
  };

  while (!edits.empty()) {
    std::size_t begin = text.rfind('\n', edits.front().begin) + 1;
    std::size_t end = endOfLine(edits.front().end);
    std::vector<TextEdit> own;
    for (; !edits.empty() && edits.front().begin < std::max(end, begin + 1);
         edits = edits.drop_front()) {
      own.push_back(
          {edits.front().begin - begin, edits.front().end - begin, edits.front().replacement});
      end = endOfLine(edits.front().end);
    }
    if (own.empty())
      return {};
    std::uint32_t first = lineAt(begin);
    result.push_back({first, lineAt(end) + (text.take_front(end).ends_with("\n") ? 0 : 1),
                      applyEdits(text.slice(begin, end), own)});
  }
  bool isUnicode =
      llvm::all_of(result, [](const LineEdit &edit) { return llvm::json::isUTF8(edit.text); });
  return isUnicode ? result : std::vector<LineEdit>();
}

llvm::Expected<std::vector<TextEdit>> editsFor(const Finding &finding, const ModelFile &file,
                                               const ResolvedSettings &settings) {
  llvm::Expected<Model> model = importContent(file.path(), file.text(), settings.customOps.get());
  if (!model)
    return model.takeError();
  // A view of the same text has the same ids.
  ResolvedSettings noRules{.assumptions = settings.assumptions};
  LintSession session(model->programs[finding.program], noRules);
  if (finding.repair->kind == FixRequest::Kind::MigrateState)
    session.fixer.migrate(&*finding.repair);
  else
    session.fixer.repair(&*finding.repair);
  return editsOf(*model);
}

} // namespace

void addEdits(FileReport &report, const ModelFile &file, const ResolvedSettings &settings) {
  std::size_t left =
      file.isText() ? bytesToSpend / std::max<std::size_t>(file.text().size(), 1 << 14) : 0;
  for (Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    for (Finding &finding : report.findings) {
      if (!finding.fix || finding.severity != severity || left == 0)
        continue;
      --left;
      if (auto edits = llvm::expectedToOptional(editsFor(finding, file, settings)))
        finding.fix->edits = byLines(file.text(), *edits);
    }
  }
}

} // namespace tftidy
