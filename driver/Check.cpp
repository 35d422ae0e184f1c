#include "driver/Check.h"

#include "driver/Criteria.h"
#include "driver/Examination.h"
#include "driver/FixEdits.h"
#include "formats/ModelSearch.h"

namespace tftidy {

static llvm::Expected<FileReport> checkFile(llvm::Expected<ModelFile> file,
                                            const CheckOptions &options, const Criteria &criteria) {
  if (!file)
    return file.takeError();
  llvm::Expected<Model> model = importModel(std::move(*file), options.splitInputFile);
  if (!model)
    return model.takeError();
  llvm::Expected<FileReport> report = checkModel(*model, criteria);
  if (report && options.wantsEdits && !options.splitInputFile)
    addEdits(*report, model->file, criteria);
  return report;
}

llvm::Expected<Report> check(llvm::ArrayRef<std::string> paths, const CheckOptions &options) {
  llvm::Expected<Criteria> criteria = criteriaOf(options);
  if (!criteria)
    return criteria.takeError();

  Report report;
  forEachModel(paths, [&](llvm::StringRef path, llvm::Expected<ModelFile> file) {
    if (llvm::Expected<FileReport> checked = checkFile(std::move(file), options, *criteria))
      report.files.push_back(std::move(*checked));
    else
      report.failures.push_back(failureOf(path, checked.takeError()));
  });
  return report;
}

std::vector<const RuleInfo *> ruleCatalog() {
  std::vector<const RuleInfo *> catalog;
  for (const rules::Rule *rule : rules::allRules())
    catalog.push_back(&rule->info);
  return catalog;
}

} // namespace tftidy
