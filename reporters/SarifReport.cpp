#include "diagnostics/Fingerprint.h"
#include "reporters/Escape.h"
#include "reporters/Reporter.h"
#include "reporters/RuleHelp.h"
#include "support/JsonOutput.h"

namespace tftidy {
namespace {

using json::Output;

// GitHub keeps this many results, and locations of a result. It refuses a whole upload that is far
// over them, or that has over 10 MB when gzipped.
constexpr std::size_t mostResults = 5000;
constexpr std::size_t mostRelated = 100;
constexpr std::size_t mostBytes = 9'000'000;
constexpr std::size_t longestText = 4000;

std::string shortened(llvm::StringRef text) {
  return printable(text.take_front(longestText)) + (text.size() > longestText ? "..." : "");
}

/// In a message, square brackets make a link and braces a placeholder.
std::string literal(llvm::StringRef text) {
  std::string escaped;
  for (char c : shortened(text)) {
    if (c == '[' || c == ']' || c == '\\')
      escaped += '\\';
    if (c == '{' || c == '}')
      escaped += c;
    escaped += c;
  }
  return escaped;
}

Output text(std::string content) { return Output{{"text", std::move(content)}}; }

std::string uriOf(llvm::StringRef path, const ReportOptions &options) {
  std::string relative = options.inRepository(path);
  return (relative.starts_with('/') ? "file://" : "") + percentEncode(relative);
}

/// Consumers need a line, so a place in a binary file is put on the first.
Output physicalLocation(const std::string &uri, Position position) {
  Output region{{"startLine", std::max(position.line, 1U)}};
  if (position.column != 0)
    region["startColumn"] = position.column;
  return Output{{"artifactLocation", Output{{"uri", uri}}}, {"region", std::move(region)}};
}

/// SARIF counts characters where we count bytes. Far into a line, the column is left out instead.
Position inCharacters(Position position, const FileReport &file) {
  auto line = file.sourceLines.find(position.line);
  if (position.column > longestText)
    position.column = 0;
  else if (position.column != 0 && line != file.sourceLines.end())
    position.column -= llvm::count_if(llvm::StringRef(line->second).take_front(position.column - 1),
                                      continuesCharacter);
  return position;
}

Output location(const ModelLocation &place, const FileReport &file, const std::string &uri) {
  Output result{{"physicalLocation", physicalLocation(uri, inCharacters(place.position, file))}};
  std::string function = shortened(place.function);
  if (place.node) {
    std::string node = shortened(*place.node);
    result["logicalLocations"] = Output::array(
        {Output{{"name", node},
                {"fullyQualifiedName", function.empty() ? node : node + "@" + function},
                {"kind", "element"}}});
  } else if (!function.empty()) {
    result["logicalLocations"] = Output::array({Output{{"name", function}, {"kind", "function"}}});
  }
  return result;
}

llvm::ArrayRef<RelatedLocation> keptRelated(const Finding &finding) {
  return llvm::ArrayRef(finding.related).take_front(mostRelated);
}

/// GitHub shows no logical location, and a related one only if the message links to it.
std::string messageOf(const Finding &finding) {
  std::string message = literal(finding.message);
  const ModelLocation &place = finding.place;
  if (place.node && !llvm::StringRef(finding.message).contains("'" + *place.node + "'"))
    message += "\nNode: " + literal(*place.node);
  if (!place.function.empty())
    message += "\nFunction: " + literal(place.function);
  if (!finding.metaGraph.empty())
    message += "\nMeta graph: " + literal(finding.metaGraph);
  for (auto [index, related] : llvm::enumerate(keptRelated(finding)))
    message += "\n[" + literal(related.message) + "](" + std::to_string(index + 1) + ")";
  if (std::size_t omitted = finding.related.size() - keptRelated(finding).size())
    message += "\nRelated places left out: " + std::to_string(omitted);
  return message;
}

/// An upper bound on what a result adds to the gzipped file, where its fixed parts all but vanish.
std::size_t packedBytes(const Finding &finding) {
  auto bytesAt = [](const ModelLocation &place, llvm::StringRef message) {
    constexpr std::size_t overhead = 48;
    return overhead + std::min(message.size(), longestText) +
           std::min(place.function.size(), longestText) +
           (place.node ? std::min(place.node->size(), longestText) : 0);
  };
  std::size_t bytes = bytesAt(finding.place, finding.message);
  for (const RelatedLocation &related : keptRelated(finding))
    bytes += bytesAt(related.place, related.message);
  if (!finding.related.empty())
    bytes *= 2; // The code flow may repeat them too far on for gzip to notice.
  return bytes;
}

std::size_t bytesOfEdits(const Finding &finding) {
  std::size_t bytes = 0;
  if (finding.fix)
    for (const LineEdit &edit : finding.fix->edits)
      bytes += edit.text.size();
  return bytes;
}

Output fixOf(const Fix &fix, const std::string &uri) {
  Output replacements = Output::array();
  for (const LineEdit &edit : fix.edits)
    replacements.push_back(Output{{"deletedRegion", Output{{"startLine", edit.firstLine},
                                                           {"startColumn", 1},
                                                           {"endLine", edit.endLine},
                                                           {"endColumn", 1}}},
                                  {"insertedContent", Output{{"text", edit.text}}}});
  return Output{
      {"description", text(literal(fix.description))},
      {"artifactChanges", Output::array({Output{{"artifactLocation", Output{{"uri", uri}}},
                                                {"replacements", std::move(replacements)}}})},
      {"properties", Output{{"safety", toString(fix.safety)}}}};
}

/// The chain that explains a finding, for a viewer to step through: its place, then the related.
Output codeFlow(const Finding &finding, const FileReport &file, const std::string &uri) {
  Output steps = Output::array();
  auto addStep = [&](const ModelLocation &place, llvm::StringRef message) {
    Output step = location(place, file, uri);
    step["message"] = text(literal(message));
    steps.push_back(Output{{"location", std::move(step)}});
  };
  addStep(finding.place, finding.message);
  for (const RelatedLocation &related : keptRelated(finding))
    addStep(related.place, related.message);
  return Output{{"threadFlows", Output::array({Output{{"locations", std::move(steps)}}})}};
}

Output result(const Finding &finding, const FileReport &file, const std::string &uri,
              std::string fingerprint, bool hasRoomForEdits) {
  Output entry{
      {"ruleId", finding.rule},
      {"level", toString(finding.severity)},
      {"message", text(messageOf(finding))},
      {"locations", Output::array({location(finding.place, file, uri)})},
      {"partialFingerprints", Output{{"primaryLocationLineHash", std::move(fingerprint)}}}};
  Output relatedLocations = Output::array();
  for (auto [index, related] : llvm::enumerate(keptRelated(finding))) {
    Output place = location(related.place, file, uri);
    place["id"] = index + 1;
    place["message"] = text(literal(related.message));
    relatedLocations.push_back(std::move(place));
  }
  if (hasRoomForEdits && finding.fix && !finding.fix->edits.empty())
    entry["fixes"] = Output::array({fixOf(*finding.fix, uri)});
  if (!relatedLocations.empty()) {
    entry["relatedLocations"] = std::move(relatedLocations);
    entry["codeFlows"] = Output::array({codeFlow(finding, file, uri)});
  }
  return entry;
}

/// Adds the most severe findings that fit, and returns how many did not.
std::size_t addResults(Output &results, const Report &report, const ReportOptions &options) {
  std::vector<Fingerprinter> fingerprinters(report.files.size());
  std::size_t bytes = 0;
  std::size_t omitted = 0;
  // Edits get only the room that the findings leave.
  std::size_t room = mostBytes;
  for (const FileReport &file : report.files)
    for (const Finding &finding : file.findings)
      room -= std::min(room, packedBytes(finding));
  for (Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    for (auto [file, fingerprinter] : llvm::zip(report.files, fingerprinters)) {
      std::string uri = uriOf(file.path, options);
      for (const Finding &finding : file.findings) {
        if (finding.severity != severity)
          continue;
        if (results.size() == mostResults || bytes >= mostBytes) {
          ++omitted;
          continue;
        }
        bytes += packedBytes(finding);
        bool hasRoom = bytesOfEdits(finding) <= room;
        room -= hasRoom ? bytesOfEdits(finding) : 0;
        results.push_back(result(finding, file, uri, fingerprinter.next(finding), hasRoom));
      }
    }
  }
  return omitted;
}

Output descriptor(const RuleInfo &rule) {
  constexpr std::size_t longestDescription = 999;
  std::string full = (rule.summary + " " + rule.why.trim().split("\n\n").first).str();
  llvm::replace(full, '\n', ' ');
  bool isError = rule.severity == Severity::Error;
  return Output{
      {"id", rule.name},
      {"shortDescription", text(rule.summary.str())},
      {"fullDescription", text(full.size() <= longestDescription ? full : rule.summary.str())},
      {"help", Output{{"text", ruleHelpText(rule)}, {"markdown", ruleHelpMarkdown(rule)}}},
      {"defaultConfiguration", Output{{"level", toString(rule.severity)}}},
      {"properties",
       Output{{"tags", Output::array({rule.name.split('-').first})},
              {"precision", isError ? "very-high" : "high"},
              {"problem.severity",
               rule.severity == Severity::Note ? "recommendation" : toString(rule.severity)}}}};
}

Output tool(const ReportOptions &options) {
  Output rules = Output::array();
  for (const RuleInfo *rule : options.rules)
    rules.push_back(descriptor(*rule));
  return Output{
      {"driver",
       Output{{"name", "tf-tidy"}, {"version", options.toolVersion}, {"rules", std::move(rules)}}}};
}

Output invocation(const Report &report, const ReportOptions &options, std::size_t omitted) {
  Output notifications = Output::array();
  for (const Failure &failure : report.failures) {
    Output place = physicalLocation(uriOf(failure.path, options), failure.position);
    notifications.push_back(
        Output{{"level", "error"},
               {"message", text(literal(failure.cause))},
               {"locations", Output::array({Output{{"physicalLocation", std::move(place)}}})}});
  }
  if (omitted > 0)
    notifications.push_back(
        Output{{"level", "warning"},
               {"message",
                text("The least severe findings were left out, to stay within GitHub's limits: " +
                     std::to_string(omitted) + " of them. '--format json' lists all.")}});
  // GitHub may refuse all the results of a run that is marked as failed. That is right only for one
  // that checked nothing, whose empty results would close every alert.
  return Output{{"executionSuccessful", report.failures.empty() || !report.files.empty()},
                {"toolExecutionNotifications", std::move(notifications)}};
}

} // namespace

void writeSarifReport(llvm::raw_ostream &os, const Report &report, const ReportOptions &options) {
  // The limits above bound the document, so it need not be streamed.
  Output run = json::object(5);
  run["tool"] = tool(options);
  // GitHub lets an upload replace the last of its category, so each shard needs its own.
  if (report.shard)
    run["automationDetails"]["id"] =
        llvm::formatv("tf-tidy/shard-{0}-of-{1}/", report.shard->index, report.shard->count).str();
  run["columnKind"] = "unicodeCodePoints";
  std::size_t omitted = addResults(run["results"] = Output::array(), report, options);
  run["invocations"].push_back(invocation(report, options, omitted));

  Output log = json::object(3);
  log["$schema"] = "https://json.schemastore.org/sarif-2.1.0.json";
  log["version"] = "2.1.0";
  log["runs"].push_back(std::move(run));
  json::writeIndented(os, log);
}

} // namespace tftidy
