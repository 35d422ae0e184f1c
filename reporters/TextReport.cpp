#include "reporters/Escape.h"
#include "reporters/Reporter.h"
#include "reporters/SourceExcerpt.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

namespace tftidy {
namespace {

// How much is shown before the rest is folded: of each rule in each file, and of each finding.
constexpr std::size_t shownErrors = 10;
constexpr std::size_t shownOthers = 3;
constexpr std::size_t shownRelated = 8;

constexpr llvm::StringLiteral bold = "\x1B[1m";
constexpr llvm::StringLiteral faint = "\x1B[2m";
constexpr llvm::StringLiteral green = "\x1B[1;32m";
constexpr llvm::StringLiteral plain = "\x1B[0m";

llvm::StringRef styleOf(Severity severity) {
  return severity == Severity::Error     ? "\x1B[1;31m"
         : severity == Severity::Warning ? "\x1B[1;35m"
                                         : "\x1B[1;36m";
}

class Printer {
public:
  Printer(llvm::raw_ostream &os, const ReportOptions &options) : os(os), options(options) {}

  /// `file:line:column: severity: message`, without the end of the line.
  void printHeading(llvm::StringRef path, Position position, Severity severity,
                    llvm::StringRef message, llvm::StringRef messageStyle = bold) {
    std::string place = printable(path) + ":";
    if (position)
      place += llvm::utostr(position.line) + ":";
    if (position && position.column != 0)
      place += llvm::utostr(position.column) + ":";
    print(bold, place) << ' ';
    print(styleOf(severity), toString(severity) + ":") << ' ';
    print(messageStyle, printable(message));
  }

  void printFindings(const FileReport &file, Severity severity) {
    auto findings = llvm::make_filter_range(
        file.findings, [&](const Finding &finding) { return finding.severity == severity; });

    struct Tally {
      std::size_t total = 0;
      std::size_t printed = 0;
    };
    llvm::StringMap<Tally> tallies;
    for (const Finding &finding : findings)
      ++tallies[finding.rule].total;

    for (const Finding &finding : findings) {
      auto &[total, printed] = tallies[finding.rule];
      std::size_t shown = howMany(total, severity == Severity::Error ? shownErrors : shownOthers);
      if (printed == shown)
        continue;
      printFinding(file, finding);
      if (++printed == shown && shown < total)
        printFolded(file, severity, llvm::utostr(total - shown) + " more like this", finding.rule);
    }
  }

  void printStatistics(const Report &report) {
    std::vector<RuleCount> counts = countByRule(report);
    if (counts.empty())
      return;
    print(bold, "findings  files  fixable  severity  rule") << '\n';
    for (const RuleCount &count : counts) {
      os << llvm::formatv("{0,8}  {1,5}  {2,7}  ", count.findings, count.files, count.fixable);
      print(styleOf(count.severity), llvm::formatv("{0,-8}", toString(count.severity)))
          << "  " << count.rule << '\n';
    }
    os << '\n';
  }

  void printSummary(const Report &report) {
    for (const auto &[path, what] : report.passedOver) {
      if (what.empty())
        continue;
      printHeading(path, {}, Severity::Note, "passed over: " + what, plain);
      os << '\n';
    }
    print(bold, summaryOf(report)) << '\n';
    for (const std::string &remark : remarksOnUnlisted(report))
      os << remark << '\n';
    printFixable(report);
    if (!lastRule.empty())
      print(faint, "To learn more, run: tf-tidy explain " + lastRule) << '\n';
  }

private:
  llvm::raw_ostream &print(llvm::StringRef style, const llvm::Twine &text) {
    return options.color ? os << style << text << plain : os << text;
  }

  /// To fold a single item away would save no room.
  std::size_t howMany(std::size_t total, std::size_t limit) const {
    return options.showAll || total <= limit + 1 ? total : limit;
  }

