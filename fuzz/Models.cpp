// Models go through the jobs as a user's would, and reports through each format.

#include "diagnostics/Merge.h"
#include "driver/check/Check.h"
#include "driver/convert/Convert.h"
#include "driver/export/Export.h"
#include "driver/fix/Fix.h"
#include "driver/inspect/Inspect.h"
#include "driver/prove/Prove.h"
#include "formats/ModelFile.h"
#include "formats/proto/saved_model.pb.h"
#include "formats/protobuf/TextProto.h"
#include "formats/protobuf/TextTranscoder.h"
#include "fuzz/InputFile.h"
#include "fuzz/Targets.h"
#include "reporters/InspectionReport.h"
#include "reporters/JsonReader.h"
#include "reporters/Reporter.h"
#include "support/JsonInput.h"

#include "llvm/Support/JSON.h"

namespace tftidy::fuzz {
namespace {

using llvm::StringRef;

/// No name or message may break out of the format, or give orders to a terminal.
void checkFormat(StringRef format, StringRef text) {
  require(llvm::json::isUTF8(text), "a report is not UTF-8: " + format);
  require(llvm::none_of(text, [](char c) { return c >= 0 && c < ' ' && c != '\n' && c != '\t'; }),
          "a report has a control character: " + format);
  if (llvm::is_contained<StringRef>({"json", "sarif", "gitlab"}, format))
    require(unlessRefused(json::parse(text)).has_value(), "a report is not JSON: " + format);
}

void checkReports(const Report &found) {
  std::vector<const RuleInfo *> rules = ruleCatalog();
  ReportOptions options{.rules = rules, .workingFolder = "/"};
  // Each run takes one format, as all would take longer than the rest of it.
  std::size_t turn = found.failures.empty() ? 0 : found.failures.front().cause.size();
  for (const FileReport &file : found.files)
    for (const Finding &finding : file.findings)
      turn += finding.message.size();
  const ReportFormat &format = reportFormats[turn % std::size(reportFormats)];
  checkFormat(format.name,
              written([&](llvm::raw_ostream &os) { format.write(os, found, options); }));
}

bool anyFinding(const Report &found, llvm::function_ref<bool(const Finding &)> matches) {
  return llvm::any_of(found.files.front().findings, matches);
}

void checkFix(const std::string &path) {
  FixReport fixed = llvm::cantFail(fix(path, {.allowsUnsafe = true, .listsChanges = true}));
  // A fix of a broken graph may be refused for what it would bring to light.
  for (const Failure &failure : fixed.remaining.failures)
    require(!StringRef(failure.cause).contains("could not be read back"), failure.cause);
}

void checkConversion(const std::string &path, const std::string &output) {
  std::optional<Conversion> conversion = unlessRefused(convert(path, {.output = output}));
  if (!conversion || conversion->failure)
    return;
  // As text, a graph with no filters is taken for one of OpenCV's.
  for (const Failure &failure : llvm::cantFail(check(output, {.select = {"graph-cycle"}})).failures)
    require(StringRef(failure.cause).contains("empty") ||
                StringRef(failure.cause).contains("OpenCV"),
            "what convert wrote cannot be read: " + failure.cause);
}

/// Wherever the transcoder gives bytes, protobuf's parser must give the same.
void checkTranscoding(StringRef text) {
  tensorflow::SavedModel model;
  tensorflow::MetaGraphDef metaGraph;
  tensorflow::GraphDef graph;
  if (!unlessRefused(outlineText(text)))
    return;
  for (auto *message : std::array<google::protobuf::Message *, 3>{&model, &metaGraph, &graph})
    if (std::optional<std::string> wire = transcodeText(text, *message->GetDescriptor()))
      require(unlessRefused(mergeTextProto(text, *message)) &&
                  message->SerializeAsString() == *wire,
              "the transcoder and the parser differ");
}

/// Exports the model's signatures, or else the last node of its graph.
void checkExport(const std::string &path) {
  ExportOptions options{.run = {.stepSeconds = 1, .memoryMegabytes = 64},
                        .output = path + ".exported",
                        .allowsUnsafe = true,
                        .allowsUncompared = true};
  std::optional<ModelFile> file = unlessRefused(ModelFile::open(path));
  if (tensorflow::GraphDef graph; file && file->kind() == ModelKind::GraphDef &&
                                  graph.ParseFromString(file->wire().str()) &&
                                  !graph.node().empty())
    options.outputs = {"y=" + graph.node().rbegin()->name() + ":0"};
  unlessRefused(exportModel(path, options));
}

} // namespace

bool model(StringRef input) {
  checkTranscoding(input);
  InputFile file(input);
  std::string path = file.path();
  Report found = llvm::cantFail(check(path, {.wantsEdits = true, .wantsDrawings = true}));
  require(found.files.size() + found.failures.size() == 1, "a file is neither checked nor refused");
  checkReports(found);
  if (found.files.empty())
    return false;

  if (std::optional<Inspection> facts = unlessRefused(inspectWithShapes(path, {})))
    checkFormat("json", written([&](llvm::raw_ostream &os) { writeInspectionJson(os, *facts); }));
  if (anyFinding(found, [](const Finding &finding) { return finding.fix.has_value(); }))
    checkFix(path);
  unlessRefused(prove(path, path, {}));
  checkExport(path);
  checkConversion(path, path + ".mlir");
  checkConversion(path, path + ".pbtxt");
  return true;
}

bool report(StringRef input) {
  std::optional<Report> part = unlessRefused(readJsonReport(input, ruleCatalog()));
  if (!part)
    return false;
  checkReports(*part);
  if (std::optional<Report> whole = unlessRefused(merge({*part})))
    checkReports(*whole);
  return true;
}

} // namespace tftidy::fuzz
