#include "reporters/JsonReader.h"

#include "diagnostics/Inspection.h"
#include "diagnostics/JsonInput.h"

#include "llvm/ADT/StringMap.h"

namespace tftidy {
namespace {

namespace json = llvm::json;

/// As `json::ObjectMapper`, but a member that is absent or null keeps its default, and a struct is
/// read by a function, so that plain data needs no overloads of `fromJSON`.
class Members {
public:
  Members(const json::Value &value, json::Path path) : object(value.getAsObject()), path(path) {
    if (!object)
      path.report("expected an object");
  }

  template <typename T>
  bool need(llvm::StringLiteral key, T &out) {
    return (find(key) || fail(key, "missing value")) && may(key, out);
  }

  template <typename T>
  bool may(llvm::StringLiteral key, T &out) {
    return !find(key) ? object != nullptr : fromJSON(*find(key), out, path.field(key));
  }

  bool may(llvm::StringLiteral key, std::uint32_t &out) {
    std::uint64_t wide = out;
    return may(key, wide) && (std::cmp_equal(out = wide, wide) || fail(key, "number too large"));
  }

  /// One of the names that `toString` gives to `choices`.
  template <typename Enum>
  bool choice(llvm::StringLiteral key, Enum &out, std::initializer_list<Enum> choices) {
    std::string name;
    if (!need(key, name))
      return false;
    const Enum *found = llvm::find_if(choices, [&](Enum one) { return toString(one) == name; });
    if (found != choices.end())
      out = *found;
    return found != choices.end() || fail(key, "unknown value");
  }

  bool nested(llvm::StringLiteral key, llvm::function_ref<bool(Members)> read) {
    return !find(key) ? object != nullptr : read(Members(*find(key), path.field(key)));
  }

  bool each(llvm::StringLiteral key, llvm::function_ref<bool(Members)> read) {
    if (!find(key))
      return object != nullptr;
    const json::Array *array = find(key)->getAsArray();
    if (!array)
      return fail(key, "expected an array");
    json::Path field = path.field(key);
    for (auto [index, item] : llvm::enumerate(*array))
      if (!read(Members(item, field.index(index))))
        return false;
    return true;
  }

  bool fail(llvm::StringLiteral key, llvm::StringLiteral cause) {
    if (object)
      path.field(key).report(cause);
    return false;
  }

  const json::Value *find(llvm::StringRef key) const {
    const json::Value *value = object ? object->get(key) : nullptr;
    return value && !value->getAsNull() ? value : nullptr;
  }

private:
  const json::Object *object;
  json::Path path;
};

bool readPosition(Members &from, Position &position) {
  return from.may("line", position.line) && from.may("column", position.column);
}

bool readPlace(Members &from, Place &place) {
  return readPosition(from, place.position) && from.may("node", place.node) &&
         from.may("function", place.function);
}

bool readDrawing(Members from, Finding &finding) {
  using Kind = Neighbourhood::Edge::Kind;
  constexpr std::size_t mostNodes = 16; // A layout takes more than linear time.
  auto drawing = std::make_shared<Neighbourhood>();
  finding.drawing = drawing;
  auto readNode = [&](Members item) {
    Neighbourhood::Node &node = drawing->nodes.emplace_back();
    return item.need("lines", node.lines) && item.need("focus", node.isFocus) &&
           item.need("more", node.hasHiddenEdges);
  };
  auto readEdge = [&](Members item) {
    Neighbourhood::Edge &edge = drawing->edges.emplace_back();
    return item.need("from", edge.from) && item.need("to", edge.to) &&
           item.choice("kind", edge.kind,
                       {Kind::Value, Kind::Handle, Kind::Control, Kind::Colocation}) &&
           (std::max(edge.from, edge.to) < drawing->nodes.size() ||
            item.fail("to", "no such node"));
  };
  return from.each("nodes", readNode) && from.each("edges", readEdge) &&
         ((!drawing->nodes.empty() && drawing->nodes.size() <= mostNodes) ||
          from.fail("nodes", "too few or too many nodes"));
}

class Reader {
public:
  explicit Reader(llvm::ArrayRef<const RuleInfo *> rules) : rules(rules) {}

