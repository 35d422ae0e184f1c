// The page is whole without its script, which only filters.

#include "reporters/Digest.h"
#include "reporters/Escape.h"
#include "reporters/Reporter.h"
#include "reporters/RuleHelp.h"
#include "reporters/SourceExcerpt.h"
#include "reporters/html/Svg.h"
#include "support/Messages.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/SHA256.h"

namespace tftidy {
namespace {

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc23-extensions"
constexpr char style[] = {
#embed "report.css"
    , 0};
constexpr char script[] = {
#embed "report.js"
    , 0};
#pragma clang diagnostic pop

constexpr std::size_t mostFindings = 5000;
constexpr std::size_t mostRelated = 20;
/// A report with no more findings than this starts with them unfolded.
constexpr std::size_t mostUnfolded = 5;

constexpr llvm::StringLiteral legend = R"(<p class="legend">In a drawing:
<span class="key at">the finding</span> <span class="key related">a related node</span>
<span class="key near">a neighbour</span> <span class="key near more">has more edges</span>
<span><svg width="30" height="8"><path class="value" d="M0 4H28"/></svg> value</span>
<span><svg width="30" height="8"><path class="handle" d="M0 4H28"/></svg> ref or handle</span>
<span><svg width="30" height="8"><path class="control" d="M0 4H28"/></svg> control</span>
<span><svg width="30" height="8"><path class="colocation" d="M0 4H28"/></svg> colocation</span>
<svg width="0" height="0"><marker id="arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="8"
markerHeight="8" markerUnits="userSpaceOnUse" orient="auto"><polygon points="0,0 8,4 0,8"/>
</marker></svg></p>
)";

/// What stands between a pair of backticks becomes code.
void writeProse(llvm::raw_ostream &os, llvm::StringRef text) {
  for (std::size_t pairs = text.count('`') / 2; pairs > 0; --pairs) {
    auto [before, rest] = text.split('`');
    auto [code, after] = rest.split('`');
    os << Markup{before} << "<code>" << Markup{code} << "</code>";
    text = after;
  }
  os << Markup{text};
}

void writeLines(llvm::raw_ostream &os, llvm::StringRef text) {
  os << "<pre>";
  for (llvm::StringRef line : llvm::split(text.rtrim(), '\n'))
    os << Markup{line} << '\n';
  os << "</pre>";
}

void writeParagraphs(llvm::raw_ostream &os, llvm::StringRef text) {
  for (llvm::StringRef paragraph : llvm::split(text.trim(), "\n\n")) {
    writeProse(os << "<p>", llvm::join(llvm::split(paragraph, '\n'), " "));
    os << "</p>";
  }
}

llvm::raw_ostream &writeBadge(llvm::raw_ostream &os, Severity severity) {
  return os << "<span class=\"badge " << toString(severity) << "\">" << toString(severity)
            << "</span>";
}

void writeHead(llvm::raw_ostream &os, const Report &report) {
  std::string hash = llvm::encodeBase64(llvm::SHA256::hash(llvm::arrayRefFromStringRef(script)));
  os << "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        R"(<meta name="viewport" content="width=device-width, initial-scale=1">)"
        "\n"
        R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'; )"
     << "style-src 'unsafe-inline'; script-src 'sha256-" << hash
     << "'\">\n<title>tf-tidy: " << summaryOf(report) << "</title>\n<style>\n"
     << style << "</style>\n</head>\n";
}

void writeOverview(llvm::raw_ostream &os, const Report &report, llvm::ArrayRef<RuleCount> counts,
                   std::size_t omitted) {
  os << "<h1>" << summaryOf(report) << "</h1>\n";
  for (const std::string &remark : remarksOnUnlisted(report))
    os << "<p class=\"remark\">" << Markup{remark} << "</p>\n";
  if (omitted > 0)
    os << "<p class=\"remark\">The least severe findings are counted but not listed: " << omitted
       << " of them. <code>--format json</code> lists all.</p>\n";
  for (const Failure &failure : report.failures) {
    os << "<p class=\"failure\"><code>" << Markup{failure.path};
    if (failure.position)
      os << ':' << failure.position.line;
    os << "</code>: " << Markup{failure.cause} << "</p>\n";
  }
  if (counts.empty())
    return;
  os << "<table><tr><th>Rule<th>Severity<th>Findings<th>Files<th>Fixable\n";
  for (const RuleCount &count : counts)
    writeBadge(os << "<tr><td><a href=\"#" << count.rule << "\">" << count.rule << "</a><td>",
               count.severity)
        << "<td>" << count.findings << "<td>" << count.files << "<td>" << count.fixable << '\n';
  os << "</table>\n";
}

void writeFilters(llvm::raw_ostream &os) {
  os << R"(<form id="filters" hidden>
<input type="search" name="words" placeholder="Node, message or file" aria-label="Search">
<select name="rule" aria-label="Rule"><option value="">All rules</option></select>
<select name="file" aria-label="File"><option value="">All files</option></select>
<label><input type="checkbox" name="error" checked> Errors</label>
<label><input type="checkbox" name="warning" checked> Warnings</label>
<label><input type="checkbox" name="note" checked> Notes</label>
<label><input type="checkbox" name="fixable"> Only fixable</label>
<button type="button" name="unfold">Unfold all</button>
<output name="count"></output>
</form>
)";
}

