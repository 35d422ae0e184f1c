#include "driver/diff/Diff.h"

#include "analyzer/DisplayNames.h"
#include "driver/inspect/Inspect.h"
#include "driver/settings/SettingsResolver.h"
#include "formats/detect/VersionFolders.h"
#include "ops/History.h"
#include "rules/runtime/Runtime.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

namespace tftidy {
namespace {

/// Visits each name that either list has, with the items of that name. One of them may be null.
template <typename Item, typename NameOf, typename Visit>
void forEachPair(const std::vector<Item> &before, const std::vector<Item> &after, NameOf nameOf,
                 Visit visit) {
  std::map<std::string, std::pair<const Item *, const Item *>> pairs;
  for (const Item &item : before)
    pairs[std::invoke(nameOf, item)].first = &item;
  for (const Item &item : after)
    pairs[std::invoke(nameOf, item)].second = &item;
  for (const auto &[name, items] : pairs)
    visit(quote(name), items.first, items.second);
}

/// True if each tensor of the type `narrow` is also one of the type `wide`.
bool fitsIn(const TensorSummary &narrow, const TensorSummary &wide) {
  auto fits = [](std::int64_t size, std::int64_t room) { return room < 0 || size == room; };
  return narrow.dtype == wide.dtype && narrow.isSparse == wide.isSparse &&
         (!wide.shape || (narrow.shape && std::ranges::equal(*narrow.shape, *wide.shape, fits)));
}

std::string tagsOf(const Overview &overview) {
  std::vector<std::string> tags = overview.tags;
  llvm::sort(tags);
  return llvm::join(tags, ",");
}

class Comparison {
public:
  Comparison(ModelDiff &result, const Assumptions &assumptions)
      : result(result), assumptions(assumptions) {}

  void compare(const std::vector<Overview> &before, const std::vector<Overview> &after) {
    forEachPair(before, after, tagsOf, [&](const std::string &tags, auto *old, auto *now) {
      scope.clear();
      if (addPresence("meta-graph", "the meta graph tagged " + tags, old, now, /*isNeeded=*/true))
        return;
      if (before.size() > 1 || after.size() > 1)
        scope = " (meta graph " + tags + ")";
      compareMetaGraphs(*old, *now);
    });
  }

private:
  void add(llvm::StringRef kind, const std::string &message, bool isBreaking) {
    result.changes.push_back({kind.str(), message + scope, isBreaking});
  }

  /// False if both have it.
  bool addPresence(llvm::StringRef kind, const std::string &subject, const void *old,
                   const void *now, bool isNeeded) {
    if (!old || !now)
      add(kind, subject + (old ? " was removed" : " was added"), old && isNeeded);
    return !old || !now;
  }

  void addType(llvm::StringRef kind, const std::string &subject, const TensorSummary &old,
               const TensorSummary &now, bool isBreaking) {
    if (formatType(old) != formatType(now))
      add(kind, subject + " was " + formatType(old) + ", and is " + formatType(now), isBreaking);
  }

  void compareMetaGraphs(const Overview &before, const Overview &after) {
    forEachPair(before.signatures, after.signatures, &SignatureSummary::name,
                [&](const std::string &name, auto *old, auto *now) {
                  if (!addPresence("signature", "signature " + name, old, now, /*isNeeded=*/true))
                    compareSignatures(" of signature " + name, *old, *now);
                });
    compareRuntimes(before, after);
    forEachPair(before.variables, after.variables, &TensorSummary::key,
                [&](const std::string &name, auto *old, auto *now) {
                  if (!addPresence("variable", "variable " + name, old, now, /*isNeeded=*/false))
                    addType("variable", "variable " + name, *old, *now, /*isBreaking=*/false);
                });
    forEachPair(before.assets, after.assets, std::identity(),
                [&](const std::string &name, auto *old, auto *now) {
                  addPresence("asset", "asset " + name, old, now, /*isNeeded=*/false);
                });
  }

