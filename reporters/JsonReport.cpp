// Written straight to the stream, one finding a line: there may be hundreds of thousands.

#include "diagnostics/Fingerprint.h"
#include "diagnostics/Inspection.h"
#include "reporters/Escape.h"
#include "reporters/Reporter.h"

#include "llvm/ADT/StringExtras.h"

namespace tftidy {
namespace {

void writePosition(llvm::raw_ostream &os, Position position) {
  if (!position)
    os << R"("line": null, "column": null)";
  else if (position.column == 0)
    os << R"("line": )" << position.line << R"(, "column": null)";
  else
    os << R"("line": )" << position.line << R"(, "column": )" << position.column;
}

void writePlace(llvm::raw_ostream &os, const Place &place) {
  writePosition(os, place.position);
  os << R"(, "node": )";
  if (place.node)
    os << JsonString{*place.node};
  else
    os << "null";
  os << R"(, "function": )";
  writeOrNull(os, place.function);
}

void writeDrawing(llvm::raw_ostream &os, const Neighbourhood &drawing) {
  os << R"({"nodes": [)";
  llvm::interleaveComma(drawing.nodes, os, [&](const Neighbourhood::Node &node) {
    os << R"({"lines": [)";
    llvm::interleaveComma(node.lines, os, [&](llvm::StringRef line) { os << JsonString{line}; });
    os << R"(], "focus": )" << llvm::toStringRef(node.isFocus) << R"(, "more": )"
       << llvm::toStringRef(node.hasHiddenEdges) << '}';
  });
  os << R"(], "edges": [)";
  llvm::interleaveComma(drawing.edges, os, [&](const Neighbourhood::Edge &edge) {
    os << R"({"from": )" << edge.from << R"(, "to": )" << edge.to << R"(, "kind": ")"
       << toString(edge.kind) << "\"}";
  });
  os << "]}";
}

/// All but the brace that closes the object.
void writeFinding(llvm::raw_ostream &os, const Finding &finding, llvm::StringRef path) {
  os << R"({"rule": )" << JsonString{finding.rule} << R"(, "severity": ")"
     << toString(finding.severity) << R"(", "message": )" << JsonString{finding.message}
     << R"(, "file": )" << JsonString{path} << ", ";
  writePlace(os, finding.place);
  os << R"(, "meta_graph": )";
  writeOrNull(os, finding.metaGraph);
  os << R"(, "related": [)";
  llvm::interleaveComma(finding.related, os, [&](const Related &related) {
    os << '{';
    writePlace(os, related.place);
    os << R"(, "message": )" << JsonString{related.message} << '}';
  });
  os << R"(], "fix": )";
  if (finding.fix)
    os << R"({"safety": ")" << toString(finding.fix->safety) << R"(", "description": )"
       << JsonString{finding.fix->description} << '}';
  else
    os << "null";
  if (!finding.obstacle.empty())
    os << R"(, "obstacle": )" << JsonString{finding.obstacle};
  os << R"(, "subject": )" << JsonString{finding.subject};
}

void writeShard(llvm::raw_ostream &os, const Report &report) {
  os << ",\n " << R"("shard": {"index": )" << report.shard->index << R"(, "count": )"
     << report.shard->count << "},\n " << R"("sources": [)";
  llvm::ListSeparator comma(",");
  for (const FileReport &file : report.files)
    for (const auto &[line, text] : file.sourceLines)
      os << comma << "\n  " << R"({"file": )" << JsonString{file.path} << R"(, "line": )" << line
         << R"(, "text": )" << JsonString{text} << '}';
  os << ']';
}

void writeStatistics(llvm::raw_ostream &os, const Report &report) {
  os << ",\n " << R"("statistics": [)";
  llvm::ListSeparator comma(",");
  for (const RuleCount &count : countByRule(report))
    os << comma << "\n  " << R"({"rule": )" << JsonString{count.rule} << R"(, "severity": ")"
       << toString(count.severity) << R"(", "findings": )" << count.findings << R"(, "files": )"
       << count.files << R"(, "fixable": )" << count.fixable << '}';
  os << ']';
}

