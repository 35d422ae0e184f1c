#include "driver/settings/SettingsResolver.h"

#include "driver/io/Input.h"
#include "driver/settings/Device.h"
#include "driver/settings/Validate.h"
#include "formats/checkpoint/FindCheckpoint.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tftidy {
namespace {

Settings settingsOfFlags(const CheckOptions &options) {
  auto ifAny = [](const std::vector<std::string> &values) {
    return values.empty() ? std::nullopt : std::optional(values);
  };
  return {.select = ifAny(options.select),
          .ignore = options.ignore,
          .severities = options.severities,
          .fetches = ifAny(options.fetches),
          .feeds = ifAny(options.feeds),
          .devices = ifAny(options.devices),
          .softPlacement = options.softPlacement,
          .opLibraries = options.opLibraries,
          .targetVersion =
              options.targetVersion.empty() ? std::nullopt : std::optional(options.targetVersion),
          .runtimeOps = options.runtimeOps};
}

PathPatterns patternsIn(llvm::StringRef folder, llvm::ArrayRef<std::string> lines) {
  PathPatterns patterns(lines.empty() ? "" : absolutePath(folder));
  for (const std::string &line : lines)
    patterns.addFromUser(line);
  return patterns;
}

llvm::Error validateExcludeFlag(llvm::StringRef pattern) {
  // Other flags take lists, but a comma is also common in the names of training runs.
  auto exists = [](llvm::StringRef path) { return llvm::sys::fs::exists(path); };
  if (pattern.contains(',') && !exists(pattern) && llvm::any_of(llvm::split(pattern, ','), exists))
    return llvm::createStringError("'" + pattern + "' is a list; give the flag once for each path");
  return validatePathPattern(pattern);
}

void applyTo(Assumptions &assumptions, const Settings &settings) {
  assumptions.fetches = settings.fetches.value_or(assumptions.fetches);
  assumptions.feeds = settings.feeds.value_or(assumptions.feeds);
  assumptions.softPlacement = settings.softPlacement.value_or(assumptions.softPlacement);
  if (settings.targetVersion)
    assumptions.targetRelease = llvm::cantFail(parseRelease(*settings.targetVersion));
  llvm::append_range(assumptions.runtimeOps, settings.runtimeOps);
  if (!settings.devices)
    return;
  assumptions.devices.clear();
  for (const std::string &name : *settings.devices)
    assumptions.devices.push_back(llvm::cantFail(parseDevice(name)));
}

} // namespace

llvm::Expected<SettingsResolver> SettingsResolver::make(const CheckOptions &options) {
  const Configuration &configuration = options.configuration;
  llvm::StringRef root = llvm::sys::path::parent_path(configuration.path);
  SettingsResolver resolver;
  resolver.knownRules = rulesWith(options.extraRules);
  auto nameOf = [](const rules::Rule *rule) { return rule->info.name; };
  if (auto twin = std::ranges::adjacent_find(resolver.knownRules, {}, nameOf);
      twin != resolver.knownRules.end())
    return llvm::createStringError("two rules are named " + quote(nameOf(*twin)));

  resolver.flags = std::make_unique<Settings>(settingsOfFlags(options));
  resolver.layers.push_back({.settings = &configuration.settings});
  for (const Override &entry : configuration.overrides)
    resolver.layers.push_back(
        {&entry.settings, &entry,
         entry.paths.empty() ? std::nullopt : std::optional(patternsIn(root, entry.paths)),
         std::make_shared<NodePatterns>(entry.nodes)});
  resolver.layers.push_back({.settings = resolver.flags.get()});
  resolver.root = configuration.overrides.empty() ? "" : absolutePath(root);
  resolver.indexLayers();
  for (const Layer &layer : resolver.layers)
    if (llvm::Error error = resolver.load(*layer.settings))
      return error;

  resolver.readsWeights = options.readsWeights;
  if (!options.checkpoint.empty())
    if (llvm::Error error = findCheckpoint(options.checkpoint).moveInto(resolver.checkpoint))
      return llvm::createStringError("--checkpoint: " + llvm::toString(std::move(error)));

  for (const std::string &pattern : options.exclude)
    if (llvm::Error error = validateExcludeFlag(pattern))
      return llvm::createStringError("--exclude: " + llvm::toString(std::move(error)));
  resolver.searchOptions = {
      .excludes = {patternsIn(root, configuration.exclude), patternsIn(".", options.exclude)},
      .honoursGitignore = options.honoursGitignore.value_or(configuration.honoursGitignore),
      .filtersNamedFiles = options.filtersNamedFiles};
  return resolver;
}