  void compareSignatures(const std::string &owner, const SignatureSummary &before,
                         const SignatureSummary &after) {
    if (before.method != after.method)
      add("signature",
          "the method" + owner + " was " + quote(before.method) + ", and is " + quote(after.method),
          /*isBreaking=*/true);
    forEachPair(before.inputs, after.inputs, &TensorSummary::key,
                [&](const std::string &key, auto *old, auto *now) {
                  compareInputs("input " + key + owner, old, now);
                });
    forEachPair(before.outputs, after.outputs, &TensorSummary::key,
                [&](const std::string &key, auto *old, auto *now) {
                  std::string subject = "output " + key + owner;
                  if (!addPresence("signature", subject, old, now, /*isNeeded=*/true))
                    addType("signature", subject, *old, *now, !fitsIn(*now, *old));
                });
  }

  /// A server refuses a request that has an input too many, or one too few.
  void compareInputs(const std::string &subject, const TensorSummary *old,
                     const TensorSummary *now) {
    if (!old)
      return add("signature", subject + " was added" + (now->hasDefault ? ", with a default" : ""),
                 !now->hasDefault);
    if (addPresence("signature", subject, old, now, /*isNeeded=*/true))
      return;
    addType("signature", subject, *old, *now, !fitsIn(*old, *now));
    if (old->hasDefault != now->hasDefault)
      add("signature", subject + (now->hasDefault ? " got a default" : " lost its default"),
          old->hasDefault);
  }

  /// These break a server only if the user says which that is.
  void compareRuntimes(const Overview &before, const Overview &after) {
    bool hasTarget = !assumptions.targetRelease.empty();
    llvm::StringRef target = history::releases()[history::indexOf(assumptions.targetRelease)].name;
    if (before.releases != after.releases)
      add("runtime",
          "it loaded in TensorFlow " + before.releaseRanges + ", and loads in " +
              after.releaseRanges,
          hasTarget && !llvm::is_contained(after.releases, target));
    forEachPair(before.customOps, after.customOps, &Overview::CustomOp::name,
                [&](const std::string &name, auto *old, auto *now) {
                  if (!old)
                    add("runtime", "it needs the custom op " + name,
                        hasTarget && !rules::runtimeHas(now->name, assumptions));
                  else if (!now)
                    add("runtime", "it no longer needs the custom op " + name, false);
                });
  }

  ModelDiff &result;
  const Assumptions &assumptions;
  std::string scope;
};

std::string newestIn(llvm::StringRef path) {
  std::vector<std::string> versions = versionFoldersOf(path);
  return versions.empty() ? path.str() : versions.back();
}

} // namespace

llvm::Expected<ModelDiff> diff(llvm::StringRef oldPath, llvm::StringRef newPath,
                               const CheckOptions &options) {
  ModelDiff result{newestIn(oldPath), newestIn(newPath.empty() ? oldPath : newPath), {}};
  if (newPath.empty()) {
    std::vector<std::string> versions = versionFoldersOf(oldPath);
    if (versions.size() < 2)
      return llvm::createStringError("give two models, or a base folder with two versions; " +
                                     quote(oldPath) + " has " +
                                     pluralize(versions.size(), "version"));
    result.oldPath = versions[versions.size() - 2];
  }
  llvm::Expected<SettingsResolver> resolver = SettingsResolver::make(options);
  if (!resolver)
    return resolver.takeError();
  llvm::Expected<std::vector<Overview>> before = overviewsOf(result.oldPath, options);
  if (!before)
    return before.takeError();
  llvm::Expected<std::vector<Overview>> after = overviewsOf(result.newPath, options);
  if (!after)
    return after.takeError();
  // With nothing to compare, "no change" would be no news about the clients.
  if (llvm::all_of(*before, [](const Overview &graph) { return graph.signatures.empty(); }))
    return llvm::createStringError(result.oldPath +
                                   ": it has no signature, so its clients are not known");
  ResolvedSettings settings = resolver->settingsFor(ModelFile::nameOf(result.newPath));
  Comparison(result, settings.assumptions).compare(*before, *after);
  return result;
}

} // namespace tftidy
