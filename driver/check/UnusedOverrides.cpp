#include "driver/check/UnusedOverrides.h"

#include "driver/io/Input.h"
#include "driver/lint/LintSession.h"
#include "driver/lint/Suppressions.h"
#include "driver/settings/SettingsResolver.h"
#include "formats/detect/ModelSearch.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

namespace tftidy {
namespace {

using Suspects = llvm::SetVector<const Override *>;

/// A run over some of the models, as by a hook or in a shard, says nothing of the others.
void acquitForUnchecked(Suspects &suspects, llvm::StringRef root, const SettingsResolver &resolver,
                        const Report &report) {
  llvm::StringSet<> checked;
  for (const FileReport &file : report.files)
    checked.insert(relativePath(absolutePath(file.path), root));
  for (const ModelInput &input : findModels(root.str(), resolver.search()).inputs) {
    if (suspects.empty() || checked.contains(relativePath(input.path, root)))
      continue;
    std::vector<NodeOverride> covering = resolver.settingsFor(input.path).nodeOverrides;
    if (llvm::none_of(covering, [&](const auto &entry) { return suspects.contains(entry.source); }))
      continue;
    auto file = llvm::expectedToOptional(input.open());
    if (!file || *file)
      for (const NodeOverride &entry : covering)
        suspects.remove(entry.source);
  }
}

} // namespace

FileReport unusedOverrides(const Configuration &configuration, const SettingsResolver &resolver,
                           const Report &report, const UsedOverrides &used) {
  FileReport unused{.path = configuration.path};
  Suspects suspects;
  for (const Override &entry : configuration.overrides)
    if (!entry.nodes.empty() && !entry.settings.ignore.empty() && !used.contains(&entry))
      suspects.insert(&entry);
  if (suspects.empty() || report.files.empty())
    return unused;
  ResolvedSettings own = resolver.settingsFor(configuration.path);
  if (!own.selection.contains(rules::graphUnusedSuppression))
    return unused;

  UsedOverrides tried;
  for (const FileReport &file : report.files) {
    ResolvedSettings settings = resolver.settingsFor(file.path);
    for (const NodeOverride &entry : settings.nodeOverrides) {
      tried.insert(entry.source);
      if (!canJudgeSuppressionOf(entry.ignored, settings))
        suspects.remove(entry.source);
    }
  }
  // Its models may be some that no search finds, such as those that git ignores.
  suspects.remove_if([&](const Override *entry) { return !tried.contains(entry); });
  if (!suspects.empty())
    acquitForUnchecked(suspects, absolutePath(llvm::sys::path::parent_path(configuration.path)),
                       resolver, report);

  for (const Override *entry : suspects) {
    std::string nodes = llvm::join(entry->nodes, ", ");
    Finding &finding = unused.findings.emplace_back(
        unusedSuppression("this override hides no finding at " + quote(nodes) + "; remove it",
                          entry->position, nodes));
    finding.severity = severityFor(finding, own);
  }
  if (!unused.findings.empty()) // Without the text, the report only lacks its excerpts.
    llvm::consumeError(readInput(configuration.path, [&](llvm::StringRef text) {
      placeInText(unused, text);
      return llvm::Error::success();
    }));
  return unused;
}

} // namespace tftidy