void writeSource(llvm::raw_ostream &os, const FileReport &file, Position position) {
  if (auto line = file.sourceLines.find(position.line); line != file.sourceLines.end())
    os << "<pre><span class=\"line\">" << position.line << "</span>"
       << Markup{llvm::StringRef(excerptAround(line->second, position.column).text).ltrim()}
       << "</pre>";
}

void writeRelated(llvm::raw_ostream &os, const Finding &finding) {
  if (finding.related.empty())
    return;
  os << "<ol>";
  for (const auto &[place, message] : llvm::ArrayRef(finding.related).take_front(mostRelated)) {
    writeProse(os << "<li>", message);
    if (place.function != finding.place.function && !place.function.empty())
      os << " <span class=\"where\">in function " << Markup{place.function} << "</span>";
    if (place.position)
      os << " <span class=\"where\">line " << place.position.line << "</span>";
  }
  os << "</ol>";
  if (finding.related.size() > mostRelated)
    os << "<p>And " << pluralize(finding.related.size() - mostRelated, "more related place")
       << ".</p>";
}

void writeFinding(llvm::raw_ostream &os, const FileReport &file, const Finding &finding,
                  bool isUnfolded) {
  os << R"(<details class="finding" data-severity=")" << toString(finding.severity)
     << "\" data-rule=\"" << finding.rule << '"' << (finding.fix ? " data-fixable" : "")
     << (isUnfolded ? " open" : "") << "><summary>";
  writeProse(writeBadge(os, finding.severity) << "<span class=\"message\">", headlineOf(finding));
  os << "</span><span class=\"where\">" << finding.rule << "</span></summary><div class=\"body\">"
     << "<div class=\"words\">";
  writeSource(os, file, finding.place.position);
  writeRelated(os, finding);
  if (finding.fix)
    writeProse(os << "<p><b class=\"" << toString(finding.fix->safety) << "\">"
                  << (finding.fix->safety == Safety::Safe ? "Fix" : "Unsafe fix") << ":</b> ",
               finding.fix->description);
  else if (!finding.obstacle.empty())
    writeProse(os << "<p><b>Cannot be fixed:</b> ", finding.obstacle);
  os << R"(<p class="why"><a href="#)" << finding.rule << "\">About " << finding.rule
     << "</a></p></div>";
  if (finding.drawing) {
    writeSvg(os << "<figure>", *finding.drawing);
    os << "</figure>";
  }
  os << "</div></details>\n";
}

void writeFindings(llvm::raw_ostream &os, llvm::ArrayRef<Listed> listed) {
  llvm::MapVector<const FileReport *, std::vector<const Finding *>> byFile;
  for (auto [file, finding] : listed)
    byFile[file].push_back(finding);
  for (const auto &[file, findings] : byFile) {
    os << "<section class=\"file\"><h3>" << Markup{file->path} << "</h3>\n";
    for (const Finding *finding : findings)
      writeFinding(os, *file, *finding, listed.size() <= mostUnfolded);
    os << "</section>\n";
  }
}

void writeRule(llvm::raw_ostream &os, const RuleInfo &rule) {
  os << R"(<section class="rule" id=")" << rule.name << "\"><h3>" << rule.name << "</h3>";
  writeProse(os << "<div class=\"prose\"><p><b>", rule.summary);
  writeParagraphs(os << "</b></p>", rule.why);
  writeParagraphs(os, rule.remedy);
  os << "</div>";
  if (!rule.bad.empty()) {
    writeProse(os << "<details><summary>Examples</summary><p>", reportedLabel(rule));
    writeLines(os << "</p>", reindent(rule.bad, ""));
    writeLines(os << "<p>Not reported:</p>", reindent(rule.good, ""));
    os << "</details>";
  }
  os << "</section>\n";
}

} // namespace

void writeHtmlReport(llvm::raw_ostream &os, const Report &report, const ReportOptions &options) {
  std::vector<Listed> all = mostSevereFirst(report);
  llvm::ArrayRef<Listed> listed = llvm::ArrayRef(all).take_front(mostFindings);
  std::vector<RuleCount> counts = countByRule(report);

  writeHead(os, report);
  os << "<body>\n<p class=\"tool\">tf-tidy " << options.toolVersion << "</p>\n";
  writeOverview(os, report, counts, all.size() - listed.size());
  if (!listed.empty()) {
    writeFilters(os << "<h2>Findings</h2>\n");
    writeFindings(os << legend, listed);
    os << "<h2>Rules</h2>\n";
    for (const RuleInfo *rule : options.rules)
      if (llvm::any_of(counts, [&](const RuleCount &count) { return count.rule == rule->name; }))
        writeRule(os, *rule);
    os << "<script>" << script << "</script>\n";
  }
  os << "</body>\n</html>\n";
}

} // namespace tftidy
