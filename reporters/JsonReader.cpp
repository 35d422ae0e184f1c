#include "reporters/JsonReader.h"

#include "diagnostics/Inspection.h"
#include "support/JsonInput.h"

#include "llvm/ADT/StringMap.h"

namespace tftidy {
namespace {

using json::get;
using json::getOr;
using json::Input;
using std::uint32_t;

/// The one of `choices` that `toString` names as the member `key` does.
template <typename Enum>
Enum getChoice(const Input &object, llvm::StringRef key, std::initializer_list<Enum> choices) {
  std::string name = get(object, key);
  for (Enum choice : choices)
    if (toString(choice) == name)
      return choice;
  json::reject(key, "unknown value");
}

Position readPosition(const Input &entry) {
  return {getOr<uint32_t>(entry, "line"), getOr<uint32_t>(entry, "column")};
}

ModelLocation readPlace(const Input &entry) {
  ModelLocation place{.function = getOr(entry, "function"), .position = readPosition(entry)};
  if (json::find(entry, "node"))
    place.node = get(entry, "node");
  return place;
}

std::shared_ptr<Neighbourhood> readDrawing(const Input &entry) {
  using Kind = Neighbourhood::Edge::Kind;
  constexpr std::size_t mostNodes = 16; // A layout takes more than linear time.
  auto drawing = std::make_shared<Neighbourhood>();
  json::forEach(entry, "nodes", [&](const Input &item) {
    Neighbourhood::Node &node = drawing->nodes.emplace_back();
    node.lines = get<std::vector<std::string>>(item, "lines");
    node.isFocus = get<bool>(item, "focus");
    node.hasHiddenEdges = get<bool>(item, "more");
  });
  json::forEach(entry, "edges", [&](const Input &item) {
    Neighbourhood::Edge &edge = drawing->edges.emplace_back();
    edge.from = get<uint32_t>(item, "from");
    edge.to = get<uint32_t>(item, "to");
    edge.kind =
        getChoice(item, "kind", {Kind::Value, Kind::Handle, Kind::Control, Kind::Colocation});
    if (std::max(edge.from, edge.to) >= drawing->nodes.size())
      json::reject("to", "no such node");
  });
  if (drawing->nodes.empty() || drawing->nodes.size() > mostNodes)
    json::reject("nodes", "too few or too many nodes");
  return drawing;
}

Shard readShard(const Input &entry) {
  Shard shard{get<uint32_t>(entry, "index"), get<uint32_t>(entry, "count")};
  if (shard.index < 1 || shard.index > shard.count)
    json::reject("index", "no such shard");
  return shard;
}

class Reader {
public:
  explicit Reader(llvm::ArrayRef<const RuleInfo *> rules) : rules(rules) {}

  void read(const Input &root) {
    for (const std::string &path : get<std::vector<std::string>>(root, "files"))
      if (indexOf.try_emplace(path, report.files.size()).second)
        report.files.push_back({.path = path});
    json::require(root, "findings");
    json::forEach(root, "findings", [&](const Input &entry) { readFinding(entry); });
    json::forEach(root, "failures", [&](const Input &entry) {
      report.failures.push_back({get(entry, "file"), readPosition(entry), get(entry, "message")});
    });
    json::forEach(root, "passed_over", [&](const Input &entry) {
      report.passedOver.push_back({get(entry, "file"), getOr(entry, "message")});
    });
    json::forEach(root, "sources", [&](const Input &entry) {
      fileOf(entry).sourceLines[get<uint32_t>(entry, "line")] = get(entry, "text");
    });
    json::withMember(root, "unlisted", [&](const Input &entry) { readUnlisted(entry); });
    json::withMember(root, "shard", [&](const Input &entry) { report.shard = readShard(entry); });
  }

  Report report;

private:
  FileReport &fileOf(const Input &entry) {
    auto index = indexOf.find(get(entry, "file"));
    if (index == indexOf.end())
      json::reject("file", "unlisted file");
    return report.files[index->second];
  }

  llvm::StringRef ruleOf(const Input &entry) const {
    std::string name = get(entry, "rule");
    for (const RuleInfo *rule : rules)
      if (rule->name == name)
        return rule->name;
    json::reject("rule", "a rule that this tf-tidy lacks");
  }

  void readFinding(const Input &entry) {
    Finding &finding = fileOf(entry).findings.emplace_back();
    finding.rule = ruleOf(entry);
    finding.severity =
        getChoice(entry, "severity", {Severity::Error, Severity::Warning, Severity::Note});
    finding.message = get(entry, "message");
    finding.place = readPlace(entry);
    finding.metaGraph = getOr(entry, "meta_graph");
    finding.subject = getOr(entry, "subject");
    finding.obstacle = getOr(entry, "obstacle");
    json::forEach(entry, "related", [&](const Input &related) {
      finding.related.push_back({readPlace(related), get(related, "message")});
    });
    json::withMember(entry, "fix", [&](const Input &fix) {
      finding.fix = {getChoice(fix, "safety", {Safety::Safe, Safety::Unsafe}),
                     get(fix, "description")};
    });
    json::withMember(entry, "drawing",
                     [&](const Input &drawing) { finding.drawing = readDrawing(drawing); });
  }

  /// The report has only the totals, and no format shows more, so one file gets them all.
  void readUnlisted(const Input &entry) {
    if (!report.files.empty())
      report.files.front().unlisted = {getOr<std::size_t>(entry, "suppressed"),
                                       getOr<std::size_t>(entry, "baselined"),
                                       getOr<std::size_t>(entry, "resolved")};
  }

  llvm::ArrayRef<const RuleInfo *> rules;
  llvm::StringMap<std::size_t> indexOf;
};

} // namespace

llvm::Expected<Report> readJsonReport(llvm::StringRef text,
                                      llvm::ArrayRef<const RuleInfo *> rules) {
  llvm::Expected<Input> root = json::parse(text);
  if (!root)
    return root.takeError();
  if (llvm::Error error = json::requireVersion(*root, "schema", 1, "a report of '--format json'"))
    return error;
  Reader reader(rules);
  if (llvm::Error error = json::read(*root, "report", [&](const Input &top) { reader.read(top); }))
    return error;
  return std::move(reader.report);
}

} // namespace tftidy
