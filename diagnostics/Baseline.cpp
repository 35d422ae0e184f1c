#include "diagnostics/Baseline.h"

#include "support/JsonInput.h"
#include "support/JsonOutput.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

namespace tftidy {
namespace {

constexpr llvm::StringRef versionKey = "tf-tidy-baseline";
constexpr int version = 1;

/// Stored keys were repaired in exactly this way, so the JSON library's own way would not match.
std::string asUnicode(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

bool isNumber(llvm::StringRef text) { return !text.empty() && llvm::all_of(text, llvm::isDigit); }

/// `path` without what tells only the form of a model, or which export of it this is.
std::string modelAt(llvm::StringRef path) {
  path.consume_back(".gz");
  bool isCheckpoint = path.consume_back(".meta");
  for (llvm::StringRef extension : {".pb", ".pbtxt", ".mlir", ".mlirbc"})
    if (path.consume_back(extension))
      break;
  if (auto [prefix, step] = path.rsplit('-'); isCheckpoint && isNumber(step))
    return asUnicode(prefix);
  llvm::StringRef folder = llvm::sys::path::parent_path(path);
  if (path.ends_with("/saved_model") && isNumber(llvm::sys::path::filename(folder)))
    return asUnicode(llvm::sys::path::parent_path(folder)) + "/N/saved_model";
  return asUnicode(path);
}

} // namespace

llvm::Expected<Baseline> Baseline::parse(llvm::StringRef text) {
  llvm::Expected<json::Input> root = json::parse(text);
  if (!root)
    return root.takeError();
  if (llvm::Error error = json::requireVersion(*root, versionKey, version, "a baseline"))
    return error;

  Baseline baseline;
  auto readEntry = [&](const json::Input &entry) {
    json::rejectUnknownKeys(entry, {"file", "rule", "meta_graph", "subject", "count"});
    std::string file = json::get(entry, "file");
    Key key{json::get(entry, "rule"), json::getOr(entry, "meta_graph"),
            json::get(entry, "subject")};
    std::uint64_t &count = baseline.models[modelAt(file)][file][key];
    // A merge of two branches may repeat a line.
    count = std::max(count, json::getOr<std::uint64_t>(entry, "count", 1));
  };
  if (llvm::Error error = json::read(*root, "baseline", [&](const json::Input &top) {
        json::rejectUnknownKeys(top, {versionKey, "findings"});
        json::require(top, "findings");
        json::forEach(top, "findings", readEntry);
      }))
    return error;
  return baseline;
}

void Baseline::write(llvm::raw_ostream &os) const {
  auto entryOf = [](const std::string &file, const Key &key, std::uint64_t count) {
    json::Output entry = json::object(5);
    entry["file"] = file;
    entry["rule"] = key.rule;
    if (!key.metaGraph.empty())
      entry["meta_graph"] = key.metaGraph;
    entry["subject"] = key.subject;
    if (count != 1)
      entry["count"] = count;
    return entry;
  };
  json::ObjectStream document(os, json::ObjectStream::Style::Reviewed);
  document.member(versionKey, version);
  document.array("findings", [&](json::Emit emit) {
    for (const auto &files : llvm::make_second_range(models))
      for (const auto &[file, counts] : files)
        for (const auto &[key, count] : counts)
          emit(entryOf(file, key, count));
  });
}

Baseline::Key Baseline::keyOf(const Finding &finding) {
  return {finding.rule.str(), asUnicode(finding.metaGraph), asUnicode(finding.subject)};
}

std::string Baseline::modelOf(llvm::StringRef path) { return modelAt(path); }

const std::pair<const std::string, Baseline::Counts> *Baseline::find(llvm::StringRef path) const {
  auto model = models.find(modelAt(path));
  if (model == models.end() || model->second.empty())
    return nullptr;
  const auto &files = model->second;
  auto own = files.find(asUnicode(path));
  auto byAge = [](const auto &file) { return std::pair(file.first.size(), file.first); };
  return &*(own != files.end() ? own : std::ranges::max_element(files, {}, byAge));
}

void Baseline::hide(llvm::StringRef path, FileReport &report,
                    llvm::function_ref<bool(llvm::StringRef)> hasRun) const {
  const auto *file = find(path);
  if (!file)
    return;
  Counts left = file->second;

  report.unlisted.baselined += std::erase_if(report.findings, [&](const Finding &finding) {
    auto known = left.find(keyOf(finding));
    if (known == left.end() || known->second == 0)
      return false;
    --known->second;
    return true;
  });
  if (file->first == asUnicode(path))
    for (const auto &[key, count] : left)
      report.unlisted.resolved += hasRun(key.rule) ? count : 0;
}

void Baseline::record(llvm::StringRef path, const FileReport &report) {
  record(path, report, [](llvm::StringRef) { return true; });
}

void Baseline::record(llvm::StringRef path, const FileReport &report,
                      llvm::function_ref<bool(llvm::StringRef)> wasJudged) {
  Counts counts;
  for (const Finding &finding : report.findings)
    ++counts[keyOf(finding)];
  if (const auto *file = find(path))
    for (const auto &[key, count] : file->second)
      if (!wasJudged(key.rule))
        counts[key] = std::max(counts[key], count);
  models[modelAt(path)][asUnicode(path)] = std::move(counts);
}

void Baseline::forgetIf(llvm::function_ref<bool(llvm::StringRef)> isGone) {
  for (auto &files : llvm::make_second_range(models))
    std::erase_if(files, [&](const auto &file) { return isGone(file.first); });
}

} // namespace tftidy