  bool read(Members from) {
    std::vector<std::string> paths;
    if (!from.need("files", paths))
      return false;
    for (const std::string &path : paths)
      if (indexOf.try_emplace(path, report.files.size()).second)
        report.files.push_back({.path = path});
    return (from.find("findings") || from.fail("findings", "missing value")) &&
           from.each("findings", [&](Members item) { return readFinding(item); }) &&
           from.each("failures", [&](Members item) { return readFailure(item); }) &&
           from.each("passed_over", [&](Members item) { return readPassedOver(item); }) &&
           from.each("sources", [&](Members item) { return readSource(item); }) &&
           from.nested("unlisted", [&](Members item) { return readUnlisted(item); }) &&
           from.nested("shard", [&](Members item) { return readShard(item); });
  }

  Report report;

private:
  FileReport *fileOf(Members &from) {
    std::string path;
    if (!from.need("file", path) ||
        (!indexOf.contains(path) && !from.fail("file", "unlisted file")))
      return nullptr;
    return &report.files[indexOf[path]];
  }

  bool readRule(Members &from, Finding &finding) {
    std::string name;
    if (!from.need("rule", name))
      return false;
    const auto *rule = llvm::find_if(rules, [&](const RuleInfo *one) { return one->name == name; });
    if (rule == rules.end())
      return from.fail("rule", "a rule that this tf-tidy lacks");
    finding.rule = (*rule)->name;
    return true;
  }

  bool readFinding(Members &from) {
    FileReport *file = fileOf(from);
    if (!file)
      return false;
    Finding &finding = file->findings.emplace_back();
    auto readRelated = [&](Members item) {
      Related &related = finding.related.emplace_back();
      return readPlace(item, related.place) && item.need("message", related.message);
    };
    auto readFix = [&](Members item) {
      Fix &fix = finding.fix.emplace();
      return item.choice("safety", fix.safety, {Safety::Safe, Safety::Unsafe}) &&
             item.need("description", fix.description);
    };
    return readRule(from, finding) &&
           from.choice("severity", finding.severity,
                       {Severity::Error, Severity::Warning, Severity::Note}) &&
           from.need("message", finding.message) && readPlace(from, finding.place) &&
           from.may("meta_graph", finding.metaGraph) && from.may("subject", finding.subject) &&
           from.may("obstacle", finding.obstacle) && from.each("related", readRelated) &&
           from.nested("fix", readFix) &&
           from.nested("drawing", [&](Members item) { return readDrawing(item, finding); });
  }

  bool readFailure(Members &from) {
    Failure &failure = report.failures.emplace_back();
    return from.need("file", failure.path) && readPosition(from, failure.position) &&
           from.need("message", failure.cause);
  }

  bool readPassedOver(Members &from) {
    PassedOver &model = report.passedOver.emplace_back();
    return from.need("file", model.path) && from.may("message", model.what);
  }

  bool readSource(Members &from) {
    FileReport *file = fileOf(from);
    std::uint32_t line = 0;
    return file && from.need("line", line) && from.need("text", file->sourceLines[line]);
  }

  /// The report has only the totals, and no format shows more, so one file gets them all.
  bool readUnlisted(Members &from) {
    if (report.files.empty())
      return true;
    Unlisted &unlisted = report.files.front().unlisted;
    return from.may("suppressed", unlisted.suppressed) &&
           from.may("baselined", unlisted.baselined) && from.may("resolved", unlisted.resolved);
  }

  bool readShard(Members &from) {
    Shard &shard = report.shard.emplace();
    return from.need("index", shard.index) && from.need("count", shard.count) &&
           ((shard.index >= 1 && shard.index <= shard.count) ||
            from.fail("index", "no such shard"));
  }

  llvm::ArrayRef<const RuleInfo *> rules;
  llvm::StringMap<std::size_t> indexOf;
};

} // namespace

llvm::Expected<Report> readJsonReport(llvm::StringRef text,
                                      llvm::ArrayRef<const RuleInfo *> rules) {
  llvm::Expected<json::Value> root = parseJson(text);
  if (!root)
    return root.takeError();
  if (llvm::Error error = checkVersion(*root, "schema", 1, "a report of '--format json'"))
    return error;
  json::Path::Root path("report");
  Reader reader(rules);
  if (!reader.read(Members(*root, path)))
    return path.getError();
  return std::move(reader.report);
}

} // namespace tftidy