  void printFinding(const FileReport &file, const Finding &finding) {
    printHeading(file.path, finding.place.position, finding.severity, finding.message);
    os << " [" << finding.rule << "]\n";
    printContext(finding.place, finding.message, finding.place.function, finding.metaGraph);
    printSource(file, finding.place.position);

    std::size_t shown = howMany(finding.related.size(), shownRelated);
    for (const auto &[place, message] : llvm::ArrayRef(finding.related).take_front(shown)) {
      printHeading(file.path, place.position, Severity::Note, message, plain);
      os << '\n';
      printContext(place, message, place.function == finding.place.function ? "" : place.function,
                   /*metaGraph=*/"");
      printSource(file, place.position);
    }
    if (std::size_t folded = finding.related.size() - shown)
      printFolded(file, Severity::Note, llvm::utostr(folded) + " more related places", /*rule=*/"");
    printFix(finding);
    os << '\n';
    lastRule = finding.rule;
  }

  void printFix(const Finding &finding) {
    if (finding.fix)
      print(green, finding.fix->safety == Safety::Safe ? "  fix:" : "  unsafe fix:")
          << ' ' << printable(finding.fix->description) << '\n';
    else if (!finding.obstacle.empty())
      print(bold, "  cannot be fixed:") << ' ' << printable(finding.obstacle) << '\n';
  }

  void printFixable(const Report &report) {
    std::size_t safe = 0;
    std::size_t unsafe = 0;
    for (const FileReport &file : report.files)
      for (const Finding &finding : file.findings)
        if (finding.fix)
          ++(finding.fix->safety == Safety::Safe ? safe : unsafe);
    if (safe > 0)
      os << "`tf-tidy fix` fixes " << safe
         << (unsafe > 0 ? ", and " + llvm::utostr(unsafe) + " more with --unsafe-fixes" : "")
         << ".\n";
    else if (unsafe > 0)
      os << "`tf-tidy fix --unsafe-fixes` fixes " << unsafe << ".\n";
  }

  void printFolded(const FileReport &file, Severity severity, const std::string &what,
                   llvm::StringRef rule) {
    printHeading(file.path, {}, severity, what + "; --show-all lists them", plain);
    if (!rule.empty())
      os << " [" << rule << "]\n";
    os << '\n';
  }

  void printContext(const ModelLocation &place, llvm::StringRef message, llvm::StringRef function,
                    llvm::StringRef metaGraph) {
    if (std::string context = contextOf(place, message, function, metaGraph); !context.empty())
      os << "  " << printable(context) << '\n';
  }

  void printSource(const FileReport &file, Position position) {
    auto line = file.sourceLines.find(position.line);
    if (line == file.sourceLines.end())
      return;
    SourceExcerpt excerpt = excerptAround(line->second, position.column);
    constexpr std::size_t narrowestGutter = 5;
    std::string number = llvm::utostr(position.line);
    std::string gutter(std::max(number.size(), narrowestGutter), ' ');
    print(faint, gutter.substr(number.size()) + number + " |") << ' ' << excerpt.text << '\n';
    print(faint, gutter + " |").indent(1 + excerpt.caretIndent);
    print(green, "^") << '\n';
  }

  llvm::raw_ostream &os;
  ReportOptions options;
  llvm::StringRef lastRule;
};

} // namespace

void writeTextReport(llvm::raw_ostream &os, const Report &report, const ReportOptions &options) {
  Printer printer(os, options);
  if (options.statistics)
    printer.printStatistics(report);
  else
    for (Severity severity : {Severity::Note, Severity::Warning, Severity::Error})
      for (const FileReport &file : report.files)
        printer.printFindings(file, severity);
  printer.printSummary(report);
}

void writeFailure(llvm::raw_ostream &os, const Failure &failure, bool color) {
  Printer(os, {.color = color})
      .printHeading(failure.path, failure.position, Severity::Error, failure.cause);
  os << '\n';
}

} // namespace tftidy