void SettingsResolver::indexLayers() {
  for (auto [index, layer] : llvm::enumerate(layers)) {
    if (auto anchors = layer.paths ? layer.paths->anchors() : std::nullopt)
      for (const std::string &path : *anchors)
        layersByPath[path].push_back(index);
    else
      otherLayers.push_back(index);
  }
}

std::vector<std::size_t> SettingsResolver::layersFor(llvm::StringRef absolute) const {
  std::vector<std::size_t> indices = otherLayers;
  std::string relative = layersByPath.empty() ? "" : relativePath(absolute, root);
  for (llvm::StringRef path = relative; !path.empty(); path = llvm::sys::path::parent_path(path)) {
    llvm::append_range(indices, layersByPath.lookup(path));
    llvm::append_range(indices, layersByPath.lookup("**/" + llvm::sys::path::filename(path).str()));
  }
  llvm::sort(indices);
  indices.erase(llvm::unique(indices), indices.end());
  return indices;
}

/// Finds every fault of the settings, so that `settingsFor` meets none.
llvm::Error SettingsResolver::load(const Settings &settings) {
  std::vector<std::string> globs = settings.select.value_or(std::vector<std::string>());
  llvm::append_range(globs, settings.ignore);
  for (const SeverityChange &change : settings.severities)
    globs.push_back(change.rules);
  if (llvm::Error error = rules::rulesMatching(globs, knownRules).takeError())
    return error;

  if (settings.devices)
    for (const std::string &name : *settings.devices)
      if (llvm::Error error = validateDevice(name))
        return llvm::createStringError("--devices: " + llvm::toString(std::move(error)));

  if (settings.targetVersion)
    if (llvm::Error error = parseRelease(*settings.targetVersion).takeError())
      return llvm::createStringError("--target-version: " + llvm::toString(std::move(error)));

  for (const std::string &path : settings.opLibraries)
    if (CustomOps &library = opLibraries[path]; !library)
      if (llvm::Error error = readInput(path, [&](llvm::StringRef content) {
            return parseOpLibrary(content).moveInto(library);
          }))
        return error;
  return llvm::Error::success();
}

Severities SettingsResolver::resolve(llvm::ArrayRef<SeverityChange> changes) const {
  Severities severities;
  for (const SeverityChange &change : changes)
    for (const rules::Rule *rule : llvm::cantFail(rules::rulesMatching(change.rules, knownRules)))
      severities[rule->info.name] = change.severity;
  return severities;
}

ResolvedSettings SettingsResolver::settingsFor(llvm::StringRef path) const {
  ResolvedSettings resolved{.knownRules = knownRules,
                            .finalSeverities = resolve(flags->severities)};
  llvm::ArrayRef<std::string> select;
  std::vector<std::string> ignore;
  std::vector<SeverityChange> severities;
  std::vector<CustomOps> libraries;
  std::string absolute = root.empty() ? "" : absolutePath(path);
  for (std::size_t index : layersFor(absolute)) {
    const auto &[settings, source, paths, nodes] = layers[index];
    if (paths && !paths->covers(absolute))
      continue;
    if (source && !source->nodes.empty()) {
      resolved.nodeOverrides.push_back(
          {source, llvm::cantFail(rules::rulesMatching(settings->ignore, knownRules)),
           resolve(settings->severities), nodes});
      continue;
    }
    if (settings->select) {
      select = *settings->select;
      ignore = select.empty() ? std::vector<std::string>{"*"} : std::vector<std::string>();
    }
    llvm::append_range(ignore, settings->ignore);
    llvm::append_range(severities, settings->severities);
    for (const std::string &library : settings->opLibraries)
      libraries.push_back(opLibraries.lookup(library));
    applyTo(resolved.assumptions, *settings);
  }
  resolved.selection = llvm::cantFail(rules::Selection::make(select, ignore, knownRules));
  resolved.severities = resolve(severities);
  resolved.customOps = combine(libraries);
  llvm::append_range(resolved.assumptions.runtimeOps, namesIn(resolved.customOps.get()));
  resolved.assumptions.checkpoint = checkpoint;
  resolved.assumptions.readsWeights = readsWeights;
  if (!flags->fetches)
    resolved.fetchesName = "'fetches' in the configuration";
  if (!flags->feeds)
    resolved.feedsName = "'feeds' in the configuration";
  return resolved;
}

} // namespace tftidy
