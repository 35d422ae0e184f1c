#include "reporters/ExportSummary.h"

#include "reporters/Escape.h"
#include "support/JsonOutput.h"
#include "support/Messages.h"

namespace tftidy {

using Evidence = ExportReport::Evidence;

static void printContents(llvm::raw_ostream &os, const ExportReport &report) {
  os << printable(report.source) << " -> " << printable(report.output) << "\n  "
     << pluralize(report.nodesAfter, "node") << " of " << report.nodesBefore << ", "
     << pluralize(report.variables, report.isFrozen ? "frozen variable" : "variable") << '\n';
  if (report.conds + report.loops + report.tensorArrays > 0)
    os << "  converted: " << pluralize(report.conds, "cond") << ", "
       << pluralize(report.loops, "loop") << ", " << pluralize(report.tensorArrays, "tensor array")
       << '\n';
  for (const SignatureSummary &signature : report.signatures) {
    os << "  signature " << printable(quote(signature.name)) << '\n';
    for (auto [kind, tensors] :
         {std::pair("input", &signature.inputs), std::pair("output", &signature.outputs)})
      for (const TensorSummary &tensor : *tensors)
        os << "    " << kind << ' ' << printable(quote(tensor.key)) << ": " << formatType(tensor)
           << (report.isFrozen ? ", at " + printable(quote(tensor.tensor)) : "") << '\n';
  }
}

void writeTextExport(llvm::raw_ostream &os, const ExportReport &report,
                     const ReportOptions &options) {
  printContents(os, report);
  for (const std::string &note : report.notes)
    os << "  note: " << printable(note) << '\n';
  if (!report.findings.files.empty() && !report.findings.files.front().findings.empty())
    writeTextReport(os << '\n', report.findings, options);

  constexpr llvm::StringLiteral verdicts[] = {
      "Not compared: ", "Proved: ", "Equal: ", "Different: "};
  if (!report.comparison.empty())
    os << verdicts[static_cast<std::size_t>(report.evidence)] << printable(report.comparison)
       << ".\n";
  if (!report.isWritten)
    os << "Nothing was written"
       << (report.evidence == Evidence::None && !report.comparison.empty()
               ? "; --allow-uncompared writes it all the same.\n"
               : ".\n");
}

void writeJsonExport(llvm::raw_ostream &os, const ExportReport &report) {
  constexpr llvm::StringLiteral evidence[] = {"none", "proved", "equal", "different"};
  auto findingEntry = [](const Finding &finding) {
    return json::Output{{"rule", llvm::StringRef(finding.rule)},
                        {"severity", toString(finding.severity)},
                        {"message", finding.message}};
  };
  json::writeIndented(
      os, {{"schema", 1},
           {"source", report.source},
           {"output", report.output},
           {"written", report.isWritten},
           {"nodes", report.nodesAfter},
           {"variables", report.variables},
           {"conds", report.conds},
           {"loops", report.loops},
           {"tensor_arrays", report.tensorArrays},
           {"signatures", json::arrayOf(report.signatures, std::mem_fn(&SignatureSummary::name))},
           {"notes", report.notes},
           {"evidence", llvm::StringRef(evidence[static_cast<std::size_t>(report.evidence)])},
           {"comparison", report.comparison},
           {"findings", json::arrayOf(report.findings.files.front().findings, findingEntry)}});
}

} // namespace tftidy
