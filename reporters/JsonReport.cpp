// Streamed, one finding a line: there may be hundreds of thousands.

#include "diagnostics/Fingerprint.h"
#include "diagnostics/Inspection.h"
#include "reporters/Reporter.h"
#include "reporters/VerificationJson.h"
#include "support/JsonOutput.h"

namespace tftidy {
namespace {

using json::Emit;
using json::orNull;
using json::Output;

void addPosition(Output &entry, Position position) {
  entry["line"] = orNull(position.line);
  entry["column"] = orNull(position ? position.column : 0);
}

void addPlace(Output &entry, const ModelLocation &place) {
  addPosition(entry, place.position);
  entry["node"] = place.node ? Output(*place.node) : Output();
  entry["function"] = orNull(place.function);
}

Output drawingEntry(const Neighbourhood &drawing) {
  auto nodeEntry = [](const Neighbourhood::Node &node) {
    return Output{{"lines", node.lines}, {"focus", node.isFocus}, {"more", node.hasHiddenEdges}};
  };
  auto edgeEntry = [](const Neighbourhood::Edge &edge) {
    return Output{{"from", edge.from}, {"to", edge.to}, {"kind", toString(edge.kind)}};
  };
  return {{"nodes", json::arrayOf(drawing.nodes, nodeEntry)},
          {"edges", json::arrayOf(drawing.edges, edgeEntry)}};
}

Output relatedEntry(const RelatedLocation &related) {
  Output entry = json::object(5);
  addPlace(entry, related.place);
  entry["message"] = related.message;
  return entry;
}

Output fixEntry(const Fix &fix) {
  Output entry = json::object(2);
  entry["safety"] = toString(fix.safety);
  entry["description"] = fix.description;
  return entry;
}

Output findingEntry(const Finding &finding, llvm::StringRef path) {
  Output entry = json::object(15);
  entry["rule"] = finding.rule;
  entry["severity"] = toString(finding.severity);
  entry["message"] = finding.message;
  entry["file"] = path;
  addPlace(entry, finding.place);
  entry["meta_graph"] = orNull(finding.metaGraph);
  entry["related"] = json::arrayOf(finding.related, relatedEntry);
  entry["fix"] = finding.fix ? fixEntry(*finding.fix) : Output();
  if (!finding.obstacle.empty())
    entry["obstacle"] = finding.obstacle;
  entry["subject"] = finding.subject;
  return entry;
}

Output failureEntry(const Failure &failure) {
  Output entry = json::object(4);
  entry["file"] = failure.path;
  addPosition(entry, failure.position);
  entry["message"] = failure.cause;
  return entry;
}

void emitFindings(const Report &report, Emit emit) {
  for (const FileReport &file : report.files) {
    Fingerprinter fingerprinter;
    for (const Finding &finding : file.findings) {
      Output entry = findingEntry(finding, file.path);
      entry["fingerprint"] = fingerprinter.next(finding);
      if (report.shard && finding.drawing)
        entry["drawing"] = drawingEntry(*finding.drawing);
      emit(entry);
    }
  }
}

/// The members that the reports of `check` and `fix` share.
void writeCommonMembers(json::ObjectStream &document, const Report &report) {
  document.member("schema", 1);
  document.member("files",
                  json::arrayOf(report.files, [](const FileReport &file) { return file.path; }));
  document.member("failures", json::arrayOf(report.failures, failureEntry));
  document.array("findings", [&](Emit emit) { emitFindings(report, emit); });
  if (!report.passedOver.empty())
    document.member("passed_over", json::arrayOf(report.passedOver, [](const PassedOver &model) {
                      return Output{{"file", model.path}, {"message", orNull(model.what)}};
                    }));
  if (auto [suppressed, baselined, resolved] = unlistedIn(report);
      suppressed + baselined + resolved > 0)
    document.member("unlisted",
                    {{"suppressed", suppressed}, {"baselined", baselined}, {"resolved", resolved}});
}

void writeShard(json::ObjectStream &document, const Report &report) {
  document.member("shard", {{"index", report.shard->index}, {"count", report.shard->count}});
  document.array("sources", [&](Emit emit) {
    for (const FileReport &file : report.files)
      for (const auto &[line, text] : file.sourceLines)
        emit({{"file", file.path}, {"line", line}, {"text", text}});
  });
}

void writeStatistics(json::ObjectStream &document, const Report &report) {
  document.array("statistics", [&](Emit emit) {
    for (const RuleCount &count : countByRule(report))
      emit({{"rule", count.rule},
            {"severity", toString(count.severity)},
            {"findings", count.findings},
            {"files", count.files},
            {"fixable", count.fixable}});
  });
}

} // namespace

void writeJsonReport(llvm::raw_ostream &os, const Report &report, const ReportOptions &options) {
  json::ObjectStream document(os);
  writeCommonMembers(document, report);
  if (report.shard)
    writeShard(document, report);
  if (options.statistics)
    writeStatistics(document, report);
}

void writeJsonFixReport(llvm::raw_ostream &os, const FixReport &report) {
  json::ObjectStream document(os);
  writeCommonMembers(document, report.remaining);
  document.array("fixed", [&](Emit emit) {
    for (const FileFixes &file : report.files)
      for (const Finding &finding : file.fixed)
        emit(findingEntry(finding, file.path));
  });
  document.array("renamed", [&](Emit emit) {
    for (const FileFixes &file : report.files)
      for (const Renaming &renaming : file.renamings)
        emit({{"file", file.path}, {"before", renaming.before}, {"after", renaming.after}});
  });
  document.array("caveats", [&](Emit emit) {
    for (const FileFixes &file : report.files)
      for (const std::string &caveat : file.caveats)
        emit({{"file", file.path}, {"message", caveat}});
  });
  document.array("changes", [&](Emit emit) {
    for (const FileFixes &file : report.files)
      for (const NodeChange &change : file.changes)
        emit({{"file", file.path},
              {"function", orNull(change.function)},
              {"before", orNull(change.before)},
              {"after", orNull(change.after)}});
  });
  if (!report.proofs.empty())
    document.array("proofs", [&](Emit emit) {
      for (const Proof &proof : report.proofs)
        emit(toJson(proof));
    });
  document.array("models", [&](Emit emit) {
    auto orUntried = [](std::optional<bool> fact) {
      return fact ? json::Output(*fact) : json::Output();
    };
    for (const FixOutcome &model : report.outcomes)
      emit({{"file", model.path},
            {"migrated", model.migrated},
            {"left", model.left},
            {"proved", orUntried(model.isProved)},
            {"verified", orUntried(model.isVerified)},
            {"written", model.passes && report.isWritten},
            {"reason", orNull(model.reason)}});
  });
  if (report.isStoppedByProof)
    document.member("stopped_by_proof", true);
  if (!report.verifications.empty())
    document.array("verifications", [&](Emit emit) {
      for (const Verification &verification : report.verifications)
        emit(toJson(verification));
    });
}

} // namespace tftidy
