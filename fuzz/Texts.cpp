// The readers of the small files that go with a model.

#include "backend/scenario/Scenario.h"
#include "cli/ConfigurationFile.h"
#include "diagnostics/Baseline.h"
#include "dialects/Context.h"
#include "driver/settings/SettingsResolver.h"
#include "fuzz/Targets.h"
#include "importers/protobuf/CustomOps.h"
#include "model/Vocabulary.h"

namespace tftidy::fuzz {

using llvm::StringRef;

bool configuration(StringRef input) {
  StringRef path = input.contains("[tool") ? "pyproject.toml" : "tf-tidy.toml";
  std::optional<Configuration> parsed =
      unlessRefused(parseConfiguration(input, path)).value_or(std::nullopt);
  if (!parsed)
    return false;

  // The input must not choose files to be opened.
  parsed->settings.opLibraries.clear();
  for (Override &entry : parsed->overrides)
    entry.settings.opLibraries.clear();
  CheckOptions options{.configuration = std::move(*parsed)};
  std::optional<SettingsResolver> resolver = unlessRefused(SettingsResolver::make(options));
  require(resolver.has_value(), "a configuration is read, and then refused without a place");
  StringRef model = "models/old/export-1/saved_model.pb";
  resolver->settingsFor(model);
  for (const PathPatterns &excluded : resolver->search().excludes)
    excluded.covers(absolutePath(model));
  return true;
}

bool baseline(StringRef input) {
  auto textOf = [](const Baseline &known) {
    return written([&](llvm::raw_ostream &os) { known.write(os); });
  };
  std::optional<Baseline> parsed = unlessRefused(Baseline::parse(input));
  if (!parsed)
    return false;
  std::string text = textOf(*parsed);
  std::optional<Baseline> again = unlessRefused(Baseline::parse(text));
  require(again && textOf(*again) == text, "a baseline changes when it is written and read");

  FileReport file{.findings = {{.rule = "ref-variable", .subject = "count"}}};
  parsed->hide("m.pbtxt", file, [](StringRef) { return true; });
  require(file.findings.size() + file.unlisted.baselined == 1, "a baseline loses a finding");
  return true;
}

bool scenario(StringRef input) {
  auto anyTensor = [](StringRef) { return llvm::Expected<backend::Tensor>(backend::Tensor()); };
  return unlessRefused(backend::parseScenario(input, anyTensor)).has_value();
}

bool opLibrary(StringRef input) {
  std::optional<CustomOps> library = unlessRefused(parseOpLibrary(input));
  if (!library)
    return false;
  std::unique_ptr<mlir::MLIRContext> context = makeContext();
  OpTable ops(context.get());
  declareOps(library->get(), ops, context.get());
  return true;
}

bool vocabulary(llvm::StringRef input) {
  using Format = model::VocabularyFormat;
  using enum Format::Cell;
  const Format formats[] = {{{Format::wholeLine, Text}, {Format::lineNumber, Integer}, '\t', -1},
                            {{0, Text}, {1, Real}, '\t', -1},
                            {{2, Integer}, {0, Text}, ',', 3}};
  return llvm::count_if(formats, [&](const Format &format) {
           return model::faultOfVocabulary(input, format).empty();
         }) > 0;
}

} // namespace tftidy::fuzz
