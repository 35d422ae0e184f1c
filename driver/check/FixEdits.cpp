#include "driver/check/FixEdits.h"

#include "exporters/rewrite/EditedModel.h"
#include "exporters/rewrite/MlirTextEditor.h"
#include "exporters/rewrite/ProtobufTextEditor.h"
#include "fixer/patch/Excerpt.h"
#include "importers/ImportContent.h"

#include "llvm/Support/JSON.h"

namespace tftidy {
namespace {

constexpr std::size_t bytesToSpend = std::size_t{32} << 20;

/// The offset of each line.
std::vector<std::size_t> lineStartsOf(llvm::StringRef text) {
  std::vector<std::size_t> starts{0};
  while (std::size_t next = text.find('\n', starts.back()) + 1)
    starts.push_back(next);
  return starts;
}

/// Widens the edits to whole lines, whose numbers mean the same in every encoding.
std::vector<LineEdit> byLines(llvm::StringRef text, llvm::ArrayRef<std::size_t> lineStarts,
                              llvm::ArrayRef<TextEdit> edits) {
  std::vector<LineEdit> result;
  auto lineAt = [&](std::size_t offset) -> std::uint32_t {
    return llvm::upper_bound(lineStarts, offset) - lineStarts.begin();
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

/// A fix's edits if they could be had, and the work that took, in bytes of text.
using Attempt = std::pair<std::optional<std::vector<TextEdit>>, std::size_t>;

void addEditsBy(FileReport &report, llvm::StringRef text,
                llvm::function_ref<Attempt(const Finding &)> attempt) {
  std::vector<std::size_t> lineStarts;
  std::size_t spent = 0;
  for (Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    for (Finding &finding : report.findings) {
      if (!finding.fix || !finding.fix->edits.empty() || finding.severity != severity)
        continue;
      if (spent >= bytesToSpend)
        return;
      auto [edits, work] = attempt(finding);
      if (edits && lineStarts.empty())
        lineStarts = lineStartsOf(text);
      if (edits)
        finding.fix->edits = byLines(text, lineStarts, *edits);
      spent += work;
      for (const LineEdit &edit : finding.fix->edits)
        spent += edit.text.size();
    }
  }
}

} // namespace

void addEditsByExcerpt(FileReport &report, Model &model, LintSession &session) {
  const ModelFile &file = model.file;
  if (!file.isText() || (file.kind() != ModelKind::Mlir && file.kind() != ModelKind::GraphDef) ||
      llvm::none_of(report.findings, [](const Finding &found) { return found.fix.has_value(); }))
    return;
  ImportedModule &program = model.programs.front();
  std::optional<MlirExcerptEditor> ofMlir;
  std::optional<GraphExcerptEditor> ofGraph;
  if (file.kind() == ModelKind::Mlir)
    ofMlir.emplace(file.text(), *program.module);
  else
    ofGraph.emplace(file.text(), file.wire());

  addEditsBy(report, file.text(), [&](const Finding &finding) -> Attempt {
    constexpr std::size_t bytesPerFix = 1024;
    constexpr std::size_t bytesPerOperand = 8;
    std::optional<Excerpt> excerpt =
        applyToExcerpt(*session.fixer.draft(*finding.repair), *program.module);
    if (!excerpt)
      return {std::nullopt, bytesPerFix};
    return {ofMlir ? ofMlir->editsFor(*excerpt->module, excerpt->abridged)
                   : ofGraph->editsFor({*excerpt->module, program.ops.get()}, excerpt->whole),
            bytesPerFix + (excerpt->size * bytesPerOperand)};
  });
}

void addEdits(FileReport &report, const ModelFile &file, const ResolvedSettings &settings) {
  if (!file.isText() || file.text().size() > bytesToSpend)
    return;
  addEditsBy(report, file.text(), [&](const Finding &finding) -> Attempt {
    return {llvm::expectedToOptional(editsFor(finding, file, settings)),
            std::max<std::size_t>(file.text().size(), 1 << 14)};
  });
}

} // namespace tftidy
