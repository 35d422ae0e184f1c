#pragma once

#include "cli/SharedFlags.h"
#include "reporters/Reporter.h"

namespace tftidy {

/// The flags that say which reports to write, and where.
class ReportFlags {
public:
  void declare(Arguments &arguments);
  /// Call it once the command line has been parsed, and before any work is done.
  llvm::Error complete();

  bool writes(llvm::StringRef formatName) const;

  /// Writes each report that it can, but none over a file of `report` or one of `otherInputs`.
  llvm::Error write(const Report &report, const VerdictFlags &verdict, ExtraRules extraRules,
                    llvm::ArrayRef<std::string> otherInputs) const;

private:
  struct Destination {
    const ReportFormat *format;
    std::string path;
  };

  std::string format = reportFormats[0].name.str();
  std::vector<std::string> outputs;
  bool statistics = false;
  std::vector<Destination> destinations;
};

} // namespace tftidy
