#include "diagnostics/Baseline.h"

#include "diagnostics/JsonInput.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace tftidy {
namespace {

namespace json = llvm::json;

constexpr llvm::StringLiteral versionKey = "tf-tidy-baseline";
constexpr int version = 1;

std::string asUnicode(llvm::StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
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

struct Entry {
  std::string file;
  std::string rule;
  std::string metaGraph;
  std::string subject;
  std::uint64_t count = 1;
};

bool hasOnly(const json::Value &value, llvm::ArrayRef<llvm::StringRef> keys, json::Path path) {
  for (const auto &member : *value.getAsObject()) {
    if (!llvm::is_contained(keys, llvm::StringRef(member.first))) {
      path.field(member.first).report("unknown key");
      return false;
    }
  }
  return true;
}

bool fromJSON(const json::Value &value, Entry &entry, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && hasOnly(value, {"file", "rule", "meta_graph", "subject", "count"}, path) &&
         object.map("file", entry.file) && object.map("rule", entry.rule) &&
         object.mapOptional("meta_graph", entry.metaGraph) &&
         object.map("subject", entry.subject) && object.mapOptional("count", entry.count);
}

} // namespace

llvm::Expected<Baseline> Baseline::parse(llvm::StringRef text) {
  llvm::Expected<json::Value> root = parseJson(text);
  if (!root)
    return root.takeError();
  if (llvm::Error error = checkVersion(*root, versionKey, version, "a baseline"))
    return error;
  std::vector<Entry> entries;
  json::Path::Root path("baseline");
  if (!hasOnly(*root, {versionKey, "findings"}, path) ||
      !json::ObjectMapper(*root, path).map("findings", entries))
    return path.getError();

  Baseline baseline;
  for (const Entry &entry : entries) {
    std::uint64_t &count =
        baseline
            .models[modelAt(entry.file)][entry.file][{entry.rule, entry.metaGraph, entry.subject}];
    count = std::max(count, entry.count); // A merge of two branches may repeat a line.
  }
  return baseline;
}

void Baseline::write(llvm::raw_ostream &os) const {
  os << "{\n  \"" << versionKey << "\": " << version << ",\n  \"findings\": [";
  llvm::ListSeparator comma(",");
  for (const auto &files : llvm::make_second_range(models)) {
    for (const auto &[file, counts] : files) {
      for (const auto &[key, count] : counts) {
        os << comma << "\n    {\"file\": " << json::Value(file)
           << ", \"rule\": " << json::Value(key.rule);
        if (!key.metaGraph.empty())
          os << ", \"meta_graph\": " << json::Value(key.metaGraph);
        os << ", \"subject\": " << json::Value(key.subject);
        if (count != 1)
          os << ", \"count\": " << count;
        os << '}';
      }
    }
  }
  os << "\n  ]\n}\n";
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