/// All but the brace that closes the object.
void writeMembers(llvm::raw_ostream &os, const Report &report) {
  os << "{\"schema\": 1,\n \"files\": [";
  llvm::interleaveComma(report.files, os,
                        [&](const FileReport &file) { os << JsonString{file.path}; });

  os << "],\n \"failures\": [";
  llvm::interleaveComma(report.failures, os, [&](const Failure &failure) {
    os << R"({"file": )" << JsonString{failure.path} << ", ";
    writePosition(os, failure.position);
    os << R"(, "message": )" << JsonString{failure.cause} << '}';
  });

  os << "],\n \"findings\": [";
  llvm::ListSeparator comma(",");
  for (const FileReport &file : report.files) {
    Fingerprinter fingerprinter;
    for (const Finding &finding : file.findings) {
      writeFinding(os << comma << "\n  ", finding, file.path);
      os << R"(, "fingerprint": ")" << fingerprinter.next(finding) << '"';
      if (report.shard && finding.drawing)
        writeDrawing(os << R"(, "drawing": )", *finding.drawing);
      os << '}';
    }
  }
  os << ']';

  if (!report.passedOver.empty()) {
    os << ",\n \"passed_over\": [";
    llvm::interleaveComma(report.passedOver, os, [&](const PassedOver &model) {
      os << R"({"file": )" << JsonString{model.path};
      writeOrNull(os << R"(, "message": )", model.what);
      os << '}';
    });
    os << ']';
  }
  if (auto [suppressed, baselined, resolved] = unlistedIn(report);
      suppressed + baselined + resolved > 0)
    os << ",\n " << R"("unlisted": {"suppressed": )" << suppressed << R"(, "baselined": )"
       << baselined << R"(, "resolved": )" << resolved << '}';
}

/// One more member, with a line for each item of each file.
template <typename Item>
void writeItems(
    llvm::raw_ostream &os, llvm::StringRef key, const FixReport &report,
    std::vector<Item> FileFixes::*items,
    std::type_identity_t<llvm::function_ref<void(const Item &, llvm::StringRef path)>> write) {
  os << ",\n \"" << key << "\": [";
  llvm::ListSeparator comma(",");
  for (const FileFixes &file : report.files) {
    for (const Item &item : file.*items) {
      os << comma << "\n  ";
      write(item, file.path);
    }
  }
  os << ']';
}

} // namespace

void writeJsonReport(llvm::raw_ostream &os, const Report &report, const ReportOptions &options) {
  writeMembers(os, report);
  if (report.shard)
    writeShard(os, report);
  if (options.statistics)
    writeStatistics(os, report);
  os << "}\n";
}

void writeJsonFixReport(llvm::raw_ostream &os, const FixReport &report) {
  writeMembers(os, report.remaining);
  writeItems(os, "fixed", report, &FileFixes::fixed,
             [&](const Finding &finding, llvm::StringRef path) {
               writeFinding(os, finding, path);
               os << '}';
             });
  writeItems(os, "renamed", report, &FileFixes::renamings,
             [&](const Renaming &renaming, llvm::StringRef path) {
               os << R"({"file": )" << JsonString{path} << R"(, "before": )"
                  << JsonString{renaming.before} << R"(, "after": )" << JsonString{renaming.after}
                  << '}';
             });
  writeItems(os, "caveats", report, &FileFixes::caveats,
             [&](const std::string &caveat, llvm::StringRef path) {
               os << R"({"file": )" << JsonString{path} << R"(, "message": )" << JsonString{caveat}
                  << '}';
             });
  writeItems(os, "changes", report, &FileFixes::changes,
             [&](const NodeChange &change, llvm::StringRef path) {
               os << R"({"file": )" << JsonString{path};
               writeOrNull(os << R"(, "function": )", change.function);
               writeOrNull(os << R"(, "before": )", change.before);
               writeOrNull(os << R"(, "after": )", change.after);
               os << '}';
             });
  if (!report.verifications.empty()) {
    os << ",\n \"verifications\": [";
    llvm::interleave(
        report.verifications, os, [&](const Verification &one) { writeJsonVerification(os, one); },
        ",\n  ");
    os << ']';
  }
  os << "}\n";
}

} // namespace tftidy
